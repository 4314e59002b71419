package shape

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/canon"
	"github.com/molen-sim/molen/value"
)

// maxTemplates bounds a Stencil, and with it the search for the right one.
const maxTemplates = 32

// A Stencil gives the canonical bytes of a root faster than AppendCanonical, which
// is its test oracle. The bytes of a flat value are fixed but for its numbers once
// its booleans, enums and absent fields are known, so it keeps a template for each
// such form that it meets, and fills the numbers in.
type Stencil struct {
	shape     *Shape
	prefix    []byte
	selectors []selector // the bytes that decide the form
	usable    bool
	templates []template // the last one used comes first
}

type selector struct {
	offset uintptr
	shift  uint8
}

type template struct {
	form     uint64
	bytes    []byte
	floats   []hole
	integers []integerHole
}

// A hole is where in the bytes the number at an offset goes.
type hole struct{ at, offset uint32 }

type integerHole struct {
	hole
	*Shape
}

// NewStencil returns a stencil that writes prefix before each value.
func NewStencil(s *Shape, prefix []byte) Stencil {
	st := Stencil{shape: s, prefix: prefix, usable: s.Flat}
	bits := 0
	for _, scalar := range s.leaves {
		switch scalar.Kind {
		case Bool:
			st.selectors, bits = append(st.selectors, selector{scalar.offset, uint8(bits)}), bits+1
		case Enum:
			st.selectors, bits = append(st.selectors, selector{scalar.offset, uint8(bits)}), bits+8
		case ID, Wide: // their text has no fixed length
			st.usable = false
		}
	}
	st.usable = st.usable && bits <= 64
	return st
}

// Append appends the prefix, and the canonical bytes of the value.
func (st *Stencil) Append(b []byte, p unsafe.Pointer, names Names) []byte {
	if !st.usable {
		return st.shape.AppendCanonical(append(b, st.prefix...), p, names)
	}
	var form uint64
	for _, s := range st.selectors {
		form |= uint64(*(*uint8)(unsafe.Add(p, s.offset))) << (s.shift & 63)
	}
	if len(st.templates) == 0 || st.templates[0].form != form {
		st.bringForward(form, p)
	}
	t, start := &st.templates[0], len(b)
	b = append(b, t.bytes...)
	out := unsafe.Pointer(&b[start])
	for _, h := range t.floats {
		binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(out, h.at))[:], canon.NumberBits(*(*float64)(unsafe.Add(p, h.offset))))
	}
	for _, h := range t.integers {
		binary.LittleEndian.PutUint64(b[start+int(h.at):], canon.NumberBits(float64(h.integer(unsafe.Add(p, h.offset)))))
	}
	return b
}

func (st *Stencil) bringForward(form uint64, p unsafe.Pointer) {
	i := 0
	for i < len(st.templates) && st.templates[i].form != form {
		i++
	}
	if i == len(st.templates) {
		t := template{form: form, bytes: slices.Clone(st.prefix)}
		t.trace(st.shape, p, 0)
		i = min(i, maxTemplates-1)
		st.templates = append(st.templates[:i], t)
	}
	st.templates[0], st.templates[i] = st.templates[i], st.templates[0]
}

// trace appends the bytes of the part at an offset in root, and notes its holes.
func (t *template) trace(s *Shape, root unsafe.Pointer, offset uintptr) {
	p, here := unsafe.Add(root, offset), hole{uint32(len(t.bytes) + 1), uint32(offset)}
	switch s.Kind {
	case Opt:
		t.trace(s.Elem, root, offset)
		return
	case Array:
		t.bytes = canon.AppendCount(t.bytes, canon.Array, s.Len)
		for i := range uintptr(s.Len) {
			t.trace(s.Elem, root, offset+i*s.Elem.Size)
		}
		return
	case Struct:
		t.bytes = canon.AppendCount(t.bytes, canon.Object, int(s.countPresent(p)))
		for _, f := range s.sortedFields() {
			if !f.absent(f.in(p)) {
				t.bytes = canon.AppendText(t.bytes, f.Key)
				t.trace(f.Shape, root, offset+f.Offset)
			}
		}
		return
	case Float:
		t.floats = append(t.floats, here)
	case Integer:
		t.integers = append(t.integers, integerHole{here, s})
	}
	t.bytes = s.Encode(p, nil).AppendCanonical(t.bytes)
}

func (s *Shape) sortedFields() []Field {
	return slices.SortedFunc(slices.Values(s.Fields), func(f, g Field) int { return value.Compare(f.Key, g.Key) })
}

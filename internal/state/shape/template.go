package shape

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/value"
)

// maxTemplates bounds an Encoder, and with it the search for the right one.
const maxTemplates = 32

// An Encoder gives the canonical bytes of a root faster than AppendCanonical, which
// is its test oracle. The bytes of a flat value are fixed but for its numbers once
// its booleans, enums and absent fields are known, so it keeps a template for each
// such form that it meets, and fills the numbers in.
type Encoder struct {
	Sink *canon.Sink // takes the bytes of a large value; may be nil

	shape     *Shape
	prefix    []byte
	selectors []selector // the bytes that decide the form
	usable    bool
	coder     Coder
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
	ids      []hole
	integers []integerHole
}

// A hole is where in the bytes the number at an offset goes.
type hole struct{ at, offset uint32 }

type integerHole struct {
	hole
	*Shape
}

// A Coder gives the id that a string would have as an entity's name.
type Coder func(text string) uint64

// AppendCoded appends the canonical bytes of v, but with each string as its code.
// They suit a digest: an id need not be spelt out to equal its name.
func (code Coder) AppendCoded(b []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.KindString:
		return binary.LittleEndian.AppendUint64(append(b, canon.String), code(v.Text()))
	case value.KindArray:
		b = canon.AppendCount(b, canon.Array, v.Len())
		for _, element := range v.Elements() {
			b = code.AppendCoded(b, element)
		}
	case value.KindObject:
		b = canon.AppendCount(b, canon.Object, v.Len())
		order := make([]int, 0, 16)
		for i := range v.Len() {
			order = append(order, i)
		}
		slices.SortFunc(order, func(i, j int) int { return value.Compare(v.Key(i), v.Key(j)) })
		for _, i := range order {
			b = code.AppendCoded(canon.AppendText(b, v.Key(i)), v.At(i))
		}
	default:
		b = v.AppendCanonical(b)
	}
	return b
}

// NewEncoder returns an encoder that writes prefix before each value. If coder is
// not nil, it gives coded bytes and not canonical ones.
func NewEncoder(s *Shape, prefix []byte, coder Coder) Encoder {
	e := Encoder{shape: s, prefix: prefix, usable: s.Flat, coder: coder}
	bits := 0
	for _, scalar := range s.leaves {
		switch scalar.Kind {
		case Bool:
			e.selectors, bits = append(e.selectors, selector{scalar.offset, uint8(bits)}), bits+1
		case Enum:
			e.selectors, bits = append(e.selectors, selector{scalar.offset, uint8(bits)}), bits+8
		case ID, Wide: // their text has no fixed length
			e.usable = e.usable && scalar.Kind == ID && coder != nil
		}
	}
	e.usable = e.usable && bits <= 64
	return e
}

// Append appends the prefix, and the canonical bytes of the value.
func (e *Encoder) Append(b []byte, p unsafe.Pointer, names Names) []byte {
	switch {
	case e.usable:
	case e.coder != nil:
		return e.coder.AppendCoded(append(b, e.prefix...), e.shape.Encode(p, names))
	case e.shape.Kind == JSON:
		return Values.StreamCanonical(append(b, e.prefix...), *(*value.Value)(p), e.Sink)
	default:
		return e.shape.streamCanonical(append(b, e.prefix...), p, names, e.Sink)
	}
	var form uint64
	for _, s := range e.selectors {
		form |= uint64(*(*uint8)(unsafe.Add(p, s.offset))) << (s.shift & 63)
	}
	if len(e.templates) == 0 || e.templates[0].form != form {
		e.moveToFront(form, p)
	}
	t, start := &e.templates[0], len(b)
	b = append(b, t.bytes...)
	out := unsafe.Pointer(&b[start])
	for _, h := range t.floats {
		binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(out, h.at))[:], canon.NumberBits(*(*float64)(unsafe.Add(p, h.offset))))
	}
	for _, h := range t.ids {
		binary.LittleEndian.PutUint64(b[start+int(h.at):], *(*uint64)(unsafe.Add(p, h.offset)))
	}
	for _, h := range t.integers {
		binary.LittleEndian.PutUint64(b[start+int(h.at):], canon.NumberBits(float64(h.integer(unsafe.Add(p, h.offset)))))
	}
	return b
}

func (e *Encoder) moveToFront(form uint64, p unsafe.Pointer) {
	i := 0
	for i < len(e.templates) && e.templates[i].form != form {
		i++
	}
	if i == len(e.templates) {
		t := template{form: form, bytes: slices.Clone(e.prefix)}
		t.build(e.shape, p, 0, e.coder)
		i = min(i, maxTemplates-1)
		e.templates = append(e.templates[:i], t)
	}
	e.templates[0], e.templates[i] = e.templates[i], e.templates[0]
}

// build appends the bytes of the part at an offset in root, and notes its holes.
func (t *template) build(s *Shape, root unsafe.Pointer, offset uintptr, coder Coder) {
	p, here := unsafe.Add(root, offset), hole{uint32(len(t.bytes) + 1), uint32(offset)}
	switch s.Kind {
	case Opt:
		t.build(s.Elem, root, offset, coder)
		return
	case Array:
		t.bytes = canon.AppendCount(t.bytes, canon.Array, s.Len)
		for i := range uintptr(s.Len) {
			t.build(s.Elem, root, offset+i*s.Elem.Size, coder)
		}
		return
	case Struct:
		t.bytes = canon.AppendCount(t.bytes, canon.Object, int(s.countPresent(p)))
		for _, f := range s.sortedFields() {
			if !f.absent(f.in(p)) {
				t.bytes = canon.AppendText(t.bytes, f.Key)
				t.build(f.Shape, root, offset+f.Offset, coder)
			}
		}
		return
	case ID:
		t.ids, t.bytes = append(t.ids, here), coder.AppendCoded(t.bytes, value.String(""))
		return
	case Enum:
		if coder != nil {
			t.bytes = coder.AppendCoded(t.bytes, s.Encode(p, nil))
			return
		}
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

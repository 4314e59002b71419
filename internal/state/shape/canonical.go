package shape

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/canon"
)

// An op writes the constant bytes that lead up to one part of a value, and then
// that part. Keys, tags and array lengths are all such constants.
type op struct {
	lead   [leadBytes]byte // copied whole, which is faster than by length
	length int             // of the lead
	action action
	offset uintptr
	count  int // writeFloats: how many; skipIfAbsent: how many ops
	shape  *Shape
}

const leadBytes = 32

type action uint8

const (
	writeNothing action = iota
	writeFloats
	writeCount // of a struct's present members
	skipIfAbsent
	writeID
	writeSlice
	writeEncoded
)

type assembler struct {
	ops  []op
	lead []byte
}

func compileProgram(s *Shape) []op {
	var a assembler
	a.value(s, 0)
	a.flush()
	return a.ops
}

func (a *assembler) emit(o op) {
	for len(a.lead) > leadBytes {
		a.ops = append(a.ops, op{lead: [leadBytes]byte(a.lead), length: leadBytes})
		a.lead = a.lead[leadBytes:]
	}
	o.length = copy(o.lead[:], a.lead)
	a.ops, a.lead = append(a.ops, o), nil
}

func (a *assembler) flush() {
	if len(a.lead) > 0 {
		a.emit(op{})
	}
}

func (a *assembler) value(s *Shape, offset uintptr) {
	switch {
	case s.Kind == Float:
		a.emit(op{action: writeFloats, offset: offset, count: 1})
	case s.Kind == ID:
		a.lead = append(a.lead, canon.String)
		a.emit(op{action: writeID, offset: offset})
	case s.Kind == Opt:
		a.value(s.Elem, offset)
	case s.Kind == Array:
		a.lead = canon.AppendCount(a.lead, canon.Array, s.Len)
		if s.Elem.Kind == Float {
			a.emit(op{action: writeFloats, offset: offset, count: s.Len})
			return
		}
		for i := range s.Len {
			a.value(s.Elem, offset+uintptr(i)*s.Elem.Size)
		}
	case s.Kind == Slice:
		a.emit(op{action: writeSlice, offset: offset, shape: s})
	case s.Kind == Struct && s.Rest == nil:
		a.structure(s, offset)
	default:
		a.emit(op{action: writeEncoded, offset: offset, shape: s})
	}
}

func (a *assembler) structure(s *Shape, offset uintptr) {
	if slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Optional() }) {
		a.emit(op{action: writeCount, offset: offset, shape: s})
	} else {
		a.lead = canon.AppendCount(a.lead, canon.Object, len(s.Fields))
	}
	for _, f := range s.sortedFields() {
		if f.Optional() {
			a.emit(op{action: skipIfAbsent, offset: offset + f.Offset, shape: f.Shape})
		}
		start := len(a.ops)
		a.lead = canon.AppendText(a.lead, f.Key)
		a.value(f.Shape, offset+f.Offset)
		if f.Optional() {
			a.flush()
			a.ops[start-1].count = len(a.ops) - start
		}
	}
}

// AppendCanonical appends the canonical bytes of what Encode gives for a root.
func (s *Shape) AppendCanonical(b []byte, root unsafe.Pointer, names Names) []byte {
	return s.streamCanonical(b, root, names, nil)
}

func (s *Shape) streamCanonical(b []byte, root unsafe.Pointer, names Names, sink *canon.Sink) []byte {
	for i := 0; i < len(s.program); i++ {
		o := &s.program[i]
		b = slices.Grow(b, leadBytes)
		*(*[leadBytes]byte)(b[len(b):cap(b)]) = o.lead
		b = b[:len(b)+o.length]
		switch p := unsafe.Add(root, o.offset); o.action {
		case writeFloats:
			for _, f := range unsafe.Slice((*float64)(p), o.count) {
				b = canon.AppendNumber(b, f)
			}
		case writeCount:
			b = binary.LittleEndian.AppendUint32(append(b, canon.Object), o.shape.countPresent(p))
		case skipIfAbsent:
			if o.shape.absent(p) {
				i += o.count
			}
		case writeID:
			b = names.AppendName(b, *(*uint64)(p))
		case writeSlice:
			first, n := o.shape.elements(p)
			b = canon.AppendCount(b, canon.Array, n)
			for k := range n {
				b = sink.Spill(o.shape.Elem.streamCanonical(b, o.shape.element(first, k), names, sink))
			}
		case writeEncoded:
			b = Values.StreamCanonical(b, o.shape.Encode(p, names), sink)
		}
	}
	return b
}

func (s *Shape) countPresent(p unsafe.Pointer) (n uint32) {
	for i := range s.Fields {
		if f := &s.Fields[i]; !f.absent(f.in(p)) {
			n++
		}
	}
	return n
}

package shape

import (
	"encoding/binary"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/value"
)

// A leaf is one scalar inside a flat value.
type leaf struct {
	offset uintptr
	*Shape
}

// A span is adjacent bytes of a flat value, with no padding among them.
type span struct{ offset, size uintptr }

func extend(spans []span, offset, size uintptr) []span {
	if n := len(spans); n > 0 && spans[n-1].offset+spans[n-1].size == offset {
		spans[n-1].size += size
		return spans
	}
	return append(spans, span{offset, size})
}

// collectLeaves notes in the root s the scalars of part, which lies at offset.
func (s *Shape) collectLeaves(part *Shape, offset uintptr) {
	switch part.Kind {
	case Opt: // an absent value is zero, so it can be read like a present one
		s.collectLeaves(part.Elem, offset)
		s.collectLeaves(&Shape{Kind: Bool, Size: 1}, offset+part.present)
	case Array:
		for i := range part.Len {
			s.collectLeaves(part.Elem, offset+uintptr(i)*part.Elem.Size)
		}
	case Struct:
		for _, f := range part.Fields {
			s.collectLeaves(f.Shape, offset+f.Offset)
		}
	default:
		s.leaves = append(s.leaves, leaf{offset, part})
		if part.Kind == Float {
			s.floats = extend(s.floats, offset, part.Size)
		}
		if part.Kind == Enum {
			s.enums = append(s.enums, leaf{offset, part})
		}
	}
}

// AppendExact appends bytes that differ whenever two values of a root do, even
// in the sign of a zero. Neither padding nor byte order shows in them.
func (s *Shape) AppendExact(b []byte, p unsafe.Pointer, names Names) []byte {
	return s.StreamExact(b, p, names, nil)
}

// StreamExact is AppendExact with a sink for the bytes of a large value.
func (s *Shape) StreamExact(b []byte, p unsafe.Pointer, names Names, sink *canon.Sink) []byte {
	switch {
	case s.Kind == JSON:
		return Values.StreamExact(b, *(*value.Value)(p), sink)
	case !s.Flat:
		return s.appendExactParts(b, p, names, sink)
	}
	return s.AppendRows(b, p, 1)
}

func (s *Shape) appendExactParts(b []byte, p unsafe.Pointer, names Names, sink *canon.Sink) []byte {
	switch {
	case s.Kind == Struct && s.Rest == nil:
		for i := range s.Fields {
			f := &s.Fields[i]
			if f.added {
				if f.absent(f.in(p)) {
					continue
				}
				b = append(b, f.Key...)
			}
			b = f.appendExactParts(b, f.in(p), names, sink)
		}
		return b
	case s.Kind == Array || s.Kind == Slice:
		first, n := s.elements(p)
		b = binary.LittleEndian.AppendUint32(b, uint32(n))
		for i := range n {
			if element := s.element(first, i); s.Elem.absent(element) {
				b = value.Null().AppendExact(b) // as a save gives it back
			} else {
				b = s.Elem.appendExactParts(b, element, names, sink)
			}
			b = sink.Spill(b)
		}
		return b
	case s.Kind == Opt && !s.absent(p):
		return s.Elem.appendExactParts(append(b, 1), p, names, sink)
	case s.Kind == ID || s.Kind == Wide:
		return binary.LittleEndian.AppendUint64(b, *(*uint64)(p))
	default:
		return Values.StreamExact(b, s.Encode(p, names), sink)
	}
}

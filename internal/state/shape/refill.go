package shape

import (
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// Refill is [Shape.Encode] of a flat value that is storable, into the memory of an earlier result of
// either. That breaks the rule that a value.Value never changes, so nothing else may still use the
// earlier one or any part of it.
func (s *Shape) Refill(p unsafe.Pointer, earlier value.Value, names Names) value.Value {
	switch {
	case s.Kind == Float:
		return value.Number(*(*float64)(p))
	case s.Kind == Opt && !s.absent(p):
		return s.Elem.Refill(p, earlier, names)
	case s.Kind == Array && s.Elem.Kind == Float && earlier.Defined():
		parts := partsOf(earlier)
		for i, x := range unsafe.Slice((*float64)(p), len(parts)) {
			parts[i] = value.Number(x)
		}
		return earlier
	case s.Kind == Struct && earlier.Defined() && s.hasFieldsOf(p, earlier):
		parts := partsOf(earlier)
		for i := range s.Fields {
			if f := &s.Fields[i]; f.Kind != Opt || !f.absent(f.in(p)) {
				depth := parts[0].Depth()
				if parts[0] = f.Refill(f.in(p), parts[0], names); parts[0].Depth() != depth {
					return s.Encode(p, names) // an object records its depth
				}
				parts = parts[1:]
			}
		}
		return earlier
	}
	return s.Encode(p, names)
}

// hasFieldsOf reports whether the members of an object are just the fields that are present, in order.
func (s *Shape) hasFieldsOf(p unsafe.Pointer, object value.Value) bool {
	next, n := 0, object.Len()
	for i := range s.Fields {
		if f := &s.Fields[i]; f.Kind != Opt || !f.absent(f.in(p)) {
			if next == n || object.Key(next) != f.Key {
				return false
			}
			next++
		}
	}
	return next == n
}

// partsOf returns the memory of an array's elements, or of an object's members, which follow its keys.
func partsOf(v value.Value) []value.Value {
	first := *(**value.Value)(unsafe.Pointer(&v))
	if v.Kind() == value.KindObject {
		return unsafe.Slice(first, 1+v.Len())[1:]
	}
	return unsafe.Slice(first, v.Len())
}

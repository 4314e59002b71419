package kernel

import (
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/value"
)

// SetPart is [World.SetUnchecked] of a flat component with one part replaced, without
// the rest passing through JSON. The path is of keys and decimal indices. It reports
// false, and changes nothing, if the component is absent or not flat, if the path
// leads through something absent, or if the part cannot hold the data.
func (w *World) SetPart(id ID, component string, path []string, data value.Value) bool {
	w.mustBeUnsealed()
	s := w.byName[component]
	if s == nil || !s.flat {
		return false
	}
	slot := s.find(id)
	if slot == noSlot {
		return false
	}
	s.copy(s.scratch, s.at(slot), 1)
	part, p := s.shape, s.scratch
	for _, key := range path {
		if part, p = partOf(part, p, key); part == nil {
			return false
		}
	}
	return part.Decode(p, data, &w.names) == nil && s.commit(id) == nil
}

// partOf returns the field or element of the value at p, or a nil shape.
func partOf(s *shape.Shape, p unsafe.Pointer, key string) (*shape.Shape, unsafe.Pointer) {
	switch s.Kind {
	case shape.Opt:
		if present := (*bool)(unsafe.Add(p, s.Elem.Size)); *present {
			return partOf(s.Elem, p, key)
		}
	case shape.Struct:
		if f := s.Field(key); f != nil {
			return f.Shape, unsafe.Add(p, f.Offset)
		}
	case shape.Array:
		if i, err := strconv.ParseUint(key, 10, 31); err == nil && int(i) < s.Len {
			return s.Elem, unsafe.Add(p, uintptr(i)*s.Elem.Size)
		}
	}
	return nil, nil
}

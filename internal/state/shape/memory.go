package shape

import (
	"reflect"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// elements returns the first element of an Array or Slice, and their number.
func (s *Shape) elements(p unsafe.Pointer) (first unsafe.Pointer, n int) {
	if s.Kind == Slice {
		return (*sliceHeader)(p).data, (*sliceHeader)(p).len
	}
	return p, s.Len
}

func (s *Shape) element(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*s.Elem.Size)
}

func (f *Field) in(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, f.Offset) }

func (s *Shape) flag(p unsafe.Pointer) *bool { return (*bool)(unsafe.Add(p, s.present)) }

func (s *Shape) absent(p unsafe.Pointer) bool {
	return s.Kind == Opt && !*s.flag(p) || s.Kind == JSON && !(*value.Value)(p).Defined()
}

func (s *Shape) reflected(p unsafe.Pointer) reflect.Value { return reflect.NewAt(s.Type, p).Elem() }

func (s *Shape) zero(p unsafe.Pointer) {
	if s.Flat {
		clear(unsafe.Slice((*byte)(p), s.Size))
	} else {
		s.reflected(p).SetZero()
	}
}

// integer reads an Integer or an Enum.
func (s *Shape) integer(p unsafe.Pointer) int64 {
	var bits uint32
	switch s.Size {
	case 1:
		bits = uint32(*(*uint8)(p))
	case 2:
		bits = uint32(*(*uint16)(p))
	default:
		bits = *(*uint32)(p)
	}
	if spare := 32 - 8*s.Size; s.signed {
		return int64(int32(bits<<spare) >> spare)
	}
	return int64(bits)
}

func (s *Shape) setInteger(p unsafe.Pointer, n int64) {
	switch s.Size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	default:
		*(*uint32)(p) = uint32(n)
	}
}

// Shares reports whether a plain copy of a value can share memory with it.
func (s *Shape) Shares() bool { return s.hasSlice }

// Unshare gives the value its own copy of every slice inside it.
func (s *Shape) Unshare(p unsafe.Pointer) {
	if !s.hasSlice {
		return
	}
	if s.Kind == Slice {
		if v := s.reflected(p); v.Len() == 0 {
			v.SetZero()
		} else {
			v.SetCap(v.Len())
			v.Grow(1) // reflect's only way to copy a slice in one allocation
		}
	}
	switch s.Kind {
	case Opt:
		s.Elem.Unshare(p)
	case Struct:
		for i := range s.Fields {
			s.Fields[i].Unshare(s.Fields[i].in(p))
		}
	default:
		first, n := s.elements(p)
		for i := 0; i < n && s.Elem.hasSlice; i++ {
			s.Elem.Unshare(s.element(first, i))
		}
	}
}

// HasID reports whether a value can hold an entity id.
func (s *Shape) HasID() bool { return s.hasID }

// EachID visits every entity id inside the value.
func (s *Shape) EachID(p unsafe.Pointer, visit func(id uint64)) {
	if !s.hasID {
		return
	}
	switch s.Kind {
	case ID:
		visit(*(*uint64)(p))
	case Opt:
		s.Elem.EachID(p, visit)
	case Struct:
		for i := range s.Fields {
			s.Fields[i].EachID(s.Fields[i].in(p), visit)
		}
	default:
		first, n := s.elements(p)
		for i := range n {
			s.Elem.EachID(s.element(first, i), visit)
		}
	}
}

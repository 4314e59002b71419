package shape

import (
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// Encode returns the value as JSON, with members in declared order.
func (s *Shape) Encode(p unsafe.Pointer, names Names) value.Value {
	switch s.Kind {
	case Float:
		return value.Number(*(*float64)(p))
	case Bool:
		return value.Bool(*(*bool)(p))
	case Integer:
		return value.Int(s.integer(p))
	case Wide:
		if s.signed {
			return value.String(strconv.FormatInt(*(*int64)(p), 10))
		}
		return value.String(strconv.FormatUint(*(*uint64)(p), 10))
	case String:
		return value.String(*(*string)(p))
	case ID:
		return value.String(names.Name(*(*uint64)(p)))
	case Enum:
		if n := s.integer(p); n >= int64(len(s.Names)) {
			return value.Int(n)
		}
		return value.String(s.Names[s.integer(p)])
	case JSON:
		return *(*value.Value)(p)
	case Opt:
		if s.absent(p) {
			return value.Value{}
		}
		return s.Elem.Encode(p, names)
	case Struct:
		return s.encodeStruct(p, names)
	default:
		first, n := s.elements(p)
		return value.ArrayOf(n, func(i int) value.Value { return s.Elem.Encode(s.element(first, i), names) })
	}
}

func (s *Shape) encodeStruct(p unsafe.Pointer, names Names) value.Value {
	object := s.keys.Object(func(i int) value.Value { return s.Fields[i].Encode(s.Fields[i].in(p), names) })
	if s.Rest == nil {
		return object
	}
	var others []value.Member
	for key, v := range (*value.Value)(s.Rest.in(p)).Members() {
		if s.Field(key) == nil {
			others = append(others, value.M(key, v))
		}
	}
	return object.With(others...)
}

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

// Reencode is [Shape.Encode], given what that returned for an earlier value. Each part
// that is still identical is the earlier one, and so is the whole if nothing has changed.
func (s *Shape) Reencode(p unsafe.Pointer, earlier value.Value, names Names) value.Value {
	switch {
	case s.Kind == Opt && s.absent(p):
		return value.Value{}
	case s.Kind == Opt:
		return s.Elem.Reencode(p, earlier, names)
	case s.Kind == Array && s.Elem.Kind == Float:
		numbers := unsafe.Slice((*float64)(p), s.Len)
		same := earlier.Kind() == value.KindArray && earlier.Len() == s.Len
		for i := 0; same && i < s.Len; i++ {
			same = value.Same(earlier.At(i), value.Number(numbers[i]))
		}
		if same {
			return earlier
		}
		return value.Numbers(numbers...)
	case s.Kind == Struct && s.Rest == nil && earlier.Kind() == value.KindObject && len(s.Fields) <= maxReencodedFields:
		return s.reencodeStruct(p, earlier, names)
	}
	if now := s.Encode(p, names); !value.Identical(now, earlier) {
		return now
	}
	return earlier
}

const maxReencodedFields = 16

func (s *Shape) reencodeStruct(p unsafe.Pointer, earlier value.Value, names Names) value.Value {
	var parts [maxReencodedFields]value.Value
	next, same := 0, true // the earlier members are in the order of the fields
	for i := range s.Fields {
		var was value.Value
		f := &s.Fields[i]
		if next < earlier.Len() && earlier.Key(next) == f.Key {
			was, next = earlier.At(next), next+1
		}
		parts[i] = f.Reencode(f.in(p), was, names)
		same = same && value.Same(parts[i], was)
	}
	if same && next == earlier.Len() {
		return earlier
	}
	now := s.keys.Object(func(i int) value.Value { return parts[i] })
	if next < earlier.Len() && value.Identical(now, earlier) { // keys that are array indices come first
		return earlier
	}
	return now
}

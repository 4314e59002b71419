package shape

import (
	"fmt"
	"slices"
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// Decode overwrites the value with v. It refuses what the type cannot hold, and
// leaves the rules to Check. It writes into no slice that the value held. After
// an error, which is a *value.Error, the value is half written.
func (s *Shape) Decode(p unsafe.Pointer, v value.Value, names Names) error {
	switch kind := v.Kind(); {
	case s.Kind == Float && kind == value.KindNumber && v.Finite():
		*(*float64)(p) = v.Float()
	case s.Kind == Bool && kind == value.KindBool:
		*(*bool)(p) = v.Bool()
	case s.Kind == String && kind == value.KindString:
		*(*string)(p) = v.Text()
	case s.Kind == JSON:
		*(*value.Value)(p) = v
	case s.Kind == Opt && kind == value.KindUndefined:
		s.zero(p)
	case s.Kind == Opt:
		*s.flag(p) = true
		return s.Elem.Decode(p, v, names)
	case s.Kind == Struct && kind == value.KindObject:
		return s.decodeStruct(p, v, names)
	case kind == value.KindArray && (s.Kind == Slice || s.Kind == Array && v.Len() == s.Len):
		return s.decodeElements(p, v, names)
	case s.Kind == ID && kind == value.KindString:
		id, err := names.Intern(v.Text())
		*(*uint64)(p) = id
		return value.Within(err)
	case s.Kind == Enum:
		i := slices.Index(s.Names, v.Text())
		if i < 0 || kind != value.KindString {
			return notOneOf(s.Names, v)
		}
		s.setInteger(p, int64(i))
	case s.Kind == Integer && s.decodeInteger(p, v):
	case s.Kind == Wide && s.decodeWide(p, v):
	default:
		return value.Mismatch(s.expected(), v)
	}
	return nil
}

func (s *Shape) decodeInteger(p unsafe.Pointer, v value.Value) bool {
	n, whole := v.Int()
	s.setInteger(p, n)
	return whole && s.integer(p) == n
}

// decodeWide also takes a number, which is how people type a small one.
func (s *Shape) decodeWide(p unsafe.Pointer, v value.Value) bool {
	text := v.Text()
	if n, whole := v.Int(); whole {
		text = strconv.FormatInt(n, 10)
	}
	var err error
	if s.signed {
		*(*int64)(p), err = strconv.ParseInt(text, 10, 64)
	} else {
		*(*uint64)(p), err = strconv.ParseUint(text, 10, 64)
	}
	return err == nil
}

func (s *Shape) decodeElements(p unsafe.Pointer, v value.Value, names Names) error {
	if s.Kind == Slice {
		slice := s.reflected(p)
		slice.SetZero()
		slice.Grow(v.Len())
		slice.SetLen(v.Len())
	}
	first, n := s.elements(p)
	for i := range n {
		if err := s.Elem.Decode(s.element(first, i), v.At(i), names); err != nil {
			return value.Within(err, strconv.Itoa(i))
		}
	}
	return nil
}

func (s *Shape) decodeStruct(p unsafe.Pointer, v value.Value, names Names) error {
	present, inOrder := s.fieldsInOrder(v)
	// Unknown keys come first: a misspelt key also looks like a missing one.
	var others []value.Member
	for i := 0; !inOrder && i < v.Len(); i++ {
		if key := v.Key(i); s.Field(key) == nil {
			if s.Rest == nil {
				return s.unknownKey(key)
			}
			others = append(others, value.M(key, v.At(i)))
		}
	}
	if s.Rest != nil {
		var rest value.Value
		if others != nil {
			rest = value.Object(others...)
		}
		*(*value.Value)(s.Rest.in(p)) = rest
	}
	next := 0
	for i := range s.Fields {
		f, member := &s.Fields[i], value.Value{}
		if !inOrder {
			member = v.Get(f.Key)
		} else if present>>i&1 != 0 {
			member, next = v.At(next), next+1
		}
		if err := f.Decode(f.in(p), member, names); err != nil {
			return value.Within(err, f.Key)
		}
	}
	return nil
}

// fieldsInOrder reports whether an object's members are all fields, in the order that Encode gives
// them, so that none needs looking up. Present then has a bit for each.
func (s *Shape) fieldsInOrder(object value.Value) (present uint64, inOrder bool) {
	next, n := 0, object.Len()
	for i := 0; i < min(len(s.Fields), 64) && next < n; i++ {
		if object.Key(next) == s.Fields[i].Key {
			present, next = present|1<<i, next+1
		}
	}
	return present, next == n
}

func restOf(others value.Value) value.Value {
	if others.Len() == 0 {
		return value.Value{}
	}
	return others
}

// Patch decodes the given members of a struct and keeps the others. An
// undefined member is removed.
func (s *Shape) Patch(p unsafe.Pointer, members []value.Member, names Names) error {
	if s.Kind == JSON {
		*(*value.Value)(p) = (*value.Value)(p).With(members...)
		return nil
	}
	for _, m := range members {
		switch f := s.Field(m.Key); {
		case f != nil:
			if err := f.Decode(f.in(p), m.Value, names); err != nil {
				return value.Within(err, f.Key)
			}
		case s.Rest != nil:
			rest := (*value.Value)(s.Rest.in(p))
			*rest = restOf(rest.With(m))
		case m.Value.Defined():
			return s.unknownKey(m.Key)
		}
	}
	return nil
}

func (s *Shape) unknownKey(key string) error {
	return &value.Error{Path: []string{key}, Message: "unknown key", Hint: s.hintFor(key)}
}

func (s *Shape) hintFor(key string) string { return spell.Hint(key, s.fieldKeys()) }

func (s *Shape) expected() string {
	switch s.Kind {
	case Float:
		return "a finite number"
	case Bool:
		return "true or false"
	case Integer:
		low, high := int64(0), int64(1)<<(8*s.Size)-1
		if s.signed {
			low, high = -high/2-1, high/2
		}
		return fmt.Sprintf("an integer from %d to %d", low, high)
	case Wide:
		return fmt.Sprintf("the digits of %v, as a string", s.Type.Kind())
	case String:
		return "a string"
	case ID:
		return "an entity id"
	case Array:
		if s.Elem.Kind == Float {
			return fmt.Sprintf("an array of %d numbers", s.Len)
		}
		return fmt.Sprintf("an array of %d elements", s.Len)
	case Slice:
		return "an array"
	default:
		return "an object"
	}
}

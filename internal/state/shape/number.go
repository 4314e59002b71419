package shape

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// NumberAt returns a function that reads one number or boolean of a value, by a path of keys
// and decimal indices. It gives 0 or 1 for a boolean, and NaN for what the value lacks. The
// error, a *value.Error, says that no value of the shape has a number there.
func (s *Shape) NumberAt(path []string) (func(p unsafe.Pointer) float64, error) {
	return s.numberAt(0, path)
}

func (s *Shape) numberAt(offset uintptr, path []string) (read func(p unsafe.Pointer) float64, err error) {
	switch {
	case s.Kind == JSON:
		return func(p unsafe.Pointer) float64 { return numberOf(PartAt(*(*value.Value)(unsafe.Add(p, offset)), path)) }, nil
	case s.Kind == Opt && s.Elem.Kind == Float && len(path) == 0: // common enough to save a call
		flag := offset + s.present
		return func(p unsafe.Pointer) float64 {
			if !*(*bool)(unsafe.Add(p, flag)) {
				return math.NaN()
			}
			return *(*float64)(unsafe.Add(p, offset))
		}, nil
	case s.Kind == Opt:
		present, err := s.Elem.numberAt(offset, path)
		return func(p unsafe.Pointer) float64 {
			if s.absent(unsafe.Add(p, offset)) {
				return math.NaN()
			}
			return present(p)
		}, err
	case len(path) > 0:
		read, err = s.numberWithin(offset, path)
		return read, value.Within(err, path[0])
	case s.Kind == Float:
		return func(p unsafe.Pointer) float64 { return *(*float64)(unsafe.Add(p, offset)) }, nil
	case s.Kind == Integer:
		return func(p unsafe.Pointer) float64 { return float64(s.integer(unsafe.Add(p, offset))) }, nil
	case s.Kind == Bool:
		return func(p unsafe.Pointer) float64 { return numberOf(value.Bool(*(*bool)(unsafe.Add(p, offset)))) }, nil
	}
	return nil, &value.Error{Message: "this is no number or boolean"}
}

func (s *Shape) numberWithin(offset uintptr, path []string) (func(p unsafe.Pointer) float64, error) {
	i, notIndex := strconv.ParseUint(path[0], 10, 31)
	switch {
	case s.Kind == Struct && s.Field(path[0]) != nil:
		f := s.Field(path[0])
		return f.numberAt(offset+f.Offset, path[1:])
	case s.Kind == Struct && s.Rest != nil:
		return s.Rest.numberAt(offset+s.Rest.Offset, path)
	case s.Kind == Struct:
		return nil, &value.Error{Message: "unknown key", Hint: s.hintFor(path[0])}
	case s.Kind == Array && notIndex == nil && int(i) < s.Len:
		return s.Elem.numberAt(offset+uintptr(i)*s.Elem.Size, path[1:])
	case s.Kind == Slice && notIndex == nil:
		inElement, err := s.Elem.numberAt(0, path[1:])
		return func(p unsafe.Pointer) float64 {
			if first, n := s.elements(unsafe.Add(p, offset)); int(i) < n {
				return inElement(s.element(first, int(i)))
			}
			return math.NaN()
		}, err
	}
	return nil, &value.Error{Message: "there is no such part of " + s.expected()}
}

// PartAt returns the part of v at a path of keys and decimal indices, or undefined.
func PartAt(v value.Value, path []string) value.Value {
	for _, key := range path {
		if v.Kind() != value.KindArray {
			v = v.Get(key)
		} else if i, err := strconv.Atoi(key); err == nil {
			v = v.At(i)
		} else {
			return value.Value{}
		}
	}
	return v
}

func numberOf(v value.Value) float64 {
	switch {
	case v.Kind() == value.KindNumber:
		return v.Float()
	case v.Bool():
		return 1
	case v.Kind() == value.KindBool:
		return 0
	}
	return math.NaN()
}

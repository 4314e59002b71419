package shape

import (
	"fmt"
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// MaxDepth is how deep a JSON value in state may nest. It leaves room for the
// file around it under value.MaxDepth.
const MaxDepth = 256

type validator interface{ Validate() error }

// Check applies the rules of the tags, and calls Validate methods.
func (s *Shape) Check(p unsafe.Pointer) error {
	if !s.checked {
		return nil
	}
	switch s.Kind {
	case Float:
		return s.Rules.checkNumber(*(*float64)(p))
	case Integer:
		return s.Rules.checkNumber(float64(s.integer(p)))
	case String:
		return s.Rules.checkText(*(*string)(p))
	case ID:
		if *(*uint64)(p) == 0 {
			return s.Rules.checkText("")
		}
		return nil
	}
	err := s.eachPart(p, (*Shape).Check)
	if err == nil && s.validates {
		err = value.Within(s.reflected(p).Addr().Interface().(validator).Validate())
	}
	return err
}

// CheckStorable refuses what no file could give back: NaN, an infinity, an enum without
// a name, or nesting past MaxDepth.
func (s *Shape) CheckStorable(p unsafe.Pointer) error {
	if s.leaves != nil && s.AllStorable(p, 1) {
		return nil
	}
	switch s.Kind {
	case Float:
		return value.Number(*(*float64)(p)).CheckFinite()
	case Enum:
		if n := s.integer(p); n >= int64(len(s.Names)) {
			return notOneOf(s.Names, value.Int(n))
		}
	case JSON:
		return CheckStorableJSON(*(*value.Value)(p))
	}
	return s.eachPart(p, (*Shape).CheckStorable)
}

// CheckStorableJSON is CheckStorable for a JSON value.
func CheckStorableJSON(v value.Value) error {
	if v.Depth() > MaxDepth {
		return &value.Error{Message: fmt.Sprintf("nested more than %d deep", MaxDepth)}
	}
	return v.CheckFinite()
}

// AllStorable reports whether n adjacent values of a flat root can be stored.
func (s *Shape) AllStorable(first unsafe.Pointer, n int) bool {
	// Testing every word as a float is quickest. An integer can look like a NaN, so a
	// failure is confirmed field by field.
	suspect := len(s.floats) > 0 && (!s.inWords || !finite(first, uintptr(n)*s.Size))
	for i := 0; i < n && (suspect || len(s.enums) > 0); i++ {
		p := unsafe.Add(first, uintptr(i)*s.Size)
		for _, run := range s.floats {
			if suspect && !finite(unsafe.Add(p, run.offset), run.size) {
				return false
			}
		}
		for _, enum := range s.enums {
			if int(*(*uint8)(unsafe.Add(p, enum.offset))) >= len(enum.Names) {
				return false
			}
		}
	}
	return true
}

// finitePlain reports whether size bytes of floats hold no NaN and no infinity.
func finitePlain(p unsafe.Pointer, size uintptr) bool {
	// Adding one to an exponent of all ones carries into the sign bit.
	const exponent, one = 0x7ff << 52, 1 << 52
	var carries uint64
	words := unsafe.Slice((*uint64)(p), size/8)
	for ; len(words) > 8; words = words[8:] {
		w := (*[8]uint64)(words)
		carries |= (w[0]&exponent + one) | (w[1]&exponent + one) | (w[2]&exponent + one) | (w[3]&exponent + one) |
			(w[4]&exponent + one) | (w[5]&exponent + one) | (w[6]&exponent + one) | (w[7]&exponent + one)
	}
	for _, bits := range words {
		carries |= bits&exponent + one
	}
	return carries>>63 == 0
}

// eachPart applies check to what a container holds, and says where it failed.
func (s *Shape) eachPart(p unsafe.Pointer, check func(*Shape, unsafe.Pointer) error) error {
	switch s.Kind {
	case Opt:
		if !s.absent(p) {
			return check(s.Elem, p)
		}
	case Array, Slice:
		first, n := s.elements(p)
		for i := range n {
			if err := check(s.Elem, s.element(first, i)); err != nil {
				return value.Within(err, strconv.Itoa(i))
			}
		}
	case Struct:
		for i := range s.Fields {
			f := &s.Fields[i]
			if err := check(f.Shape, f.in(p)); err != nil {
				return value.Within(err, f.Key)
			}
		}
		if s.Rest != nil {
			return check(s.Rest.Shape, s.Rest.in(p))
		}
	}
	return nil
}

// Package value holds immutable JSON values as Molen defines them, and their
// three encodings: JSON text, canonical bytes (which the state hash digests)
// and exact bytes (which also keep the sign of zero and member order).
//
// It differs from encoding/json where a simulation would notice: objects keep
// their member order, −0 survives a file, and a string may hold an unpaired
// surrogate, stored as the three bytes that UTF-8 would give its code point.
//
// A Value never changes, so it may be shared between worlds and goroutines. It is two
// words: a pointer, and either a number's bits or a header with the kind, length,
// depth and finiteness. Objects with the same keys can share one sorted key set.
package value

import (
	"math"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/text/wtf8"
)

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds. Undefined is the absence of a value: a missing member, an omitted
// payload, the zero Value.
const (
	KindUndefined Kind = iota
	KindNull
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
)

func (k Kind) String() string {
	return [...]string{"undefined", "null", "boolean", "number", "string", "array", "object"}[k]
}

// MaxInteger is the greatest magnitude that counts as an integer: 2⁵³−1.
const MaxInteger = 1<<53 - 1

// A Value is null, a boolean, a number, a string, an array or an object. The
// zero Value is undefined. Accessors of the wrong kind return a zero result.
type Value struct {
	_    [0]func()      // == would compare addresses; use Equal or Identical
	ptr  unsafe.Pointer // &numberMark, string bytes, array elements or an object's block
	bits uint64         // a number's bits; otherwise the fields below
}

const (
	kindShift    = 56
	nonFiniteBit = 1 << 55 // some number inside is NaN or infinite
	depthShift   = 32
	depthMask    = 1<<23 - 1
)

// numberMark is never read or written: its address marks a number.
var numberMark byte

func header(k Kind, length int) uint64 { return uint64(k)<<kindShift | uint64(uint32(length)) }

// Null returns null.
func Null() Value { return Value{bits: header(KindNull, 0)} }

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return Value{bits: header(KindBool, 1)}
	}
	return Value{bits: header(KindBool, 0)}
}

// Number returns a number. It may be NaN or infinite, as in an event's payload;
// see [Value.Finite].
func Number(f float64) Value {
	return Value{ptr: unsafe.Pointer(&numberMark), bits: math.Float64bits(f)}
}

// Int returns the number nearest to n.
func Int[N int | int64 | uint32](n N) Value { return Number(float64(n)) }

// String returns a string. Bytes that are neither UTF-8 nor an unpaired
// surrogate become U+FFFD.
func String(s string) Value {
	s = wtf8.Clean(s)
	if s == "" {
		return Value{bits: header(KindString, 0)}
	}
	return Value{ptr: unsafe.Pointer(unsafe.StringData(s)), bits: header(KindString, len(s))}
}

// Array returns an array of copies of the elements. An undefined element
// becomes null.
func Array(elements ...Value) Value { return adoptArray(slices.Clone(elements)) }

// ArrayOf returns the array of n elements that at yields.
func ArrayOf(n int, at func(i int) Value) Value {
	elements := make([]Value, n)
	for i := range elements {
		elements[i] = at(i)
	}
	return adoptArray(elements)
}

// Numbers returns an array of numbers.
func Numbers(fs ...float64) Value {
	if len(fs) == 0 {
		return Array()
	}
	elements, bits := make([]Value, len(fs)), header(KindArray, len(fs))|1<<depthShift
	for i, f := range fs {
		if elements[i] = Number(f); !elements[i].Finite() {
			bits |= nonFiniteBit
		}
	}
	return Value{ptr: unsafe.Pointer(&elements[0]), bits: bits}
}

func adoptArray(elements []Value) Value {
	for i := range elements {
		if !elements[i].Defined() {
			elements[i] = Null()
		}
	}
	v := Value{bits: containerHeader(KindArray, elements)}
	if len(elements) > 0 {
		v.ptr = unsafe.Pointer(&elements[0])
	}
	return v
}

func containerHeader(k Kind, children []Value) uint64 {
	bits, depth := header(k, len(children)), 0
	for _, child := range children {
		if !child.Finite() {
			bits |= nonFiniteBit
		}
		depth = max(depth, child.Depth())
	}
	return bits | uint64(min(depth+1, depthMask))<<depthShift
}

func (v Value) isNumber() bool { return v.ptr == unsafe.Pointer(&numberMark) }

// Kind returns the JSON type of v.
func (v Value) Kind() Kind {
	if v.isNumber() {
		return KindNumber
	}
	return Kind(v.bits >> kindShift)
}

// Defined reports whether v is anything but undefined.
func (v Value) Defined() bool { return v.ptr != nil || v.bits != 0 }

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.ptr == nil && v.bits == header(KindBool, 1) }

// Float returns the number that v holds.
func (v Value) Float() float64 {
	if !v.isNumber() {
		return 0
	}
	return math.Float64frombits(v.bits)
}

// Int returns v as an integer, if it is a whole number within ±[MaxInteger].
func (v Value) Int() (int64, bool) {
	f := v.Float()
	if !v.isNumber() || f != math.Trunc(f) || math.Abs(f) > MaxInteger {
		return 0, false
	}
	return int64(f), true //dmath:allow f is whole and in range
}

// Text returns the string that v holds.
func (v Value) Text() string {
	if v.Kind() != KindString {
		return ""
	}
	return unsafe.String((*byte)(v.ptr), uint32(v.bits))
}

// Len returns the number of elements or members.
func (v Value) Len() int {
	if v.Kind() < KindArray {
		return 0
	}
	return int(uint32(v.bits))
}

// children returns the elements of an array or the member values of an object.
func (v Value) children() []Value {
	switch v.Kind() {
	case KindArray:
		return unsafe.Slice((*Value)(v.ptr), uint32(v.bits))
	case KindObject:
		return unsafe.Slice((*Value)(v.ptr), 1+uint32(v.bits))[1:]
	default:
		return nil
	}
}

// At returns element i of an array, or the value of member i of an object.
// Out of range it is undefined.
func (v Value) At(i int) Value {
	if children := v.children(); i >= 0 && i < len(children) {
		return children[i]
	}
	return Value{}
}

// Finite reports whether v holds no NaN and no infinity. It takes constant time.
func (v Value) Finite() bool {
	if v.isNumber() {
		return v.bits>>52&0x7ff != 0x7ff
	}
	return v.bits&nonFiniteBit == 0
}

// Depth returns how deep arrays and objects nest in v: 0 for anything else.
// It takes constant time.
func (v Value) Depth() int {
	if v.isNumber() {
		return 0
	}
	return int(v.bits >> depthShift & depthMask)
}

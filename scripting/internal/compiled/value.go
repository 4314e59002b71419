package compiled

import (
	"math"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A Value is a script's value. The zero Value is undefined. Null, booleans, numbers and
// strings have the two words that package value gives them. The other kinds are told by
// bits that would be a signalling NaN, which no number here ever is.
type Value struct {
	ptr  unsafe.Pointer
	bits uint64
}

const (
	kindShift  = 56
	nullBits   = uint64(value.KindNull) << kindShift
	falseBits  = uint64(value.KindBool) << kindShift
	trueBits   = falseBits | 1
	stringBits = uint64(value.KindString) << kindShift // and the length in bytes

	objectBits = 0xFFF1 << 48
	viewBits   = 0xFFF2 << 48 // and the index of a part; see view.go
	ropeBits   = 0xFFF3 << 48
	emptyBits  = 0xFFF4 << 48
)

var (
	undefined Value
	null      = Value{bits: nullBits}
	// empty is no value of the language. It stands for a hole in an array, a variable that
	// is not initialised yet, and the result of an optional chain that was cut short.
	empty = Value{bits: emptyBits}

	numberMark = fromData(value.Number(0)).ptr
)

// fromData and Value.asData change the type and nothing else. They are for primitives, and
// for the arrays and objects inside view.go.
func fromData(v value.Value) Value  { return *(*Value)(unsafe.Pointer(&v)) }
func (v Value) asData() value.Value { return *(*value.Value)(unsafe.Pointer(&v)) }

func number(f float64) Value { return Value{numberMark, math.Float64bits(f)} }
func integer(n int) Value    { return number(float64(n)) }

// importedNumber is number for a float from outside, which might be a signalling NaN.
func importedNumber(f float64) Value {
	if math.IsNaN(f) {
		return number(math.NaN())
	}
	return number(f)
}

func boolean(b bool) Value {
	if b {
		return Value{bits: trueBits}
	}
	return Value{bits: falseBits}
}

// text returns a string, which must be well-formed WTF-8.
func text(s string) Value {
	if s == "" {
		return Value{bits: stringBits}
	}
	return Value{unsafe.Pointer(unsafe.StringData(s)), stringBits | uint64(len(s))}
}

func (o *object) value() Value { return Value{unsafe.Pointer(o), objectBits} }

func (v Value) isNumber() bool    { return v.ptr == numberMark }
func (v Value) isObject() bool    { return v.bits == objectBits }
func (v Value) isView() bool      { return v.bits>>48 == viewBits>>48 }
func (v Value) isEmpty() bool     { return v.bits == emptyBits }
func (v Value) isUndefined() bool { return v == Value{} }
func (v Value) isNullish() bool   { return v.ptr == nil && v.bits <= nullBits }
func (v Value) isBoolean() bool   { return v.ptr == nil && v.bits&^1 == falseBits }
func (v Value) isPrimitive() bool { return !v.isObject() && !v.isView() }

// isFlatString is isString for one that is no rope.
func (v Value) isFlatString() bool { return v.bits>>32 == stringBits>>32 && v.ptr != numberMark }
func (v Value) isString() bool     { return v.isFlatString() || v.bits == ropeBits }

// These do not check the kind.

func (v Value) float() float64  { return math.Float64frombits(v.bits) }
func (v Value) object() *object { return (*object)(v.ptr) }

func (v Value) text() string {
	if v.bits == ropeBits {
		return (*rope)(v.ptr).flatten()
	}
	return unsafe.String((*byte)(v.ptr), uint32(v.bits))
}

// is reports whether v is an object of the class.
func (v Value) is(c class) bool { return v.isObject() && v.object().class == c }

func (v Value) isFunction() bool { return v.isObject() && v.object().class >= classClosure }

// index returns v if it is a whole number in [0, limit).
func (v Value) index(limit int) (int, bool) {
	f := v.float()
	i := int(f) //dmath:allow a result that is out of range fails the comparison
	return i, v.isNumber() && uint(i) < uint(limit) && float64(i) == f
}

// orUndefined turns empty into undefined.
func (v Value) orUndefined() Value {
	if v.isEmpty() {
		return undefined
	}
	return v
}

func (v Value) truthy() bool {
	if v.isNumber() {
		f := v.float()
		return f > 0 || f < 0
	}
	return v.ptr != nil || v.bits == trueBits // the empty string has no pointer
}

// strictEqual is ===.
func strictEqual(a, b Value) bool {
	switch {
	case a.isNumber():
		return b.isNumber() && a.float() == b.float()
	case a == b:
		return true
	case a.bits != b.bits && a.bits != ropeBits && b.bits != ropeBits:
		return false
	}
	return a.isString() && b.isString() && a.text() == b.text()
}

// sameValueZero is ===, except that NaN equals itself.
func sameValueZero(a, b Value) bool {
	return strictEqual(a, b) || a.isNumber() && b.isNumber() && math.IsNaN(a.float()) && math.IsNaN(b.float())
}

func typeOf(v Value) string {
	switch {
	case v.isNumber():
		return "number"
	case v.isString():
		return "string"
	case v.isUndefined():
		return "undefined"
	case v.isBoolean():
		return "boolean"
	case v.isFunction():
		return "function"
	}
	return "object"
}

package compiled

import (
	"math"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ftoa"
	"github.com/dop251/goja/token"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// toPrimitive converts an object by the first of two methods that gives a primitive.
func (m *machine) toPrimitive(v Value, first, second string) Value {
	if v.isPrimitive() {
		return v
	}
	for _, name := range [...]string{first, second} {
		if method := m.get(v, name); method.isFunction() {
			if result := m.call(method, v); result.isPrimitive() {
				return result
			}
		}
	}
	m.throwTypeError("Cannot convert object to primitive value")
	return undefined
}

func (m *machine) toOperand(v Value) Value { return m.toPrimitive(v, "valueOf", "toString") }

func (m *machine) toNumber(v Value) float64 {
	if v.isNumber() {
		return v.float()
	}
	return m.convertToNumber(v)
}

func (m *machine) convertToNumber(v Value) float64 {
	switch v = m.toOperand(v); {
	case v.isNumber():
		return v.float()
	case v.isString():
		if i, ok := arrayIndex(v.text()); ok {
			return float64(i)
		}
		m.noteUnpaidBytes(4 * byteLength(v)) // of two copies in UTF-16
		return importedNumber(goja.StringFromUTF16(wtf8.UTF16(v.text())).ToNumber().ToFloat()).float()
	case v.isUndefined():
		return math.NaN()
	}
	return float64(v.bits & 1) // null, false or true
}

func (m *machine) toString(v Value) string {
	if v.isFlatString() {
		return v.text()
	}
	return m.toStringValue(v).text()
}

func (m *machine) toStringValue(v Value) Value {
	switch v = m.toPrimitive(v, "toString", "valueOf"); {
	case v.isString():
		return v
	case v.isNumber():
		return text(numberToString(v.float()))
	case v.isBoolean():
		return text(strconv.FormatBool(v.truthy()))
	case v.isUndefined():
		return text("undefined")
	}
	return text("null")
}

func numberToString(f float64) string {
	if n, whole := value.Number(f).Int(); whole {
		return strconv.FormatInt(n, 10)
	}
	var buffer [32]byte
	return string(ftoa.FToStr(f, ftoa.ModeStandard, 0, buffer[:0]))
}

func toInt32(f float64) int32 {
	if n := int32(f); float64(n) == f { //dmath:allow a result that is out of range fails the comparison
		return n
	}
	return dmath.Int32(f)
}

func remainder(x, y float64) float64 {
	if a, b := int32(x), int32(y); a > 0 && b > 0 && float64(a) == x && float64(b) == y { //dmath:allow as in toInt32
		return float64(a % b)
	}
	return math.Mod(x, y)
}

// arithmetic has each operator that takes two numbers, whatever it is given.
var arithmetic = map[token.Token]func(x, y float64) float64{
	token.MINUS:                func(x, y float64) float64 { return x - y },
	token.MULTIPLY:             func(x, y float64) float64 { return float64(x * y) },
	token.SLASH:                func(x, y float64) float64 { return float64(x / y) },
	token.REMAINDER:            remainder,
	token.EXPONENT:             dmath.Pow,
	token.AND:                  func(x, y float64) float64 { return float64(toInt32(x) & toInt32(y)) },
	token.OR:                   func(x, y float64) float64 { return float64(toInt32(x) | toInt32(y)) },
	token.EXCLUSIVE_OR:         func(x, y float64) float64 { return float64(toInt32(x) ^ toInt32(y)) },
	token.SHIFT_LEFT:           func(x, y float64) float64 { return float64(toInt32(x) << (toInt32(y) & 31)) },
	token.SHIFT_RIGHT:          func(x, y float64) float64 { return float64(toInt32(x) >> (toInt32(y) & 31)) },
	token.UNSIGNED_SHIFT_RIGHT: func(x, y float64) float64 { return float64(uint32(toInt32(x)) >> (toInt32(y) & 31)) },
}

// toNumbers converts the operands of the operator at a place.
func (m *machine) toNumbers(at place, a, b Value) (x, y float64) {
	m.at = at
	x = m.toNumber(a)
	return x, m.toNumber(b)
}

// plus is a + b.
func (m *machine) plus(at place, a, b Value) Value {
	m.at = at
	a = m.toOperand(a)
	b = m.toOperand(b)
	if a.isString() || b.isString() {
		return m.concat(m.toStringValue(a), m.toStringValue(b))
	}
	return number(m.toNumber(a) + m.toNumber(b))
}

// toComparable returns two numbers that compare as a and b do.
func (m *machine) toComparable(at place, a, b Value) (x, y float64) {
	m.at = at
	a = m.toOperand(a)
	b = m.toOperand(b)
	if a.isString() && b.isString() {
		return float64(wtf8.Compare(a.text(), b.text())), 0
	}
	return m.toNumbers(at, a, b)
}

// looseEqual is a == b.
func (m *machine) looseEqual(at place, a, b Value) bool {
	switch {
	case a.isNullish() || b.isNullish():
		return a.isNullish() && b.isNullish()
	case !a.isPrimitive() && !b.isPrimitive():
		return a == b
	}
	x, y := m.toComparable(at, a, b)
	return x == y
}

func (m *machine) requireObject(v Value) {
	if v.isPrimitive() {
		m.throwTypeError("Value is not an object: %s", m.toString(v))
	}
}

func (m *machine) instanceOf(v, constructor Value) bool {
	m.requireObject(constructor)
	if !constructor.isFunction() {
		if constructor.isObject() && constructor.object().inherits(m.functionProto) {
			return false
		}
		found := "a dynamic object"
		if !isDynamic(constructor) {
			found = m.toString(constructor)
		}
		m.throwTypeError("Expecting a function in instanceof check, but got %s", found)
	}
	if v.isPrimitive() {
		return false
	}
	proto := m.get(unbound(constructor), "prototype")
	if proto.isPrimitive() {
		m.throwTypeError("prototype is not an object")
	}
	first := m.protoOf(v)
	return first != nil && proto.isObject() && (first == proto.object() || first.inherits(proto.object()))
}

// isDynamic reports whether goja has v as a dynamic object, and so words some errors differently.
func isDynamic(v Value) bool { return v.isView() || v.is(classQuery) }

// requirePrivateOwner refuses what can have no private members.
func (m *machine) requirePrivateOwner(v Value) {
	m.requireObject(v)
	if isDynamic(v) {
		m.throwTypeError("Dynamic objects cannot have private elements")
	}
}

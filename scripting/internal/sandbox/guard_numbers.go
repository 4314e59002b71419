package sandbox

import (
	"math"
	"math/big"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// No length reaches farIndex, so it can stand for any larger index, also in a 32-bit int.
const farIndex = 1 << 29

// integers converts the arguments at these places to numbers within farIndex.
// goja leaves larger ones to the CPU, or to the width of int.
func (r *realm) integers(places ...int) guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		for _, i := range places {
			v := c.Argument(i)
			if goja.IsUndefined(v) {
				continue
			}
			if x := v.ToNumber().ToFloat(); !goja.IsNumber(v) || dmath.Abs(x) > farIndex {
				c = with(c, i, r.number(max(-farIndex, min(x, farIndex))))
			}
		}
		return next(c)
	}
}

func count(v goja.Value) int64 { return int64(dmath.ClampInt(v.ToFloat(), 0, farIndex)) }

func (r *realm) guardNumbers() {
	number := r.lookUp("Number", "prototype")
	r.protect(number, "toString toFixed toExponential toPrecision", r.integers(0))
	r.protect(r.vm.GlobalObject(), "parseInt", r.parseInt)
	r.protect(r.vm.GlobalObject(), "parseInt parseFloat Number decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape", before(r.chargeText))

	bigInt := r.lookUp("BigInt")
	r.protect(r.vm.GlobalObject(), "BigInt", func(c goja.FunctionCall, next native) goja.Value {
		if digits, ok := c.Argument(0).(goja.String); ok {
			r.CheckBigInt(int64(digits.Length()))
		}
		return r.measured(next(c))
	})
	r.protect(bigInt, "asIntN asUintN", before(func(c goja.FunctionCall) { r.CheckBigInt(count(c.Argument(0))) }))
	r.protect(bigInt, "asIntN asUintN", r.integers(0))
	r.protect(r.lookUp("BigInt", "prototype"), "toString", r.integers(0))
}

// parseInt rounds a long number once. goja sums its digits in floating point,
// which some CPUs fuse.
func (r *realm) parseInt(c goja.FunctionCall, next native) goja.Value {
	text, radix := r.toString(c.Argument(0)), int(dmath.Int32(float(c, 1)))
	rough := invoke(next, text, r.vm.ToValue(radix))
	if !(dmath.Abs(rough.ToFloat()) >= 1<<53) {
		return rough
	}
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyz"
	digits := text.String()
	digits = digits[strings.IndexAny(digits, alphabet+strings.ToUpper(alphabet)):]
	if (radix == 0 || radix == 16) && strings.EqualFold(digits[:2], "0x") {
		digits, radix = digits[2:], 16
	} else if radix == 0 {
		radix = 10
	}
	digits = strings.TrimLeft(digits, "0")
	digits = digits[:len(digits)-len(strings.TrimLeft(digits, alphabet[:radix]+strings.ToUpper(alphabet[:radix])))]
	whole, _ := new(big.Int).SetString(digits[:min(len(digits), 1100)], radix) // more is infinite in any radix
	x, _ := new(big.Float).SetInt(whole).Float64()
	return r.number(math.Copysign(x, rough.ToFloat()))
}

// measured passes on the result of an operator that can double a value's size.
func (r *realm) measured(v goja.Value) goja.Value {
	if s, ok := v.(goja.String); ok {
		r.CheckString(int64(s.Length()))
	} else if goja.IsBigInt(v) {
		bits := int64(v.Export().(*big.Int).BitLen())
		r.CheckBigInt(bits)
		r.Charge(bits / (8 * engine.ItemsPerStep))
	}
	return v
}

// shiftCount passes on the right side of << or >>.
func (r *realm) shiftCount(prelude *goja.Object) native {
	numeric, _ := goja.AssertFunction(prelude.Get("numeric"))
	return func(c goja.FunctionCall) goja.Value {
		n := c.Argument(0)
		if _, ok := n.(*goja.Object); ok {
			n = r.call(numeric, n)
		}
		if goja.IsBigInt(n) {
			r.CheckBigInt(magnitude(n))
		}
		return n
	}
}

// checkPower refuses a BigInt power before it is worked out.
func (r *realm) checkPower(x, y goja.Value) {
	if goja.IsBigInt(x) && goja.IsBigInt(y) {
		r.CheckBigInt(int64(x.Export().(*big.Int).BitLen()-1) * magnitude(y))
	}
}

// magnitude returns the absolute value of a BigInt, up to farIndex.
func magnitude(v goja.Value) int64 {
	n := new(big.Int).Abs(v.Export().(*big.Int))
	if !n.IsInt64() {
		return farIndex
	}
	return min(n.Int64(), farIndex)
}

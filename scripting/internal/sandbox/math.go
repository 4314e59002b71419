package sandbox

import (
	"math"
	"math/bits"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
)

// sharedMath returns the members that Math and molen.math both have.
func (r *realm) sharedMath() []member {
	return []member{
		{"PI", r.number(dmath.Pi)}, {"TAU", r.number(dmath.Tau)},
		r.unary("abs", dmath.Abs), r.unary("ceil", dmath.Ceil), r.unary("floor", dmath.Floor),
		r.unary("sign", dmath.Sign), r.unary("sqrt", dmath.Sqrt), r.unary("round", dmath.Round),
		r.unary("frac", dmath.Frac), r.unary("smoothstep", dmath.Smoothstep), r.unary("wrapAngle", dmath.WrapAngle),
		r.unary("sin", dmath.Sin), r.unary("cos", dmath.Cos), r.unary("tan", dmath.Tan),
		r.unary("asin", dmath.Asin), r.unary("acos", dmath.Acos), r.unary("atan", dmath.Atan),
		r.unary("exp", dmath.Exp), r.unary("cbrt", dmath.Cbrt),
		r.unary("log", dmath.Log), r.unary("log2", dmath.Log2), r.unary("log10", dmath.Log10),
		r.binary("atan2", dmath.Atan2), r.binary("pow", dmath.Pow),
		r.ternary("clamp", dmath.Clamp), r.ternary("lerp", dmath.Lerp),
		r.method("hypot", func(c goja.FunctionCall) goja.Value {
			x, y, z := float(c, 0), float(c, 1), 0.0
			if !goja.IsUndefined(c.Argument(2)) {
				z = float(c, 2)
			}
			return r.number(dmath.Hypot(x, y, z))
		}),
	}
}

func (r *realm) newMath() *goja.Object {
	return r.object(append(r.sharedMath(),
		member{"min", r.lookUp("Math", "min")}, member{"max", r.lookUp("Math", "max")},
		r.unary("trunc", dmath.Trunc), r.unary("fround", dmath.Fround),
		r.binary("imul", func(x, y float64) float64 { return float64(dmath.Int32(x) * dmath.Int32(y)) }),
		r.unary("clz32", func(x float64) float64 { return float64(bits.LeadingZeros32(dmath.Uint32(x))) }),
		member{"E", r.number(math.E)}, member{"LN2", r.number(math.Ln2)}, member{"LN10", r.number(math.Ln10)},
		member{"LOG2E", r.number(math.Log2E)}, member{"LOG10E", r.number(math.Log10E)},
		member{"SQRT2", r.number(math.Sqrt2)}, member{"SQRT1_2", r.number(math.Sqrt2 / 2)},
	)...)
}

// Math returns molen.math, which differs from the global Math in min and max, which are plain comparisons.
func (r *realm) Math() goja.Value {
	return r.frozen(r.object(append(r.sharedMath(),
		r.binary("min", func(x, y float64) float64 {
			if x < y {
				return x
			}
			return y
		}),
		r.binary("max", func(x, y float64) float64 {
			if x > y {
				return x
			}
			return y
		}),
	)...))
}

// powOperator returns what ** becomes. Only BigInts are left to goja.
func (r *realm) powOperator(prelude *goja.Object) native {
	numeric, _ := goja.AssertFunction(prelude.Get("numeric"))
	bigPow, _ := goja.AssertFunction(prelude.Get("bigPow"))
	return func(c goja.FunctionCall) goja.Value {
		x, y := c.Argument(0), c.Argument(1)
		if !goja.IsNumber(x) || !goja.IsNumber(y) {
			x, y = r.call(numeric, x), r.call(numeric, y)
			if goja.IsBigInt(x) || goja.IsBigInt(y) {
				r.checkPower(x, y)
				return r.measured(r.call(bigPow, x, y))
			}
		}
		return r.number(dmath.Pow(x.ToFloat(), y.ToFloat()))
	}
}

func float(c goja.FunctionCall, i int) float64 { return c.Argument(i).ToFloat() }

func (r *realm) unary(name string, f func(x float64) float64) member {
	return r.method(name, func(c goja.FunctionCall) goja.Value { return r.number(f(float(c, 0))) })
}

func (r *realm) binary(name string, f func(x, y float64) float64) member {
	return r.method(name, func(c goja.FunctionCall) goja.Value { return r.number(f(float(c, 0), float(c, 1))) })
}

func (r *realm) ternary(name string, f func(x, y, z float64) float64) member {
	return r.method(name, func(c goja.FunctionCall) goja.Value {
		return r.number(f(float(c, 0), float(c, 1), float(c, 2)))
	})
}

package sandbox

import (
	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

func (r *realm) newMath(kind engine.MathKind) *goja.Object {
	var members []member
	for _, m := range engine.MathMembers(kind) {
		switch f := m.Value.(type) {
		case float64:
			members = append(members, member{m.Name, r.number(f)})
		case func(x float64) float64:
			members = append(members, r.unary(m.Name, f))
		case func(x, y float64) float64:
			members = append(members, r.binary(m.Name, f))
		case func(x, y, z float64) float64:
			members = append(members, r.ternary(m.Name, f))
		case func([]float64) float64:
			members = append(members, r.method(m.Name, func(c goja.FunctionCall) goja.Value {
				r.Charge(int64(len(c.Arguments) / engine.ItemsPerStep))
				numbers := make([]float64, len(c.Arguments))
				for i := range numbers {
					numbers[i] = float(c, i)
				}
				return r.number(f(numbers))
			}))
		default:
			if m.Name == "hypot" {
				members = append(members, r.method(m.Name, r.hypot))
			} else {
				members = append(members, member{m.Name, r.lookUp("Math", m.Name)})
			}
		}
	}
	return r.object(members...)
}

func (r *realm) Math(kind engine.MathKind) goja.Value { return r.frozen(r.newMath(kind)) }

func (r *realm) hypot(c goja.FunctionCall) goja.Value {
	x, y, z := float(c, 0), float(c, 1), 0.0
	if !goja.IsUndefined(c.Argument(2)) {
		z = float(c, 2)
	}
	return r.number(dmath.Hypot(x, y, z))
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

package compiled

import (
	"math"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

func (m *machine) installNumbers() {
	for name := range strings.FieldsSeq("parseInt parseFloat decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape") {
		m.globalFunction(name, nil)
	}
	m.globalFunction("isNaN", func(_ Value, args arguments) Value { return boolean(math.IsNaN(m.toNumber(args.At(0)))) })
	m.globalFunction("isFinite", func(_ Value, args arguments) Value { return boolean(dmath.IsFinite(m.toNumber(args.At(0)))) })
	m.globals["Math"] = m.newMath(engine.ScriptMath).value()

	m.booleanProto = m.newPlain()
	_, methods := m.class("Boolean", m.booleanProto, func(_ Value, args arguments) Value { return boolean(args.At(0).truthy()) }, nil)
	methods.forward("toString valueOf")

	m.numberProto = m.newPlain()
	statics, methods := m.class("Number", m.numberProto, func(_ Value, args arguments) Value {
		if len(args) == 0 {
			return integer(0)
		} else if args[0].isString() {
			m.chargeItems(m.length(args[0]))
		}
		return number(m.toNumber(args[0]))
	}, nil)
	methods.forward("toExponential toFixed toLocaleString toPrecision valueOf")
	methods.method("toString", func(this Value, args arguments) Value {
		if !this.isNumber() || len(args) > 0 {
			return empty
		}
		return m.toStringValue(this)
	})
	m.installNumberStatics(statics)
}

func (m *machine) installNumberStatics(statics namespace) {
	statics.constant("parseInt", m.globals["parseInt"])
	statics.constant("parseFloat", m.globals["parseFloat"])
	for name, x := range map[string]float64{ //dmath:allow none is enumerable
		"EPSILON": 0x1p-52, "MAX_SAFE_INTEGER": value.MaxInteger, "MIN_SAFE_INTEGER": -value.MaxInteger,
		"MAX_VALUE": math.MaxFloat64, "MIN_VALUE": math.SmallestNonzeroFloat64,
		"POSITIVE_INFINITY": math.Inf(1), "NEGATIVE_INFINITY": math.Inf(-1), "NaN": math.NaN(),
	} {
		statics.constant(name, number(x))
	}
	test := func(name string, holds func(x float64) bool) {
		statics.method(name, func(_ Value, args arguments) Value { return boolean(args.At(0).isNumber() && holds(args[0].float())) })
	}
	test("isNaN", math.IsNaN)
	test("isFinite", dmath.IsFinite)
	test("isInteger", func(x float64) bool { return dmath.IsFinite(x) && dmath.Trunc(x) == x })
	test("isSafeInteger", func(x float64) bool { return dmath.Abs(x) <= value.MaxInteger && dmath.Trunc(x) == x })
}

func (m *machine) newMath(kind engine.MathKind) *object {
	o := m.newPlain()
	o.ownShape()
	for _, member := range engine.MathMembers(kind) {
		if x, ok := member.Value.(float64); ok {
			m.add(o, member.Name, number(x), 0)
			continue
		}
		n := &native{name: member.Name, free: true, math: []any{member.Value}}
		switch f := member.Value.(type) {
		case func(x float64) float64:
			n.call = func(_ Value, args arguments) Value { return number(f(m.toNumber(args.At(0)))) }
		case func(x, y float64) float64:
			n.call = func(_ Value, args arguments) Value { return number(f(m.toNumber(args.At(0)), m.toNumber(args.At(1)))) }
		case func(x, y, z float64) float64:
			n.call = func(_ Value, args arguments) Value {
				return number(f(m.toNumber(args.At(0)), m.toNumber(args.At(1)), m.toNumber(args.At(2))))
			}
		case func([]float64) float64:
			n.math = []any{
				func(x, y float64) float64 { return engine.StandardHypot([]float64{x, y}) }, // not f, so that the list stays on the stack
				func(x, y, z float64) float64 { return engine.StandardHypot([]float64{x, y, z}) },
			}
			n.call = func(_ Value, args arguments) Value {
				m.chargeItems(len(args))
				numbers := make([]float64, len(args))
				for i, v := range args {
					numbers[i] = m.toNumber(v)
				}
				return importedNumber(f(numbers))
			}
		default:
			m.takeAnyCount(n)
		}
		m.add(o, member.Name, m.newNative(n).value(), 0)
	}
	o.fix().state |= builtIn
	return o
}

// takeAnyCount fills in the members of Math that have no fixed number of arguments.
func (m *machine) takeAnyCount(n *native) {
	if n.name == "hypot" {
		n.math = []any{func(x, y float64) float64 { return dmath.Hypot(x, y, 0) }, dmath.Hypot}
		n.call = func(_ Value, args arguments) Value {
			return number(dmath.Hypot(m.toNumber(args.At(0)), m.toNumber(args.At(1)), m.toNumber(either(args.At(2).isUndefined(), integer(0), args.At(2)))))
		}
		return
	}
	pick, start := func(x, y float64) float64 { return min(x, y) }, math.Inf(1)
	if n.name == "max" {
		pick, start = func(x, y float64) float64 { return max(x, y) }, math.Inf(-1)
	}
	// Go picks by combining bits, which may turn a NaN into a signalling one.
	quiet := func(x, y float64) float64 { return importedNumber(pick(x, y)).float() }
	n.path, n.math = "Math."+n.name, []any{quiet}
	n.call = func(_ Value, args arguments) Value {
		result := start
		for _, v := range args {
			result = quiet(result, m.toNumber(v))
		}
		return number(result)
	}
}

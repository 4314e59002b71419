package engine

import (
	"math"
	"math/bits"

	"github.com/molen-sim/molen/dmath"
)

// A MathMember is one member of Math. Its Value is a float64, or a func of one, two or three
// of them. It is nil for hypot and the global min and max, which take other numbers of arguments.
type MathMember struct {
	Name  string
	Value any
}

// MathMembers returns the members of the global Math in order, or else those of molen.math,
// whose min and max are plain comparisons.
func MathMembers(global bool) []MathMember {
	members := []MathMember{
		{"PI", float64(dmath.Pi)}, {"TAU", float64(dmath.Tau)},
		{"abs", dmath.Abs}, {"ceil", dmath.Ceil}, {"floor", dmath.Floor},
		{"sign", dmath.Sign}, {"sqrt", dmath.Sqrt}, {"round", dmath.Round},
		{"frac", dmath.Frac}, {"smoothstep", dmath.Smoothstep}, {"wrapAngle", dmath.WrapAngle},
		{"sin", dmath.Sin}, {"cos", dmath.Cos}, {"tan", dmath.Tan},
		{"asin", dmath.Asin}, {"acos", dmath.Acos}, {"atan", dmath.Atan},
		{"exp", dmath.Exp}, {"cbrt", dmath.Cbrt},
		{"log", dmath.Log}, {"log2", dmath.Log2}, {"log10", dmath.Log10},
		{"atan2", dmath.Atan2}, {"pow", dmath.Pow}, {"clamp", dmath.Clamp}, {"lerp", dmath.Lerp}, {"hypot", nil},
	}
	if !global {
		return append(members, MathMember{"min", lesser}, MathMember{"max", greater})
	}
	return append(members, []MathMember{
		{"min", nil}, {"max", nil}, {"trunc", dmath.Trunc}, {"fround", dmath.Fround},
		{"imul", func(x, y float64) float64 { return float64(dmath.Int32(x) * dmath.Int32(y)) }},
		{"clz32", func(x float64) float64 { return float64(bits.LeadingZeros32(dmath.Uint32(x))) }},
		{"E", math.E}, {"LN2", math.Ln2}, {"LN10", math.Ln10}, {"LOG2E", math.Log2E}, {"LOG10E", math.Log10E},
		{"SQRT2", math.Sqrt2}, {"SQRT1_2", math.Sqrt2 / 2},
	}...)
}

func lesser(x, y float64) float64 {
	if x < y {
		return x
	}
	return y
}

func greater(x, y float64) float64 {
	if x > y {
		return x
	}
	return y
}

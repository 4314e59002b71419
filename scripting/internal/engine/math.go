package engine

import (
	"math"
	"math/bits"
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// A MathMember is one member of Math. Its Value is a float64, or a func of one, two or three
// of them, or of a slice of any length. It is nil for hypot and the global min and max, which take other numbers of arguments.
type MathMember struct {
	Name  string
	Value any
}

// A MathKind is one of the objects that hold maths.
type MathKind int

// The kinds.
const (
	MolenMath    MathKind = iota // molen.math, whose min and max are plain comparisons
	ScriptMath                   // a script's Math, which also has the extras of molen.math
	StandardMath                 // a setup module's Math, which is as in V8
)

// MathMembers returns the members of a kind, in order.
func MathMembers(kind MathKind) []MathMember {
	if kind == StandardMath {
		return standardMath()
	}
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
	if kind == MolenMath {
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

func standardMath() []MathMember {
	members := slices.DeleteFunc(MathMembers(ScriptMath), func(m MathMember) bool {
		return slices.Contains([]string{"TAU", "clamp", "lerp", "frac", "smoothstep", "wrapAngle", "hypot"}, m.Name)
	})
	return append(members, []MathMember{
		{"sinh", dmath.Sinh}, {"cosh", dmath.Cosh}, {"tanh", dmath.Tanh},
		{"asinh", dmath.Asinh}, {"acosh", dmath.Acosh}, {"atanh", dmath.Atanh},
		{"expm1", dmath.Expm1}, {"log1p", dmath.Log1p}, {"hypot", StandardHypot},
	}...)
}

// StandardHypot is V8's Math.hypot: a compensated sum of squares, scaled by the greatest.
func StandardHypot(numbers []float64) float64 {
	greatest, anyNaN := 0.0, false
	for _, x := range numbers {
		anyNaN = anyNaN || math.IsNaN(x)
		greatest = greater(math.Abs(x), greatest)
	}
	switch {
	case math.IsInf(greatest, 0):
		return greatest
	case anyNaN:
		return math.NaN()
	case greatest == 0:
		return 0
	}
	var sum, lost float64
	for _, x := range numbers {
		n := float64(math.Abs(x) / greatest)
		term := float64(n*n) - lost
		next := sum + term
		sum, lost = next, (next-sum)-term
	}
	return float64(dmath.Sqrt(sum) * greatest)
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

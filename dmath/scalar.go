package dmath

import "math"

// The constants are typed so that expressions made from them start from the
// rounded value, as they do in a script.
const (
	Pi  float64 = math.Pi // half a turn
	Tau float64 = 2 * Pi  // a whole turn
)

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Abs returns the magnitude of x.
func Abs(x float64) float64 { return math.Abs(x) }

// Ceil rounds x toward +∞.
func Ceil(x float64) float64 { return math.Ceil(x) }

// Floor rounds x toward −∞.
func Floor(x float64) float64 { return math.Floor(x) }

// Trunc rounds x toward zero.
func Trunc(x float64) float64 { return math.Trunc(x) }

// Round returns the integer nearest x, with the sign of x. Halves go toward +∞
// as in JavaScript, so Round(-2.5) is -2 and Round(-0.5) is -0.
func Round(x float64) float64 {
	if math.IsNaN(x) {
		return nan()
	}
	r := math.Floor(x)
	// Floor(x + 0.5) would be wrong wherever the sum rounds up.
	if x-r >= 0.5 {
		r++
	}
	return math.Copysign(r, x)
}

// Fround rounds x to the nearest float32, or to an infinity if it is too large.
func Fround(x float64) float64 {
	// Go leaves a conversion that overflows to the implementation.
	const overflow = 0x1p128 - 0x1p103
	switch {
	case math.IsNaN(x):
		return nan()
	case math.Abs(x) >= overflow:
		return math.Copysign(math.Inf(1), x)
	}
	return float64(float32(x))
}

// Sign returns 1 for a positive x and -1 for a negative one. A zero keeps its
// sign, and NaN gives NaN.
func Sign(x float64) float64 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	case x == 0:
		return x
	}
	return nan()
}

// Sqrt returns the correctly rounded square root of x, or NaN if x is negative.
func Sqrt(x float64) float64 {
	if x >= 0 {
		return math.Sqrt(x)
	}
	return nan()
}

// Hypot returns √(x·x + y·y + z·z). It does not guard against overflow.
func Hypot(x, y, z float64) float64 {
	return Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}

// Clamp returns lo if x < lo, otherwise hi if x > hi, otherwise x.
func Clamp(x, lo, hi float64) float64 {
	switch {
	case x < lo:
		return lo
	case x > hi:
		return hi
	}
	return x
}

// Lerp returns a + (b − a)·t. It does not clamp t.
func Lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// Frac returns x − Floor(x).
func Frac(x float64) float64 { return x - math.Floor(x) }

// Smoothstep eases from 0 to 1 as x goes from 0 to 1, and is flat outside.
func Smoothstep(x float64) float64 {
	s := Clamp(x, 0, 1)
	return float64(float64(s*s) * (3 - float64(2*s)))
}

// WrapAngle removes whole turns from x, to leave an angle in (−Pi, Pi], give or
// take the rounding of the turns removed.
func WrapAngle(x float64) float64 {
	w := x - float64(Tau*math.Floor(float64((x+Pi)/Tau)))
	if w <= -Pi {
		return w + Tau
	}
	return w
}

// Approach moves v toward goal by at most step.
func Approach(v, goal, step float64) float64 { return v + Clamp(goal-v, -step, step) }

// nan returns one fixed NaN. Those that arithmetic makes differ between CPUs.
func nan() float64 { return math.Float64frombits(0x7ff8 << 48) }

package dmath

import "math"

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	// A third of the high word, with the exponent's bias put back, is a guess
	// good to 5 bits.
	var t float64
	a := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return nan()
	case a == 0 || a > math.MaxFloat64:
		return x
	case a < 0x1p-1022:
		t = fromHigh(high(float64(a*0x1p54))/3 + 696219795)
	default:
		t = fromHigh(high(a)/3 + 715094163)
	}

	// A polynomial in t³/a brings it to 23 bits.
	r := float64(float64(t*t) * float64(t/a))
	near := poly3(r, 1.87595182427177009643, -1.88497979543377169875, 1.621429720105354466140)
	far := float64(float64(float64(r*r)*r) * (-0.758397934778766047437 + float64(r*0.145996192886612446982)))
	t = float64(t * (near + far))

	// Round up to 23 bits, so that t·t is exact, and finish with a step of
	// Halley's method.
	t = math.Float64frombits((math.Float64bits(t) + 1<<31) &^ (1<<30 - 1))
	r = float64(a / float64(t*t))
	return math.Copysign(t+float64(t*float64((r-t)/(t+t+r))), x)
}

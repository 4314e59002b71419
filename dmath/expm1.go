package dmath

import "math"

// Expm1 returns eˣ − 1, without the cancellation of Exp(x) − 1 near 0.
func Expm1(x float64) float64 {
	k := 0
	switch h := high(x); {
	case math.IsNaN(x):
		return nan()
	case x > 7.09782712893383973096e+02:
		return math.Inf(1)
	case h >= 0x4043687a && x < 0: // 56·ln 2
		return -1
	case h < 0x3c900000: // 2⁻⁵⁴
		return x
	case h >= 0x3ff0a2b2: // 1½·ln 2
		k = int(Int32(float64(x*math.Log2E) + math.Copysign(0.5, x)))
	case h > 0x3fd62e42: // ½·ln 2
		k = int(Int32(Sign(x)))
	}
	// x = k·ln 2 + r + rLo
	hi, lo := x-float64(float64(k)*ln2Hi), float64(float64(k)*ln2Lo)
	r := hi - lo
	rLo := (hi - r) - lo

	half := float64(0.5 * r)
	z := float64(r * half)
	series := poly6(z, 1, -3.33333333333331316428e-02, 1.58730158725481460165e-03,
		-7.93650757867487942473e-05, 4.00821782732936239552e-06, -2.01099218183624371326e-07)
	t := 3 - float64(series*half)
	e := float64(z * float64((series-t)/(6-float64(r*t))))
	if k == 0 {
		return r - (float64(r*e) - z)
	}
	return scaleMinusOne(r, float64(r*(e-rLo))-rLo-z, k)
}

// scaleMinusOne returns 2ᵏ·(1 + r − e) − 1, in the order that loses least.
func scaleMinusOne(r, e float64, k int) float64 {
	switch {
	case k == -1:
		return float64(0.5*(r-e)) - 0.5
	case k == 1 && r < -0.25:
		return float64(-2 * (e - (r + 0.5)))
	case k == 1:
		return 1 + float64(2*(r-e))
	case k < 0 || k > 56:
		return scale(1-(e-r), k) - 1
	case k < 20:
		return scale((1-pow2(-k))-(e-r), k)
	}
	return scale(r-(e+pow2(-k))+1, k)
}

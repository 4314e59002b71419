package dmath

import "math"

// ln2Hi + ln2Lo is ln 2. The first is short enough for its product with any
// exponent to be exact.
const ln2Hi, ln2Lo = 6.93147180369123816490e-01, 1.90821492927058770002e-10

// Exp returns eˣ.
func Exp(x float64) float64 {
	// x = k·ln 2 + hi − lo
	k, hi, lo := 0, x, 0.0
	switch h := high(x); {
	case h < 0x3e300000: // 2⁻²⁸
		return 1 + x
	case h <= 0x3fd62e42: // ½·ln 2
	case x == 1: // the formula is one bit off, and V8 corrects it too
		return math.E
	case x >= -7.45133219101941108420e+02 && x <= 7.09782712893383973096e+02:
		k = int(float64(x*math.Log2E) + math.Copysign(0.5, x)) //dmath:allow the case bounds x
		hi, lo = x-float64(float64(k)*ln2Hi), float64(float64(k)*ln2Lo)
	case x > 0:
		return math.Inf(1)
	case x < 0:
		return 0
	default:
		return nan()
	}
	r := hi - lo
	z := float64(r * r)
	c := r - float64(z*expSeries(z))
	y := 1 - ((lo - float64(float64(r*c)/(2-c))) - hi)
	if k < -1021 || k > 1023 {
		return scale(y, k)
	}
	return float64(y * pow2(k)) // as scale would, without the call
}

// With z = r² and |r| ≤ ½·ln 2, r·(eʳ + 1)/(eʳ − 1) ≈ 2 + z·expSeries(z).
func expSeries(z float64) float64 {
	return poly5(z, 1.66666666666666019037e-01, -2.77777777770155933842e-03,
		6.61375632143793436117e-05, -1.65339022054652515390e-06, 4.13813679705723846039e-08)
}

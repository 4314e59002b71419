package dmath

import "math"

// Log1p returns ln(1 + x), without the rounding of 1 + x near 0. It gives −∞
// for −1, and NaN below that.
func Log1p(x float64) float64 {
	switch h := high(x); {
	case !(x > -1 && x <= math.MaxFloat64):
		return logOutOfRange(1 + x)
	case h < 0x3c900000: // 2⁻⁵⁴
		return x
	case h < 0x3e200000: // 2⁻²⁹
		return x - float64(float64(x*x)*0.5)
	case x > 0 && h < 0x3fda827a, x < 0 && h <= 0x3fd2bec4: // 1 + x is in √½…√2
		return log1pReduced(0, x, 0)
	}
	sum, lost := x, 0.0 // lost is what rounding the sum takes from its logarithm
	if x < 0x1p53 {
		sum = 1 + x
		if sum >= 2 {
			lost = float64((1 - (sum - x)) / sum)
		} else {
			lost = float64((x - (sum - 1)) / sum)
		}
	}
	e, fraction := decompose(sum)
	m, top := math.Float64frombits(1023<<52|fraction), fraction>>32
	if top >= 0x6a09e { // √2
		e, m = e+1, float64(m*0.5)
	}
	k, f := float64(e), m-1
	if e == 0 {
		return log1pReduced(0, f, 0)
	}
	hi, lo := float64(k*ln2Hi), float64(k*ln2Lo)+lost
	if top == 0 || top > 0xffffc { // |f| is about 2⁻²⁰ at most
		r := float64(float64(float64(0.5*f)*f) * (1 - float64(f*(2.0/3))))
		return hi - ((r - lo) - f)
	}
	return log1pReduced(hi, f, lo)
}

// log1pReduced returns hi + ln(1 + f) + lo. Its series is that of logSeries,
// summed in another order, which the last bit depends on.
func log1pReduced(hi, f, lo float64) float64 {
	half, s := float64(float64(0.5*f)*f), float64(f/(2+f))
	z := float64(s * s)
	r := float64(z * poly5(z, 6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01,
		2.222219843214978396e-01, poly3(z, 1.818357216161805012e-01, 1.531383769920937332e-01, 1.479819860511658591e-01)))
	return hi - ((half - (float64(s*(half+r)) + lo)) - f)
}

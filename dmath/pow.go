package dmath

import "math"

// Pow returns xʸ. Its special cases are JavaScript's, so unlike [math.Pow] it
// gives NaN for Pow(1, NaN) and Pow(±1, ±∞).
func Pow(x, y float64) float64 {
	switch {
	case y == 0:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return nan()
	case y == 2:
		return float64(x * x)
	case math.IsInf(y, 0) && math.Abs(x) == 1:
		return nan()
	case !math.Signbit(x):
		return powPositive(x, y)
	case y != math.Trunc(y) && x != 0 && IsFinite(x):
		return nan()
	case isOdd(y):
		return -powPositive(-x, y)
	}
	return powPositive(-x, y)
}

//dmath:allow y is converted only when below 2⁵³
func isOdd(y float64) bool { return math.Abs(y) < 0x1p53 && y == math.Trunc(y) && int64(y)&1 == 1 }

// powPositive is Pow for x in +0…+∞ and y neither 0 nor NaN.
func powPositive(x, y float64) float64 {
	huge := high(y) > 0x41e00000 // 2³¹
	nearOne := high(x) == 0x3fefffff || high(x) == 0x3ff00000
	var hi, lo float64 // log₂ x
	switch {
	case x == 1 || y == 1:
		return x
	case x == 0 || !IsFinite(x) || high(y) > 0x43f00000 || huge && !nearOne:
		if (x > 1) == (y > 0) {
			return math.Inf(1)
		}
		return 0
	case y == -1:
		return float64(1 / x)
	case y == 0.5:
		return math.Sqrt(x)
	case huge:
		hi, lo = log2NearOne(x)
	default:
		hi, lo = log2Wide(x)
	}
	yHi := head(y)
	return exp2Wide(float64(yHi*hi), float64((y-yHi)*hi)+float64(y*lo))
}

// log2NearOne is log2Wide for x within 2⁻²⁰ of 1.
func log2NearOne(x float64) (hi, lo float64) {
	const log2eHi, log2eLo = 1.44269502162933349609e+00, 1.92596299112661746887e-08
	t := x - 1
	w := float64(float64(t*t) * poly3(-t, 0.5, 1.0/3, 0.25)) // t − ln x
	u := float64(log2eHi * t)
	v := float64(t*log2eLo) - float64(w*math.Log2E)
	// What u lost to rounding. Without it, as in fdlibm, the power can be hundreds of ulps out.
	v += (float64(log2eHi*head(t)) - u) + float64(log2eHi*(t-head(t)))
	hi = head(u + v)
	return hi, v - (hi - u)
}

// log2Wide returns log₂ x as hi + lo, with hi a head. The extra bits are needed
// because the power multiplies any error.
func log2Wide(x float64) (hi, lo float64) {
	// x = 2ᵉ·m, with m near c, which is 1 or 1½.
	e, fraction := decompose(x)
	m := math.Float64frombits(1023<<52 | fraction)
	c, logcHi, logcLo := 1.0, 0.0, 0.0
	switch top := fraction >> 32; {
	case top >= 0xbb67a: // √3
		e, m = e+1, float64(m*0.5)
	case top > 0x3988e: // √1½
		c, logcHi, logcLo = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08
	}
	ratioHi, ratioLo := log2Ratio(m, c)
	ratioLo += logcLo
	k := float64(e)
	hi = head(ratioHi + ratioLo + logcHi + k)
	return hi, ratioLo - (hi - k - logcHi - ratioHi)
}

// log2Ratio returns log₂(m/c) as hi + lo. With s = (m − c)/(m + c), that is
// s·(3 + s² + ⅗·s⁴ + …) times the factor 2/(3·ln 2).
func log2Ratio(m, c float64) (hi, lo float64) {
	const (
		factor             = 9.61796693925975554329e-01
		factorHi, factorLo = 9.61796700954437255859e-01, -7.02846165095275826516e-09
	)
	diff, inverse := m-c, float64(1/(m+c))
	s := float64(diff * inverse)
	sHi := head(s)
	sumHi := fromHigh((high(m)>>1 | 0x20000000) + 0x80000) // about m + 1
	if c != 1 {
		sumHi = fromHigh(high(sumHi) + 0x40000)
	}
	sumLo := m - (sumHi - c)
	sLo := float64(inverse * (diff - float64(sHi*sumHi) - float64(sHi*sumLo)))

	z := float64(s * s)
	rest := float64(float64(z*z) * poly6(z, 5.99999999999994648725e-01, 4.28571428578550184252e-01,
		3.33333329818377432918e-01, 2.72728123808534006489e-01,
		2.30660745775561754067e-01, 2.06975017800338417784e-01))
	rest += float64(sLo * (sHi + s))
	zHi := float64(sHi * sHi)
	seriesHi := head(3 + zHi + rest)
	seriesLo := rest - (seriesHi - 3 - zHi)

	u := float64(sHi * seriesHi)
	v := float64(sLo*seriesHi) + float64(seriesLo*s)
	pHi := head(u + v)
	pLo := v - (pHi - u)
	return float64(factorHi * pHi), float64(factorLo*pHi) + float64(pLo*factor)
}

// exp2Wide returns 2 to the power hi + lo.
func exp2Wide(hi, lo float64) float64 {
	const (
		ln2Head, ln2Tail = 6.93147182464599609375e-01, -1.90465429995776804525e-09
		margin           = 8.0085662595372944372e-17 // 1024 − log₂ of the first value to overflow
	)
	sum := hi + lo
	switch {
	case sum > 1024 || sum == 1024 && lo+margin > sum-hi:
		return math.Inf(1)
	case sum < -1075 || sum == -1075 && lo <= sum-hi:
		return 0
	}
	n := 0
	if high(sum) > 0x3fe00000 { // ½
		n = int(head(sum) + math.Copysign(0.5, sum)) //dmath:allow sum is in −1075…1024
		hi -= float64(n)
	}
	// What is left, times ln 2, is r + rLo.
	t := head(hi + lo)
	u := float64(t * ln2Head)
	v := float64((lo-(t-hi))*math.Ln2) + float64(t*ln2Tail)
	r := u + v
	rLo := v - (r - u)

	z := float64(r * r)
	c := r - float64(z*expSeries(z))
	w := float64(float64(r*c)/(c-2)) - (rLo + float64(r*rLo))
	return scale(1-(w-r), n)
}

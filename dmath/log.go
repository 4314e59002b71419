package dmath

import "math"

// Log returns the natural logarithm of x: −∞ for 0, and NaN below it.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return logOutOfRange(x)
	}
	e, fraction := decompose(x)
	k, f := centre(e, fraction)
	hi, lo := float64(k*ln2Hi), float64(k*ln2Lo)
	top := uint32(fraction >> 32)
	if (top+2)&0xfffff < 3 { // |f| < 2⁻²⁰
		r := float64(float64(f*f) * (0.5 - float64(f*(1.0/3))))
		return hi - ((r - lo) - f)
	}
	s := float64(f / (2 + f))
	r := logSeries(s)
	if top >= 0x6147a && top <= 0x6b851 { // around √2, where |f| is largest
		half := float64(float64(0.5*f) * f)
		return hi - ((half - (float64(s*(half+r)) + lo)) - f)
	}
	return hi - ((float64(s*(f-r)) - lo) - f)
}

// Log2 returns the base 2 logarithm of x: −∞ for 0, and NaN below it. It is
// exact for powers of two.
func Log2(x float64) float64 {
	const log2eHi, log2eLo = 1.44269504072144627571e+00, 1.67517131648865118353e-10
	if !(x > 0 && x <= math.MaxFloat64) {
		return logOutOfRange(x)
	}
	k, f := centre(decompose(x))
	s := float64(f / (2 + f))
	half := float64(float64(0.5*f) * f)
	// ln(1 + f) = hi + lo
	hi := head(f - half)
	lo := (f - hi) - half + float64(s*(half+logSeries(s)))

	major := float64(hi * log2eHi)
	minor := float64((lo+hi)*log2eLo) + float64(lo*log2eHi)
	sum := k + major
	return minor + ((k - sum) + major) + sum
}

// Log10 returns the base 10 logarithm of x: −∞ for 0, and NaN below it.
func Log10(x float64) float64 {
	const log2Hi, log2Lo = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	if !(x > 0 && x <= math.MaxFloat64) {
		return logOutOfRange(x)
	}
	e, fraction := decompose(x)
	m := math.Float64frombits(1023<<52 | fraction)
	if e < 0 { // give both terms one sign, so that they do not cancel
		e, m = e+1, float64(m*0.5)
	}
	k := float64(e)
	return float64(k*log2Lo) + float64(math.Log10E*Log(m)) + float64(k*log2Hi)
}

// logOutOfRange is any logarithm of an x that is not positive and finite.
func logOutOfRange(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return nan()
}

// decompose writes a positive, finite x as 2ᵉ·(1 + fraction/2⁵²).
func decompose(x float64) (e int, fraction uint64) {
	if x < 0x1p-1022 {
		e, x = -54, float64(x*0x1p54)
	}
	bits := math.Float64bits(x)
	return e + int(bits>>52) - 1023, bits & (1<<52 - 1)
}

// centre rewrites a decomposed number as 2ᵏ·(1 + f), with 1 + f in √½…√2.
func centre(e int, fraction uint64) (k, f float64) {
	carry := (fraction + 0x95f64<<32) >> 52 // 1 from √2 up
	return float64(e + int(carry)), math.Float64frombits((1023-carry)<<52|fraction) - 1
}

// With s = f/(2 + f), ln(1 + f) ≈ 2·s + s·logSeries(s).
func logSeries(s float64) float64 {
	z := float64(s * s)
	w := float64(z * z)
	return float64(z*(6.666666666666735130e-01+float64(w*(2.857142874366239149e-01+
		float64(w*(1.818357216161805012e-01+float64(w*1.479819860511658591e-01))))))) +
		float64(w*poly3(w, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01))
}

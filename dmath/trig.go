package dmath

import "math"

// highQuarterPi is the high word of π/4. Angles up to it need no reduction.
const highQuarterPi = 0x3fe921fb

// Sin returns the sine of x, or NaN if x is not finite.
func Sin(x float64) float64 {
	switch h := high(x); {
	case h < 0x3e400000: // 2⁻²⁷
		return x
	case h <= highQuarterPi:
		z := float64(x * x)
		return x + float64(float64(z*x)*(sin3+float64(z*sinSeries(z))))
	case !IsFinite(x):
		return nan()
	}
	n, hi, lo := reduce(math.Abs(x))
	if x < 0 {
		n += 2
	}
	return sinQuadrant(n, hi, lo)
}

// Cos returns the cosine of x, or NaN if x is not finite.
func Cos(x float64) float64 {
	switch {
	case high(x) <= highQuarterPi:
		return cosReduced(x, 0)
	case !IsFinite(x):
		return nan()
	}
	n, hi, lo := reduce(math.Abs(x))
	return sinQuadrant(n+1, hi, lo)
}

// Tan returns the tangent of x, or NaN if x is not finite.
func Tan(x float64) float64 {
	switch {
	case high(x) <= highQuarterPi:
		return tanReduced(x, 0, false)
	case !IsFinite(x):
		return nan()
	}
	n, hi, lo := reduce(math.Abs(x))
	if x < 0 {
		hi, lo = -hi, -lo
	}
	return tanReduced(hi, lo, n&1 == 1)
}

// sinQuadrant returns sin(n·π/2 + x + lo) for |x| ≤ π/4.
func sinQuadrant(n int, x, lo float64) float64 {
	var y float64
	switch {
	case n&1 == 1:
		y = cosReduced(x, lo)
	case high(x) < 0x3e400000: // 2⁻²⁷
		y = x
	default:
		z := float64(x * x)
		cube := float64(z * x)
		rest := float64(z*(float64(0.5*lo)-float64(cube*sinSeries(z)))) - lo
		y = x - (rest - float64(cube*sin3))
	}
	// Negate in quadrants 2 and 3, without a branch to mispredict.
	return math.Float64frombits(math.Float64bits(y) ^ uint64(n&2)<<62)
}

// With z = x², sin x ≈ x + sin3·x³ + sinSeries(z)·x⁵.
const sin3 = -1.66666666666666324348e-01

func sinSeries(z float64) float64 {
	return poly5(z, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
		2.75573137070700676789e-06, -2.50507602534068634195e-08, 1.58969099521155010221e-10)
}

// cosReduced returns cos(x + lo) for |x| ≤ π/4.
func cosReduced(x, lo float64) float64 {
	// Taking about x/4 from both terms of 1 − x²/2 makes the rounding smaller.
	var shift float64
	switch h := high(x); {
	case h < 0x3e400000: // 2⁻²⁷
		return 1
	case h > 0x3fe90000: // 0.78125
		shift = 0.28125
	case h >= 0x3fd33333: // 0.3
		shift = fromHigh(h - 2<<20)
	}
	z := float64(x * x)
	r := float64(z * poly6(z, 4.16666666666666019037e-02, -1.38888888888741095749e-03,
		2.48015872894767294178e-05, -2.75573143513906633035e-07,
		2.08757232129817482790e-09, -1.13596475577881948265e-11))
	return (1 - shift) - ((float64(0.5*z) - shift) - (float64(z*r) - float64(x*lo)))
}

// tanReduced returns tan(x + lo) for |x| ≤ π/4, or with odd set the tangent a
// quarter turn on, −1/tan(x + lo).
func tanReduced(x, lo float64, odd bool) float64 {
	switch h := high(x); {
	case h < 0x3e300000: // 2⁻²⁸
		if odd {
			return negativeInverse(x, lo)
		}
		return x
	case h >= 0x3fe59428: // 0.6744
		return tanNearQuarterPi(x, lo, odd)
	}
	r := tanExcess(x, lo)
	if odd {
		return negativeInverse(x, r)
	}
	return x + r
}

// tanNearQuarterPi is tanReduced where the series converges too slowly. It uses
// tan(π/4 − d) = (1 − tan d) / (1 + tan d).
func tanNearQuarterPi(x, lo float64, odd bool) float64 {
	sign, one := 1.0, 1.0
	if x < 0 {
		sign, x, lo = -1, -x, -lo
	}
	if odd {
		one = -1
	}
	d := (Pi/4 - x) + (piLo/4 - lo)
	r := tanExcess(d, 0)
	t := d + r
	return float64(sign * (one - float64(2*(d-(float64(float64(t*t)/(t+one))-r)))))
}

// tanExcess returns tan(x + lo) − x for |x| < 0.6744.
func tanExcess(x, lo float64) float64 {
	z := float64(x * x)
	w := float64(z * z)
	even := poly6(w, 1.33333333333201242699e-01, 2.18694882948595424599e-02,
		3.59207910759131235356e-03, 5.88041240820264096874e-04,
		7.81794442939557092300e-05, -1.85586374855275456654e-05)
	odd := float64(z * poly6(w, 5.39682539762260521377e-02, 8.86323982359930005737e-03,
		1.45620945432529025516e-03, 2.46463134818469906812e-04,
		7.14072491382608190305e-05, 2.59073051863633712884e-05))
	cube := float64(z * x)
	return lo + float64(z*(float64(cube*(even+odd))+lo)) + float64(3.33333333333334091986e-01*cube)
}

// negativeInverse returns −1/(x + lo), making up for the rounding of the sum.
func negativeInverse(x, lo float64) float64 {
	sumHi := head(x + lo)
	sumLo := lo - (sumHi - x)
	q := float64(-1 / (x + lo))
	qHi := head(q)
	return qHi + float64(q*(1+float64(qHi*sumHi)+float64(qHi*sumLo)))
}

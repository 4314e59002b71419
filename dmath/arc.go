package dmath

import "math"

// piLo is π − Pi.
const piLo float64 = 1.2246467991473531772e-16

// Asin returns the angle in −π/2…π/2 whose sine is x, or NaN if |x| > 1.
func Asin(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < 0x1p-27:
		return x
	case a < 0.5:
		return x + float64(x*asinExcess(float64(x*x)))
	case a == 1:
		return math.Copysign(Pi/2, x)
	case a > 1 || math.IsNaN(x):
		return nan()
	}
	// asin a = π/2 − 2·asin √((1 − a)/2)
	z := float64((1 - a) * 0.5)
	s, r := math.Sqrt(z), asinExcess(z)
	if high(a) >= 0x3fef3333 { // 0.975
		return math.Copysign(Pi/2-(float64(2*(s+float64(s*r)))-piLo/2), x)
	}
	sHi, sLo := splitRoot(z, s)
	p := float64(float64(2*s)*r) - (piLo/2 - float64(2*sLo))
	q := Pi/4 - float64(2*sHi)
	return math.Copysign(Pi/4-(p-q), x)
}

// Acos returns the angle in 0…π whose cosine is x, or NaN if |x| > 1.
func Acos(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < 0.5:
		return Pi/2 - (x - (piLo/2 - float64(x*asinExcess(float64(x*x)))))
	case x == 1:
		return 0
	case a > 1 || math.IsNaN(x):
		return nan()
	}
	// acos a = 2·asin √((1 − a)/2)
	z := float64((1 - a) * 0.5)
	s, r := math.Sqrt(z), asinExcess(z)
	if x < 0 {
		return Pi - float64(2*(s+(float64(r*s)-piLo/2)))
	}
	sHi, sLo := splitRoot(z, s)
	return float64(2 * (sHi + (float64(r*s) + sLo)))
}

// asinExcess returns asin(x)/x − 1 for z = x² ≤ ¼.
func asinExcess(z float64) float64 {
	p := float64(z * poly6(z, 1.66666666666666657415e-01, -3.25565818622400915405e-01,
		2.01212532134862925881e-01, -4.00555345006794114027e-02,
		7.91534994289814532176e-04, 3.47933107596021167570e-05))
	q := poly5(z, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
		-6.88283971605453293030e-01, 7.70381505559019352791e-02)
	return float64(p / q)
}

// splitRoot returns √z as hi + lo, given the rounded root.
func splitRoot(z, root float64) (hi, lo float64) {
	hi = head(root)
	return hi, float64((z - float64(hi*hi)) / (root + hi))
}

// Atan returns the angle in −π/2…π/2 whose tangent is x.
func Atan(x float64) float64 {
	// atan a = atan c + atan t, with t = (a − c)/(1 + a·c) and atan c = hi + lo,
	// for c the nearest of ½, 1, 1½ and ∞.
	var t, hi, lo float64
	switch a := math.Abs(x); {
	case a < 0x1p-27:
		return x
	case a < 7.0/16:
		return x - atanShortfall(x)
	case a < 11.0/16:
		t = float64((float64(2*a) - 1) / (2 + a))
		hi, lo = 4.63647609000806093515e-01, 2.26987774529616870924e-17
	case a < 19.0/16:
		t = float64((a - 1) / (a + 1))
		hi, lo = Pi/4, piLo/4
	case a < 39.0/16:
		t = float64((a - 1.5) / (1 + float64(1.5*a)))
		hi, lo = 9.82793723247329054082e-01, 1.39033110312309984516e-17
	case a < 0x1p66:
		t = float64(-1 / a)
		hi, lo = Pi/2, piLo/2
	case math.IsNaN(x):
		return nan()
	default:
		return math.Copysign(Pi/2, x)
	}
	return math.Copysign(hi-((atanShortfall(t)-lo)-t), x)
}

// atanShortfall returns x − atan x for |x| < 7/16.
func atanShortfall(x float64) float64 {
	z := float64(x * x)
	w := float64(z * z)
	odd := float64(z * poly6(w, 3.33333333333329318027e-01, 1.42857142725034663711e-01,
		9.09088713343650656196e-02, 6.66107313738753120669e-02,
		4.97687799461593236017e-02, 1.62858201153657823623e-02))
	even := float64(w * poly5(w, -1.99999999998764832476e-01, -1.11111104054623557880e-01,
		-7.69187620504482999495e-02, -5.83357013379057348645e-02, -3.65315727442169155270e-02))
	return float64(x * (odd + even))
}

// Atan2 returns the angle in −π…π from the +x axis to the point (x, y). Zeros
// and infinities are treated as in JavaScript and C.
func Atan2(y, x float64) float64 {
	var angle float64 // of the point (|x|, |y|)
	switch gap := (int32(high(y)) - int32(high(x))) >> 20; {
	case math.IsNaN(x) || math.IsNaN(y):
		return nan()
	case x == 1:
		return Atan(y)
	case math.IsInf(x, 0) && math.IsInf(y, 0):
		angle = Pi / 4
	case y == 0 || math.IsInf(x, 0):
		angle = 0
	case x == 0 || math.IsInf(y, 0) || gap > 60:
		return math.Copysign(Pi/2, y)
	default:
		angle = Atan(math.Abs(float64(y / x)))
	}
	if math.Signbit(x) {
		angle = Pi - (angle - piLo)
	}
	return math.Copysign(angle, y)
}

package dmath

import "math"

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return nan()
	case a < 0x1p-28:
		return x
	case a >= 22:
		return math.Copysign(halfExp(a), x)
	}
	t, half := Expm1(a), math.Copysign(0.5, x)
	if a < 1 {
		return float64(half * (float64(2*t) - float64(float64(t*t)/(t+1))))
	}
	return float64(half * (t + float64(t/(t+1))))
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return nan()
	case high(x) <= 0x3fd62e42: // ½·ln 2
		t := Expm1(a)
		w := 1 + t
		return 1 + float64(float64(t*t)/(w+w))
	case a < 22:
		t := Exp(a)
		return float64(0.5*t) + float64(0.5/t)
	}
	return halfExp(a)
}

// halfExp returns eˣ/2, in two factors where eˣ itself may overflow.
func halfExp(x float64) float64 {
	if high(x) >= 0x40862e42 {
		root := Exp(float64(0.5 * x))
		return float64(float64(0.5*root) * root)
	}
	return float64(0.5 * Exp(x))
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	switch a := math.Abs(x); {
	case math.IsNaN(x):
		return nan()
	case a < 0x1p-28:
		return x
	case a < 1:
		t := Expm1(float64(-2 * a))
		return math.Copysign(float64(t/(t+2)), x)
	case a < 22:
		return math.Copysign(1-float64(2/(Expm1(float64(2*a))+2)), x)
	}
	return math.Copysign(1, x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	a, square := math.Abs(x), float64(x*x)
	switch h := high(x); {
	case math.IsNaN(x):
		return nan()
	case a < 0x1p-28:
		return x
	case h > 0x41b00000: // 2²⁸
		return math.Copysign(Log(a)+math.Ln2, x)
	case h > 0x40000000: // 2
		return math.Copysign(Log(float64(2*a)+float64(1/(math.Sqrt(square+1)+a))), x)
	}
	return math.Copysign(Log1p(a+float64(square/(1+math.Sqrt(1+square)))), x)
}

// Acosh returns the inverse hyperbolic cosine of x, or NaN below 1.
func Acosh(x float64) float64 {
	switch {
	case !(x >= 1):
		return nan()
	case x >= 0x1p28:
		return Log(x) + math.Ln2
	case high(x) > 0x40000000: // 2
		return Log(float64(2*x) - float64(1/(x+math.Sqrt(float64(x*x)-1))))
	}
	t := x - 1
	return Log1p(t + math.Sqrt(float64(2*t)+float64(t*t)))
}

// Atanh returns the inverse hyperbolic tangent of x: ±∞ for ±1, and NaN beyond.
func Atanh(x float64) float64 {
	a := math.Abs(x)
	var t float64 // (1 + a)/(1 − a) − 1
	switch {
	case !(a <= 1):
		return nan()
	case a < 0x1p-28:
		return x
	case a < 0.5:
		t = a + a + float64(float64((a+a)*a)/(1-a))
	default:
		t = float64((a + a) / (1 - a))
	}
	return math.Copysign(float64(0.5*Log1p(t)), x)
}

package dmath

import "math"

// The algorithms choose their path by a float's high word: the exponent and the
// first 20 bits of the fraction. Thresholds are given in that form because
// moving one, however slightly, changes results.

// high returns the high word of |x|.
func high(x float64) uint32 { return uint32(math.Float64bits(x)>>32) & 0x7fffffff }

// fromHigh returns the float with high word h and nothing below it.
func fromHigh(h uint32) float64 { return math.Float64frombits(uint64(h) << 32) }

// head keeps the first 21 bits of x, so that the product of two heads is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ 0xffffffff) }

// exponent returns ⌊log₂|x|⌋ for a normal x.
func exponent(x float64) int { return int(high(x)>>20) - 1023 }

// pow2 returns 2ⁿ for n in −1022…1023.
func pow2(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// scale returns x·2ⁿ, rounded once, for x in ½…2 and n in −2000…2000.
func scale(x float64, n int) float64 {
	switch {
	case n < -1021:
		return float64(float64(x*pow2(n+1000)) * 0x1p-1000)
	case n > 1023:
		return float64(float64(x*pow2(n-1000)) * 0x1p1000)
	}
	return float64(x * pow2(n))
}

// The poly functions evaluate a + x·(b + x·(c + …)). They take coefficients
// one by one so that a call compiles to straight-line code.

func poly3(x, a, b, c float64) float64 { return a + float64(x*(b+float64(x*c))) }

func poly5(x, a, b, c, d, e float64) float64 { return poly3(x, a, b, poly3(x, c, d, e)) }

func poly6(x, a, b, c, d, e, f float64) float64 {
	return a + float64(x*(b+float64(x*(c+float64(x*poly3(x, d, e, f))))))
}

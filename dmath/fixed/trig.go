package fixed

import "math/bits"

const (
	fineOne = 1 << 61
	finePi  = 0x6487ed5110b4611a
	quarter = 1 << 62 // of a turn, which is 2⁶⁴
)

// Sin returns the sine of an angle in radians, of any size.
func Sin[T Number](angle T) T { return fromFine[T](sine(turns(widen(angle)))) }

// Cos returns the cosine of an angle in radians, of any size.
func Cos[T Number](angle T) T { return fromFine[T](sine(turns(widen(angle)) + quarter)) }

// Tan returns the tangent of an angle in radians. It saturates near the poles.
func Tan[T Number](angle T) T {
	t := turns(widen(angle))
	ratio := Q32(sine(t)).Div(Q32(sine(t + quarter)))
	if is16[T]() {
		return T(ratio.Q16())
	}
	return T(ratio)
}

// turns converts radians to a fraction of a turn. Whole turns overflow away.
func turns(angle Q32) uint64 {
	const perRadianHi, perRadianLo = 0x28be60db, 0x9391054a7f09d5f4 // 2⁹⁶/2π
	n := magnitude(angle)
	t, _ := bits.Mul64(n, perRadianLo)
	t += n * perRadianHi
	if angle < 0 {
		return -t
	}
	return t
}

// sine takes a fraction of a turn, and returns 61 bits of fraction.
func sine(t uint64) int64 {
	within := t % (2 * quarter)
	x, _ := bits.Mul64(min(within, 2*quarter-within), 2*finePi) // radians, up to π/2
	// Taylor's series to x¹⁹, as x·(1/1! − x²·(1/3! − x²·(…))).
	z, sum := mulFine(x, x), uint64(0)
	for _, term := range [...]uint64{
		fineOne / 121645100408832000, fineOne / 355687428096000, fineOne / 1307674368000, fineOne / 6227020800,
		fineOne / 39916800, fineOne / 362880, fineOne / 5040, fineOne / 120, fineOne / 6, fineOne,
	} {
		sum = term - mulFine(z, sum)
	}
	if t >= 2*quarter {
		return -int64(mulFine(x, sum))
	}
	return int64(mulFine(x, sum))
}

func mulFine(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi<<3 | lo>>61
}

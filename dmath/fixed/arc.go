package fixed

import "math/bits"

// Atan2 returns the angle from +X to the point (x, y), in −π…π. The origin gives 0.
func Atan2[T Number](y, x T) T { return fromFine[T](bearing(Q32(y), Q32(x))) }

// Atan returns the angle in −π/2…π/2 whose tangent is x.
func Atan[T Number](x T) T { return fromFine[T](bearing(widen(x), One32)) }

// Asin returns the angle in −π/2…π/2 whose sine is x, which it clamps to −1…1.
func Asin[T Number](x T) T { return fromFine[T](arcsine(widen(x))) }

// Acos returns the angle in 0…π whose cosine is x, which it clamps to −1…1.
func Acos[T Number](x T) T { return fromFine[T](finePi/2 - arcsine(widen(x))) }

func arcsine(x Q32) int64 {
	x = min(max(x, -One32), One32)
	// Both legs of the triangle get 16 bits more than x has.
	hi, lo := bits.Mul64(uint64(One32-x)<<16, uint64(One32+x)<<16)
	return bearing(x<<16, Q32(wide{hi, lo}.root()))
}

// bearing is Atan2 with 61 bits of fraction.
func bearing(y, x Q32) int64 {
	rise, run := magnitude(y), magnitude(x)
	var angle int64
	switch {
	case rise > run:
		angle = finePi/2 - octant(run, rise)
	case rise > 0:
		angle = octant(rise, run)
	}
	if x < 0 {
		angle = finePi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// octant returns atan(rise/run) for rise ≤ run.
func octant(rise, run uint64) int64 {
	t := divFine(rise, run)
	if t > fineOne*2/5 { // measure from the diagonal, to keep the series short
		return finePi/4 - atanSeries(divFine(fineOne-t, fineOne+t))
	}
	return atanSeries(t)
}

// atanSeries sums t − t³/3 + t⁵/5 − …, to within 2⁻⁴⁴ for t up to 3/7.
func atanSeries(t uint64) int64 {
	z, sum := mulFine(t, t), uint64(0)
	for _, term := range [...]uint64{
		fineOne / 31, fineOne / 29, fineOne / 27, fineOne / 25, fineOne / 23, fineOne / 21, fineOne / 19, fineOne / 17,
		fineOne / 15, fineOne / 13, fineOne / 11, fineOne / 9, fineOne / 7, fineOne / 5, fineOne / 3, fineOne,
	} {
		sum = term - mulFine(z, sum)
	}
	return int64(mulFine(t, sum))
}

func divFine(a, b uint64) uint64 {
	q, _ := bits.Div64(a>>3, a<<61, b)
	return q
}

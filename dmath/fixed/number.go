package fixed

import "unsafe"

// A Number is either of the fixed-point types.
type Number interface{ Q16 | Q32 }

// is16 is settled at compile time, where a method call on T would go through a table.
func is16[T Number]() bool { return unsafe.Sizeof(T(0)) == 4 }

func mul[T Number](a, b T) T {
	if is16[T]() {
		return T(Q16(a).Mul(Q16(b)))
	}
	return T(Q32(a).Mul(Q32(b)))
}

func widen[T Number](a T) Q32 {
	if is16[T]() {
		return Q16(a).Q32()
	}
	return Q32(a)
}

// magnitude returns the size of a in steps. Unlike Abs it holds that of the minimum.
func magnitude[T Number](a T) uint64 {
	if a < 0 {
		return -uint64(a)
	}
	return uint64(a)
}

// fromFine rounds a number with 61 bits of fraction, the form that angles and
// sines are worked out in.
func fromFine[T Number](n int64) T {
	if is16[T]() {
		return T((n>>44 + 1) >> 1)
	}
	return T((n>>28 + 1) >> 1)
}

package fixed

import (
	"math/bits"

	"github.com/molen-sim/molen/dmath"
)

// wide is an unsigned integer of 128 bits.
type wide struct{ hi, lo uint64 }

func square(n uint64) wide {
	hi, lo := bits.Mul64(n, n)
	return wide{hi, lo}
}

func (a wide) plus(b wide) wide {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return wide{a.hi + b.hi + carry, lo}
}

func (a wide) less(b wide) bool { return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo }

// root returns the integer nearest √a, for a up to 3·2¹²⁶. A float gives the
// first guess and integers correct it, so no rounding mode can alter the result.
func (a wide) root() uint64 {
	r := dmath.Uint64(dmath.Sqrt(float64(float64(a.hi)*0x1p64) + float64(a.lo)))
	if r >= 1<<52 { // more bits than the guess has
		q, _ := bits.Div64(a.hi, a.lo, r)
		r = r/2 + q/2
	}
	for a.less(square(r)) {
		r--
	}
	for square(r).plus(wide{lo: r}).less(a) { // (r + ½)² < a
		r++
	}
	return r
}

package dmath_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

// exactPow works to 256 bits, with one factor x^(2^i) for each set bit of y.
func exactPow(x, y float64) *big.Float {
	wide := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(256) }
	result := wide(1)
	whole, fraction := math.Modf(math.Abs(y))
	for n, square := dmath.Int64(whole), wide(x); n > 0; n >>= 1 {
		if n&1 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	for root := wide(x); fraction > 0; {
		root.Sqrt(root)
		if fraction += fraction; fraction >= 1 {
			result.Mul(result, root)
			fraction--
		}
	}
	if y < 0 {
		result.Quo(wide(1), result)
	}
	return result
}

// Node cannot vouch for Pow. Its results are checked against exact arithmetic
// instead, and their digest is pinned so that every platform must round alike.
func TestPowIsWithinOneULP(t *testing.T) {
	s := newSource()
	for _, c := range []struct {
		name, digest string
		draw         func() (x, y float64)
	}{
		{"ordinary", "1e02fdc1d7574d88", func() (x, y float64) { return math.Abs(s.binades(-8, 8)), s.binades(-4, 6) }},
		{"any base", "4dfb50118a65ac55", func() (x, y float64) { return math.Abs(s.binades(-1023, 1024)), s.binades(-4, 1) }},
		{"negative base", "5a47e84a15a2e127", func() (x, y float64) { return -math.Abs(s.binades(-2, 3)), math.Trunc(s.binades(0, 10)) }},
		{"base near one", "5276b7ef660bad7d", func() (x, y float64) { return 1 + s.binades(-52, -30), s.binades(20, 38) }},
		{"edge of range", "8794b43765d55aa1", func() (x, y float64) { return 2, s.signed(1050 + s.binades(0, 5)) }},
		{"huge power", "49bd9666da6785af", func() (x, y float64) { return 1 + s.binades(-25, -21), s.binades(31, 32) }},
	} {
		results := make([]float64, 500)
		for i := range results {
			x, y := c.draw()
			got, exact := dmath.Pow(x, y), exactPow(x, y)
			want, side := exact.Float64()
			other := math.Nextafter(want, math.Inf(-int(side)))
			if got != want && (side == big.Exact || got != other) {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
			results[i] = got
		}
		if got := digest(results); got != c.digest {
			t.Errorf("%s: digest %s, want %s", c.name, got, c.digest)
		}
	}
}

func TestPowKeepsExactPowersExact(t *testing.T) {
	for base := 2.0; base <= 100; base++ {
		for n, want := 0.0, 1.0; want < 0x1p53; n, want = n+1, float64(want*base) {
			if got := dmath.Pow(base, n); got != want {
				t.Errorf("Pow(%v, %v) = %v, want %v", base, n, got, want)
			}
		}
	}
	for n := -1080; n <= 1030; n++ {
		if got, want := dmath.Pow(2, float64(n)), math.Ldexp(1, n); got != want {
			t.Errorf("Pow(2, %d) = %v, want %v", n, got, want)
		}
	}
}

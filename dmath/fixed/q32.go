package fixed

import (
	"math"
	"math/big"
	"math/bits"
	"strings"

	"github.com/molen-sim/molen/dmath"
)

// Q32 counts in steps of 2⁻³², from −2³¹ to just under 2³¹.
type Q32 int64

// Constants of Q32.
const (
	One32 Q32 = 1 << 32
	Pi32  Q32 = 13493037705
	Min32 Q32 = math.MinInt64
	Max32 Q32 = math.MaxInt64
)

// ToQ32 returns the Q32 nearest x. NaN gives 0.
func ToQ32(x float64) Q32 { return Q32(dmath.Int64(dmath.Round(float64(x * 0x1p32)))) }

// Float returns the float64 nearest a, which is a itself below 2²¹.
func (a Q32) Float() float64 {
	// Both halves convert exactly, so only the sum rounds.
	return float64(int32(a>>32)) + float64(float64(uint32(a))*0x1p-32)
}

// Q16 returns the Q16 nearest a.
func (a Q32) Q16() Q16 { return saturate16((int64(a)>>15 + 1) >> 1) }

// Int returns the largest integer that is not above a.
func (a Q32) Int() int { return int(a >> 32) }

// String returns a in decimal, exactly.
func (a Q32) String() string {
	digits := big.NewRat(int64(a), int64(One32)).FloatString(32)
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

// Abs returns the magnitude of a. That of Min32 saturates.
func (a Q32) Abs() Q32 { return max(a, -max(a, -Max32)) }

// Mul returns a·b.
func (a Q32) Mul(b Q32) Q32 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	hi -= uint64(a>>63&b + b>>63&a) // from the unsigned product to the signed one
	return Q32(hi<<32 + (lo>>31+1)>>1)
}

// Div returns a/b.
func (a Q32) Div(b Q32) Q32 {
	if a == 0 {
		return 0
	}
	n, d, negative := magnitude(a), magnitude(b), a^b < 0
	q := uint64(1 << 63)
	if n>>31 < d {
		var rest uint64
		q, rest = bits.Div64(n>>32, n<<32, d)
		if rest > d-rest || rest == d-rest && !negative {
			q++
		}
	}
	if negative {
		return Q32(-q)
	}
	return Q32(min(q, math.MaxInt64))
}

// Sqrt returns √a.
func (a Q32) Sqrt() Q32 {
	n := uint64(max(a, 0))
	return Q32(wide{n >> 32, n << 32}.root())
}

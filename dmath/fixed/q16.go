package fixed

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// Q16 counts in steps of 2⁻¹⁶, from −32,768 to just under 32,768.
type Q16 int32

// Constants of Q16.
const (
	One16 Q16 = 1 << 16
	Pi16  Q16 = 205887
	Min16 Q16 = math.MinInt32
	Max16 Q16 = math.MaxInt32
)

// ToQ16 returns the Q16 nearest x. NaN gives 0.
func ToQ16(x float64) Q16 { return saturate16(dmath.Int64(dmath.Round(float64(x * 0x1p16)))) }

func saturate16(n int64) Q16 { return Q16(min(max(n, math.MinInt32), math.MaxInt32)) }

// Float returns a, exactly.
func (a Q16) Float() float64 { return float64(float64(a) * 0x1p-16) }

// Q32 returns a, exactly.
func (a Q16) Q32() Q32 { return Q32(a) << 16 }

// Int returns the largest integer that is not above a.
func (a Q16) Int() int { return int(a >> 16) }

// String returns a in decimal, exactly.
func (a Q16) String() string { return a.Q32().String() }

// Abs returns the magnitude of a. That of Min16 saturates.
func (a Q16) Abs() Q16 { return max(a, -max(a, -Max16)) }

// Mul returns a·b.
func (a Q16) Mul(b Q16) Q16 { return Q16((a.MulWide(b) + 1<<15) >> 16) }

// MulWide returns a·b exactly. It cannot overflow, so it suits squared distances.
func (a Q16) MulWide(b Q16) Q32 { return Q32(a) * Q32(b) }

// Div returns a/b.
func (a Q16) Div(b Q16) Q16 {
	n, d := int64(a)<<17, int64(b)
	if d == 0 {
		return saturate16(n << 14)
	}
	if d < 0 {
		n, d = -n, -d
	}
	halves := n / d
	if n%d < 0 {
		halves--
	}
	return saturate16((halves + 1) >> 1)
}

// Sqrt returns √a.
func (a Q16) Sqrt() Q16 { return Q16(wide{lo: uint64(max(a, 0)) << 16}.root()) }

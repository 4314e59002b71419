package dmath

import "math"

// Uint32 drops the fraction of x and reduces it modulo 2³², like JavaScript's
// x >>> 0. NaN and the infinities give 0.
func Uint32(x float64) uint32 {
	switch {
	case math.Abs(x) < 0x1p63:
		return uint32(int64(x)) //dmath:allow the case bounds x
	case math.Abs(x) < 0x1p84:
		return uint32(int64(math.Mod(x, 0x1p32))) //dmath:allow x is finite, so the remainder is below 2³²
	}
	return 0 // every larger float is a multiple of 2³²
}

// Int32 reads the bits of [Uint32] as signed, like JavaScript's x | 0.
func Int32(x float64) int32 { return int32(Uint32(x)) }

// Int64 drops the fraction of x. Values out of range give the nearest int64,
// and NaN gives 0.
func Int64(x float64) int64 {
	switch {
	case math.Abs(x) < 0x1p63:
		return int64(x) //dmath:allow the case bounds x
	case x > 0:
		return math.MaxInt64
	case x < 0:
		return math.MinInt64
	}
	return 0
}

// Uint64 drops the fraction of x. Values out of range give the nearest uint64,
// and NaN gives 0.
func Uint64(x float64) uint64 {
	switch {
	case x >= 0x1p64:
		return math.MaxUint64
	case x >= 0x1p63:
		return 1<<63 + uint64(Int64(x-0x1p63))
	}
	return uint64(max(Int64(x), 0))
}

// ClampInt drops the fraction of x and clamps it to lo…hi. NaN gives lo.
func ClampInt(x float64, lo, hi int) int {
	n := Int64(x)
	switch {
	case math.IsNaN(x) || n < int64(lo):
		return lo
	case n > int64(hi):
		return hi
	}
	return int(n)
}

package dmath_test

import (
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

func TestScalars(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"Abs", dmath.Abs(-2), 2},
		{"Ceil", dmath.Ceil(-0.5), math.Copysign(0, -1)},
		{"Floor", dmath.Floor(-0.5), -1},
		{"Trunc", dmath.Trunc(-1.5), -1},
		{"Hypot", dmath.Hypot(2, 3, 6), 7},
		{"Hypot overflows", dmath.Hypot(1e200, 0, 0), math.Inf(1)},
		{"Clamp above", dmath.Clamp(5, 0, 1), 1},
		{"Clamp tries lo first", dmath.Clamp(2, 3, 1), 3},
		{"Lerp extrapolates", dmath.Lerp(2, 4, 1.5), 5},
		{"Lerp is not fused", dmath.Lerp(-1, 9, 0.1), 0},
		{"Frac", dmath.Frac(-0.25), 0.75},
		{"Smoothstep", dmath.Smoothstep(0.25), 0.15625},
		{"Smoothstep clamps", dmath.Smoothstep(7), 1},
		{"WrapAngle", dmath.WrapAngle(7), 7 - dmath.Tau},
		{"WrapAngle of Pi", dmath.WrapAngle(dmath.Pi), dmath.Pi},
		{"WrapAngle of -Pi", dmath.WrapAngle(-dmath.Pi), dmath.Pi},
		{"Approach", dmath.Approach(5, 0, 2), 3},
		{"Approach arrives", dmath.Approach(5, 6, 2), 6},
	} {
		if math.Float64bits(c.got) != math.Float64bits(c.want) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestSaturatingConversions(t *testing.T) {
	for _, c := range []struct {
		x       float64
		whole   int64
		clamped int // to -3…7
	}{
		{2.9, 2, 2},
		{-2.9, -2, -2},
		{-4, -4, -3},
		{1 << 32, 1 << 32, 7},
		{1<<63 - 1024, 1<<63 - 1024, 7},
		{1 << 63, math.MaxInt64, 7},
		{math.Inf(-1), math.MinInt64, -3},
		{math.NaN(), 0, -3},
	} {
		if got := dmath.Int64(c.x); got != c.whole {
			t.Errorf("Int64(%v) = %d, want %d", c.x, got, c.whole)
		}
		if got := dmath.ClampInt(c.x, -3, 7); got != c.clamped {
			t.Errorf("ClampInt(%v, -3, 7) = %d, want %d", c.x, got, c.clamped)
		}
	}
}

package dmath_test

import (
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

func TestAnglesComeBackFromRotations(t *testing.T) {
	s := newSource()
	for i := range 2000 {
		pitch, yaw, roll := s.binades(-3, 2), s.binades(-3, 2), s.binades(-3, 2)
		if i%10 == 0 {
			pitch = s.signed(dmath.Pi / 2)
		}
		q := dmath.Euler(pitch, yaw, roll)
		check := func(name string, got, want float64) {
			if !(math.Abs(got-want) < 1e-9) {
				t.Fatalf("%s of Euler(%v, %v, %v): %v, want %v", name, pitch, yaw, roll, got, want)
			}
		}
		check("Euler", dmath.Euler(q.Euler()).AngleTo(q), 0)
		check("AxisAngle", dmath.AxisAngle(q.AxisAngle()).AngleTo(q), 0)
		check("AngleTo", q.AngleTo(q.Mul(dmath.Yaw(yaw))), math.Abs(dmath.WrapAngle(yaw)))
		goal := dmath.Yaw(roll)
		check("Approach", q.Approach(goal, 0.5).AngleTo(goal), max(q.AngleTo(goal)-0.5, 0))
	}
}

func TestWavesFollowTheSine(t *testing.T) {
	for i := -2000; i <= 2000; i++ {
		phase := float64(float64(i) / 1000)
		sin := dmath.Sin(float64(dmath.Tau * phase))
		if got, want := dmath.TriangleWave(phase), float64(dmath.Asin(sin)/(dmath.Pi/2)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("TriangleWave(%v) = %v, want %v", phase, got, want)
		}
		if got := dmath.SmoothWave(phase); math.Abs(got-sin) > 0.021 {
			t.Fatalf("SmoothWave(%v) = %v, and the sine is %v", phase, got, sin)
		}
	}
}

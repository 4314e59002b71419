package dmath_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

// BenchmarkAgainstMath times each function beside its namesake in package math.
func BenchmarkAgainstMath(b *testing.B) {
	for _, c := range []struct {
		name       string
		ours, math func(float64) float64
		lo, hi     float64
	}{
		{"Sin", dmath.Sin, math.Sin, -10, 10},
		{"SinHuge", dmath.Sin, math.Sin, 1e100, 1e101},
		{"Cos", dmath.Cos, math.Cos, -10, 10},
		{"Atan", dmath.Atan, math.Atan, -10, 10},
		{"Exp", dmath.Exp, math.Exp, -20, 20},
		{"Log", dmath.Log, math.Log, 0.001, 1000},
		{
			"Pow",
			func(x float64) float64 { return dmath.Pow(x, 1.7) },
			func(x float64) float64 { return math.Pow(x, 1.7) },
			0.001, 1000,
		},
	} {
		var inputs [1024]float64
		random := rand.New(rand.NewPCG(1, 2))
		for i := range inputs {
			inputs[i] = dmath.Lerp(c.lo, c.hi, random.Float64())
		}
		timed := func(f func(float64) float64) func(*testing.B) {
			return func(b *testing.B) {
				for i := uint(0); b.Loop(); i++ {
					f(inputs[i%uint(len(inputs))])
				}
			}
		}
		b.Run(c.name+"/dmath", timed(c.ours))
		b.Run(c.name+"/math", timed(c.math))
	}
}

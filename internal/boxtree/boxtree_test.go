package boxtree

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
)

func TestNearAgreesWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	within := func(n int) dmath.Vec2 { return dmath.Vec2{float64(r.IntN(n)), float64(r.IntN(n))} }
	for _, n := range []int{0, 1, 2, 7, 2000} {
		boxes := make([]Box, n)
		for i := range boxes {
			low := within(200)
			boxes[i] = Box{low, low.Add(within(4))}
		}
		tree := New(n, func(i int) Box { return boxes[i] })
		for range 200 {
			p, distance := within(200), float64(r.IntN(8))
			var want []int
			for i, b := range boxes {
				if p[0] >= b.Low[0]-distance && p[0] <= b.High[0]+distance && p[1] >= b.Low[1]-distance && p[1] <= b.High[1]+distance {
					want = append(want, i)
				}
			}
			if got, visited := tree.Near(p, distance); !slices.Equal(got, want) || visited > 100 {
				t.Fatalf("within %v of %v: found %v in %d nodes, want %v", distance, p, got, visited, want)
			}
		}
	}
}

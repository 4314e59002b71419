package planar

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// pushAll takes every circle out of what it touches, as a kinematics step does.
func pushAll(x *Index) {
	shapes := x.Edit(x.Len())
	for i := range shapes {
		s := &shapes[i]
		if s.Radius == 0 {
			continue
		}
		p := Probe{Radius: s.Radius, Layer: s.Layer, Mask: s.Mask, Skip: i}
		p.MoveTo(s.Centre[0], s.Centre[1])
		for j := x.Next(&p, None); j != None; j = x.Next(&p, j) {
			nx, ny, depth := shapes[j].Contact(p.Lo[0], p.Lo[1], p.Radius)
			p.MoveTo(p.Lo[0]+float64(nx*depth), p.Lo[1]+float64(ny*depth))
		}
	}
}

func TestWarmIndexDoesNotAllocate(t *testing.T) {
	for _, l := range layouts {
		var x Index
		fill(&x, rand.New(rand.NewPCG(1, 1)), 500, l.shape)
		if n := testing.AllocsPerRun(2, func() { pushAll(&x) }); n != 0 {
			t.Errorf("%s: %v allocations", l.name, n)
		}
	}
}

// The time per shape should grow little with the length of the list.
func BenchmarkLayouts(b *testing.B) {
	for _, l := range layouts {
		for _, n := range []int{5_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", l.name, n), func(b *testing.B) {
				var x Index
				fill(&x, rand.New(rand.NewPCG(1, 1)), n, l.shape)
				for b.Loop() {
					pushAll(&x)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/shape")
			})
		}
	}
}

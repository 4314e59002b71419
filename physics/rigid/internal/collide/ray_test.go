package collide

import (
	"math"
	"testing"

	"github.com/molen-sim/molen/physics/internal/geom"
)

func TestRaysMatchDistancesOnConvexShapes(t *testing.T) {
	d, shapes, dot, hits := newDice(4), movers(), &Shape{hull: hull{verts: []geom.Vec{{}}}}, 0
	for i := range 2000 {
		s, p, o, dir := shapes[i%4], d.pose(0.3), d.vec(1), d.dir()
		f := p.Frame()
		gapAt := func(at geom.Vec) float64 { return bruteGap(s, dot, upright(f.Undo(at))) }
		hit, ok := s.Raycast(&f, o, dir, 3, false)
		inside := gapAt(o) <= 0
		if solid, found := s.Raycast(&f, o, dir, 3, true); found != ok || inside && solid.Distance != 0 || !inside && solid != hit {
			t.Fatalf("case %d: solid %+v, hollow %+v", i, solid, hit)
		}
		if !ok {
			hit.Distance = 3
		} else if hits++; math.Abs(gapAt(hit.Point.AddScaled(hit.Normal, 0.1))-0.1) > 1e-6 {
			t.Fatalf("case %d: %+v is not on the surface", i, hit)
		}
		for k := range 30 {
			if gapAt(o.AddScaled(dir, hit.Distance*float64(k)/30)) <= 0 != inside {
				t.Fatalf("case %d: crossed the surface before %v", i, hit.Distance)
			}
		}
	}
	if hits < 200 {
		t.Errorf("only %d hits", hits)
	}
}

func TestRaysMatchBruteForceOnGround(t *testing.T) {
	d, both := newDice(5), grounds(16, hills)
	for i := range 3000 {
		o, dir, want := d.vec(10), d.dir(), math.Inf(1)
		if i%4 == 0 { // along the grid's lines, and through its points
			o, dir = geom.V(math.Round(o.X), o.Y/4, math.Round(o.Z)), []geom.Vec{{Y: -1}, {X: 1}, {Z: -1}}[i%3]
		}
		var tri triangle
		for id := range both[1].mesh.triangles {
			both[1].mesh.load(int32(id), &tri)
			at := tri.at[0].Sub(o).Dot(tri.normal) / dir.Dot(tri.normal)
			if at >= 0 && at < want && distance(tri.at[:], []geom.Vec{{}}, upright(o.AddScaled(dir, at))).distance == 0 {
				want = at
			}
		}
		for g, ground := range both {
			hit, ok := ground.Raycast(upright(geom.Vec{}), o, dir, math.Inf(1), false)
			if ok == math.IsInf(want, 1) || ok && math.Abs(hit.Distance-want) > 1e-6 {
				t.Fatalf("case %d, ground %d: %+v, want %v", i, g, hit, want)
			}
			if _, short := ground.Raycast(upright(geom.Vec{}), o, dir, want-0.01, false); short {
				t.Fatalf("case %d, ground %d: a hit past the ray's end", i, g)
			}
		}
	}
	if hit, ok := both[0].Raycast(upright(geom.Vec{}), geom.Vec{Y: -5}, geom.Vec{X: 1}, 1, true); !ok || hit.Distance != 0 {
		t.Errorf("from underground: %+v, %v", hit, ok)
	}
}

func BenchmarkWheelRay(b *testing.B) {
	both, f := grounds(128, hills), upright(geom.Vec{})
	for i, s := range []*Shape{both[0], both[1], built(NewCuboid(geom.V(8, 1, 8)))} {
		b.Run([]string{"terrain", "mesh", "cuboid"}[i], func(b *testing.B) {
			for b.Loop() {
				s.Raycast(f, geom.V(0.3, 1.7, 0.2), geom.V(0.06, -0.9982, 0), 1, true)
			}
		})
	}
}

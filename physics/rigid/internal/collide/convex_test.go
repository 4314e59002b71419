package collide

import (
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/physics/internal/geom"
)

func (d dice) cloud(n int, point func() geom.Vec) (points []geom.Vec) {
	for range n {
		points = append(points, point())
	}
	return points
}

func (d dice) convex() *Shape {
	size := func() float64 { return 0.2 + 0.5*d.Float64() }
	switch d.IntN(4) {
	case 0:
		return built(NewBall(size()))
	case 1:
		return built(NewCapsule(size(), size()))
	case 2:
		return built(NewCuboid(geom.V(size(), size(), size())))
	}
	return built(NewHull(d.cloud(6+d.IntN(12), func() geom.Vec { return d.vec(0.7) })))
}

func TestHullsHoldTheirPoints(t *testing.T) {
	d := newDice(11)
	for i := range 600 {
		p := d.pose(100)
		points := d.cloud(12+d.IntN(50), func() geom.Vec {
			v := d.vec(1)
			if i%2 == 0 { // many in one plane or line, some of them not quite
				v = geom.V(math.Round(v.X*2), math.Round(v.Y*2), math.Round(v.Z*2)).AddScaled(d.vec(1), []float64{0, 1e-9, 1e-4, 2e-3, 1e-2}[i%5])
			}
			return p.Apply(v)
		})
		h := built(NewHull(points)).hull
		if len(h.verts)+len(h.faces) != len(h.edges)+2 {
			t.Fatalf("case %d does not close up", i)
		}
		for _, point := range points {
			if gap := distance(h.verts, []geom.Vec{{}}, upright(point)).distance; gap > 2*slop {
				t.Fatalf("case %d: a point is %v outside", i, gap)
			}
		}
		for _, f := range h.faces {
			if off := f.offset - f.normal.Dot(h.verts[f.loop[0]]); off > 2*slop {
				t.Fatalf("case %d: a face is %v from its corner", i, off)
			}
		}
	}
}

func TestHullOfALatticeIsABox(t *testing.T) {
	d := newDice(12)
	for range 50 {
		p, points := d.pose(3), []geom.Vec{}
		for _, i := range d.Perm(27) {
			points = append(points, p.Apply(geom.V(float64(i%3), float64(i/3%3)*2, float64(i/9))).Add(d.vec(1e-5)))
		}
		if s := built(NewHull(points)); len(s.hull.verts) != 8 || len(s.hull.faces) != 6 || math.Abs(s.volume-16) > 1e-2 {
			t.Fatalf("%d corners, %d faces, volume %v", len(s.hull.verts), len(s.hull.faces), s.volume)
		}
	}
}

func TestLargeHullKeepsItsOutermostCorners(t *testing.T) {
	d := newDice(13)
	if s := built(NewHull(d.cloud(maxHullPoints, d.dir))); len(s.hull.verts) != maxVerts || s.core < 0.9 {
		t.Errorf("%d corners, and a face %v from the centre", len(s.hull.verts), s.core)
	}
}

func TestDegenerateHullsAreRefused(t *testing.T) {
	for i, c := range []struct {
		want   string
		points []geom.Vec
	}{
		{"has 3 points", make([]geom.Vec, 3)}, {"4 to 4096", make([]geom.Vec, 4097)}, {"one plane", make([]geom.Vec, 4)},
		{"one plane", []geom.Vec{{}, {X: 1}, {X: 2}, {X: 3}}}, {"one plane", []geom.Vec{{}, {X: 1}, {Z: 1}, {X: 1, Y: 1e-5}}},
		{"point 3", []geom.Vec{{}, {X: 1}, {Z: 1}, {Y: math.NaN()}}},
	} {
		if _, err := NewHull(c.points); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}

// bruteSeparation is the distance of two shapes or, if their cores overlap, the least
// depth along any face or pair of edges, negated.
func bruteSeparation(a, b *Shape, f *geom.Frame) float64 {
	if g := distance(a.hull.verts, b.hull.verts, f); g.distance > 0 {
		return g.distance - a.radius - b.radius
	}
	best := -math.MaxFloat64
	try := func(n geom.Vec) {
		if n = n.Unit(geom.Vec{}); n != (geom.Vec{}) {
			for _, n := range []geom.Vec{n, n.Neg()} {
				best = max(best, b.lowest(f, n)+a.lowest(upright(geom.Vec{}), n.Neg()))
			}
		}
	}
	sides := func(s *Shape) []geom.Vec {
		all := []geom.Vec{s.half}
		for i := range s.hull.edges {
			all = append(all, s.hull.along(&s.hull.edges[i]))
		}
		return all
	}
	for _, face := range a.hull.faces {
		try(face.normal)
	}
	for _, face := range b.hull.faces {
		try(f.Rot.Apply(face.normal))
	}
	for _, u := range sides(a) {
		for _, v := range sides(b) {
			try(u.Cross(f.Rot.Apply(v)))
		}
	}
	return best
}

// offShape returns how far a point of contact is from its shape, or from the plane
// of the face that a round shape skims.
func offShape(s *Shape, at, normal geom.Vec, skims bool) float64 {
	for _, f := range s.hull.faces {
		if skims && f.normal.Dot(normal) > 1-1e-12 {
			return math.Abs(f.normal.Dot(at) - f.offset)
		}
	}
	return bruteGap(s, &Shape{hull: hull{verts: []geom.Vec{{}}}}, upright(at))
}

func TestConvexContactsMatchBruteForce(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	d, here, wrong := newDice(14), upright(geom.Vec{}), 0
	const cases = 4000
	for i := range cases {
		a, b, p, dir := d.convex(), d.convex(), d.pose(0.1), d.dir()
		p.Pos = p.Pos.AddScaled(dir, -4)
		f := p.Frame()
		hit, ok := sc.Cast(b, &f, dir, 8, a, here)
		if !ok {
			continue
		}
		f.Pos = f.Pos.AddScaled(dir, hit.Distance+[]float64{-0.2, -0.005, 0.003, 0.015, 0.1}[i%5])
		want, hint := bruteSeparation(a, b, &f), Hint(d.IntN(4)<<24|d.IntN(20)<<8|d.IntN(20))
		n := sc.Collide(a, b, &f, 0.02, &hint, &out)
		if n == 0 {
			if want < -slop {
				t.Fatalf("case %d: an overlap of %v has no contact", i, -want)
			}
			continue
		}
		if got := leastGap(out[:n]); got < want-0.02 || got > want+0.01 {
			t.Fatalf("case %d: the gap is %v, want %v", i, got, want)
		} else if math.Abs(got-want) > 0.002 {
			wrong++
		}
		for _, pt := range out[0].Points[:out[0].Count] {
			skims := a.Round() != b.Round() && out[0].Count == 1 && leastGap(out[:n]) > 0
			if off := max(offShape(a, pt.OnA, out[0].Normal, skims), offShape(b, f.Undo(pt.OnB), f.Rot.Undo(out[0].Normal).Neg(), skims)); off > 0.02 {
				t.Fatalf("case %d: a point is %v off its shape", i, off)
			}
		}
	}
	if wrong > cases/100 {
		t.Errorf("%d gaps are off by more than 0.002", wrong)
	}
}

func TestRestingShapesHaveAWideBase(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	cube, log := built(NewCuboid(geom.V(0.5, 0.5, 0.5))), built(NewCapsule(1, 0.5))
	lying := geom.Pose{Pos: geom.Vec{Y: 0.999}, Rot: spun(geom.Vec{Z: 1}, math.Pi/2)}
	for name, c := range map[string]struct {
		a, b   *Shape
		at     geom.Pose
		points int
	}{
		"equal cubes":      {cube, cube, geom.Pose{Pos: geom.Vec{Y: 0.999}, Rot: geom.NoTurn()}, 4},
		"a twisted cube":   {cube, built(NewHull(cube.hull.verts)), geom.Pose{Pos: geom.Vec{Y: 0.999}, Rot: spun(geom.Vec{Y: 1}, 0.7)}, 4},
		"a log on a cube":  {cube, log, lying, 2},
		"a log beside one": {log, log, geom.Pose{Pos: geom.V(0.999, 0.4, 0), Rot: geom.NoTurn()}, 2},
	} {
		f := c.at.Frame()
		if n := sc.Collide(c.a, c.b, &f, 0.02, new(Hint), &out); n != 1 || out[0].Count != c.points || math.Abs(leastGap(out[:n])+0.001) > 1e-9 {
			t.Errorf("%s: %+v", name, out[:n])
		}
	}
}

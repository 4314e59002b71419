package collide

import (
	"math"
	"testing"

	"github.com/molen-sim/molen/physics/internal/geom"
)

func (d dice) cylinder() *Shape {
	return built(NewCylinder(0.03+0.7*d.Float64(), 0.03+0.7*d.Float64()))
}

// prism returns a cylinder as a list of points, within 0.00003 of it, and any other shape as it is.
func prism(s *Shape) *Shape {
	if s.kind != kindCylinder {
		return s
	}
	p := &Shape{kind: kindHull}
	for i := range 360 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 180)
		p.hull.verts = append(p.hull.verts, geom.V(s.disc*cos, s.half.Y, s.disc*sin), geom.V(s.disc*cos, -s.half.Y, s.disc*sin))
	}
	return p
}

// searchSeparation tries directions at random, and then ever nearer to the best.
func (d dice) searchSeparation(a, b *Shape, f *geom.Frame) float64 {
	best := axisAlong(a, b, f, d.dir())
	for i, spread := 0, 4.0; i < 3000; i, spread = i+1, spread*0.996 {
		if x := axisAlong(a, b, f, best.normal.Add(d.vec(spread)).Unit(best.normal)); x.separation > best.separation {
			best = x
		}
	}
	return best.separation
}

func TestCylinderContactsAndCastsMatchBruteForce(t *testing.T) {
	var sc Scratch
	var out [MaxManifolds]Manifold
	d, here, point, wrong := newDice(21), upright(geom.Vec{}), &Shape{hull: hull{verts: []geom.Vec{{}}}}, 0
	const cases = 1500
	for i := range cases {
		a, b, p, dir := d.convex(), d.cylinder(), d.pose(0.3), d.dir()
		switch i % 3 {
		case 0:
			a = d.cylinder()
		case 1:
			a, b = b, a
		}
		if i%4 == 0 { // level or square, or all but
			p.Rot = spun(d.dir(), []float64{0, 1e-6, 1e-3, 0.03}[d.IntN(4)]).Mul(spun(geom.Vec{Z: 1}, math.Pi/2*float64(d.IntN(2))))
		}
		p.Pos = p.Pos.AddScaled(dir, -4)
		f, pa, pb := p.Frame(), prism(a), prism(b)
		hit, ok := sc.Cast(b, &f, dir, 8, a, here)
		if !ok {
			if f.Pos = f.Pos.AddScaled(dir, 4); bruteGap(pa, pb, &f) <= 0 {
				t.Fatalf("case %d: the cast went through", i)
			}
			continue
		}
		f.Pos = f.Pos.AddScaled(dir, hit.Distance)
		if gap := bruteGap(pa, pb, &f); gap <= 0 || gap > 1e-4 {
			t.Errorf("case %d: the cast stopped %v away", i, gap)
		}
		f.Pos = f.Pos.AddScaled(dir, []float64{-0.015, -0.002, 0.003, 0.015, 0.1}[i%5])
		want := bruteGap(pa, pb, &f)
		if want <= 0 {
			want = d.searchSeparation(a, b, &f)
		}
		n := sc.Collide(a, b, &f, 0.02, new(Hint), &out)
		if n == 0 {
			if want < -slop {
				t.Errorf("case %d: an overlap of %v has no contact", i, -want)
			}
			continue
		}
		if got := leastGap(out[:n]); math.Abs(got-want) > 0.001+0.5*max(-want-slop, 0) {
			t.Errorf("case %d: the gap is %v, want %v", i, got, want)
		} else if math.Abs(got-want) > 0.001 {
			wrong++
		}
		for _, pt := range out[0].Points[:out[0].Count] {
			if off := max(bruteGap(pa, point, upright(pt.OnA)), bruteGap(pb, point, upright(f.Undo(pt.OnB)))); want < 0 && off > 0.02 {
				t.Errorf("case %d: a point is %v off its shape", i, off)
			}
		}
	}
	if wrong > cases/100 {
		t.Errorf("%d gaps are off by more than 0.001", wrong)
	}
}

func TestCylinderSweepsStopAtTheFirstTouch(t *testing.T) {
	var sc Scratch
	d, ground, hits := newDice(22), grounds(4, hills), 0
	for i := range 60 {
		s, target, from, to := d.cylinder(), []*Shape{ground[0], ground[1], d.cylinder(), built(NewBall(1))}[i%4], d.pose(1), d.pose(0.5)
		listed, points := prism(target), prism(s)
		if target.Hollow() {
			listed = ground[1]
		}
		from.Pos.Y += 6
		sweep := Sweep{From: from, To: to, Local: d.pose(0.2)}
		first, hit := sc.TimeOfImpact(s, &sweep, target, upright(geom.Vec{}), 1)
		if hit {
			hits++
		}
		firstTouch(t, i, first.Time, 1, hit, slop, slop/3, func(when float64) float64 {
			body := sweep.poseAt(when)
			p := body.Then(&sweep.Local)
			f := p.Frame()
			return bruteGap(listed, points, &f)
		})
	}
	if hits < 40 {
		t.Errorf("only %d hits", hits)
	}
}

func TestRaysMeetACylinder(t *testing.T) {
	s := built(NewCylinder(2, 1))
	for name, c := range map[string]struct {
		from, dir, normal geom.Vec
		distance          float64 // negative for a miss
	}{
		"the side":         {geom.V(-5, 1, 0.6), geom.V(1, 0, 0), geom.V(-0.8, 0, 0.6), 4.2},
		"a cap":            {geom.V(0.7, 5, 0.7), geom.V(0, -1, 0), geom.V(0, 1, 0), 3},
		"a cap, aslant":    {geom.V(-3, -6, 0), geom.V(0.6, 0.8, 0), geom.V(0, -1, 0), 5},
		"from inside":      {geom.V(0, 0, 0), geom.V(0.6, 0.8, 0), geom.V(1, 0, 0), 1 / 0.6},
		"beside the rim":   {from: geom.V(0.71, 5, 0.71), dir: geom.V(0, -1, 0), distance: -1},
		"over the cap":     {from: geom.V(-5, 2.01, 0), dir: geom.V(1, 0, 0), distance: -1},
		"past the rim":     {from: geom.V(-4, -1.9, 0), dir: geom.V(0.6, 0.8, 0), distance: -1},
		"with it behind":   {from: geom.V(2, 0, 0), dir: geom.V(1, 0, 0), distance: -1},
		"from too far off": {from: geom.V(-12, 0, 0), dir: geom.V(1, 0, 0), distance: -1},
	} {
		hit, ok := s.Raycast(upright(geom.Vec{}), c.from, c.dir, 10, false)
		if ok != (c.distance >= 0) || ok && math.Abs(hit.Distance-c.distance)+hit.Normal.Sub(c.normal).Len() > 1e-12 {
			t.Errorf("%s: %+v, %v", name, hit, ok)
		}
	}
}

func TestCylinderBoundsAreTight(t *testing.T) {
	d := newDice(23)
	for i := range 50 {
		s, p := d.cylinder(), d.pose(3)
		f := p.Frame()
		if got, want := s.Bounds(&f), prism(s).Bounds(&f); got.Min.Sub(want.Min).Len()+got.Max.Sub(want.Max).Len() > 1e-4 {
			t.Errorf("case %d: %v, want %v", i, got, want)
		}
	}
}

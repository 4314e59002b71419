package collide

import (
	"math"
	"slices"
	"testing"

	"github.com/molen-sim/molen/physics/internal/geom"
)

func straight(from, to geom.Vec) Sweep {
	return Sweep{From: geom.Pose{Pos: from, Rot: geom.NoTurn()}, To: geom.Pose{Pos: to, Rot: geom.NoTurn()}, Local: geom.Pose{Rot: geom.NoTurn()}}
}

func (s *Sweep) poseAt(t float64) geom.Pose {
	from, to, rot := s.From.Apply(s.Center), s.To.Apply(s.Center), s.From.Rot.Blend(s.To.Rot, t)
	return geom.Pose{Pos: from.AddScaled(to.Sub(from), t).Sub(rot.Rotate(s.Center)), Rot: rot}
}

func TestCastsAndSweepsStopAtTheFirstTouch(t *testing.T) {
	var sc Scratch
	d, shapes, both, hits := newDice(6), movers(), grounds(4, hills), 0
	targets := append(movers(), both[:]...)
	for i := range 1200 {
		s, target, place := shapes[i/6%4], targets[i%6], d.pose(3)
		listed, at, from, to := target, place.Frame(), d.pose(2), d.pose(1.5)
		if target.Hollow() {
			listed = both[1]
		}
		from.Pos.Y += 6
		sweep := Sweep{From: place.Then(&from), To: place.Then(&to), Center: d.vec(0.3), Local: d.pose(0.3)}
		first, hit := sc.TimeOfImpact(s, &sweep, target, &at, 1)
		when := first.Time
		frameAt := func(when float64) *geom.Frame {
			body := sweep.poseAt(when)
			p := body.Then(&sweep.Local)
			p = p.Within(&place)
			f := p.Frame()
			return &f
		}
		// One that starts level with a face may be taken to slide on it.
		if !slices.ContainsFunc(target.hull.faces, func(f face) bool {
			return math.Abs(s.lowest(frameAt(0), f.normal)-f.offset) < skimDepth
		}) {
			firstTouch(t, i, when, 1, hit, slop, slop/3, func(when float64) float64 { return bruteGap(listed, s, frameAt(when)) })
		}
		start, dir := sweep.From.Frame(), to.Pos.Sub(from.Pos).Unit(geom.Vec{})
		cast, ok := sc.Cast(s, &start, at.Rot.Apply(dir), 9, target, &at)
		firstTouch(t, i, cast.Distance, 9, ok, castGap, 1.1*castGap, func(far float64) float64 {
			return bruteGap(listed, s, &geom.Frame{Pos: from.Pos.AddScaled(dir, far), Rot: from.Rot.Mat()})
		})
		if hit && ok {
			hits++
		}
	}
	if hits < 300 {
		t.Errorf("only %d hits", hits)
	}
}

func firstTouch(t *testing.T, i int, when, limit float64, hit bool, goal, tolerance float64, gapAt func(float64) float64) {
	t.Helper()
	if !hit {
		when = limit
	} else if got := gapAt(when); math.Abs(got-goal) > tolerance {
		t.Errorf("case %d: stopped %v away, want %v", i, got, goal)
	}
	for k := range 25 {
		if gapAt(when*float64(k)/25) <= 0 {
			t.Errorf("case %d: touched before %v of %v", i, when, limit)
			return
		}
	}
}

func TestSlidingIsNotStopped(t *testing.T) {
	var sc Scratch
	both, tile := grounds(16, flatGround), built(NewCuboid(geom.V(1, 1, 1)))
	for g, floor := range []*Shape{both[0], both[1], tile} {
		at := upright(geom.Vec{Y: -floor.half.Y})
		for i, s := range movers() {
			for _, gap := range []float64{0.01, 0.003, 0, -0.004, -0.03} {
				sweep := straight(geom.V(-5, 0.5+gap, 0.1), geom.V(5, 0.499+gap, 0.4))
				if sweep.To.Rot = spun(geom.Vec{Y: 1}, 1); gap < 0.01 || i == 0 {
					sweep.To.Rot = spun(geom.Vec{Z: 1}, -2)
				}
				if when, hit := sc.TimeOfImpact(s, &sweep, floor, at, 1); hit {
					t.Errorf("floor %d, shape %d, gap %v: stopped at %v", g, i, gap, when)
				}
				if floor == tile {
					continue
				}
				from := upright(sweep.From.Pos)
				if hit, ok := sc.Cast(s, from, geom.V(0.8, 0, 0.6), 5, floor, at); ok {
					t.Errorf("floor %d, shape %d, gap %v: cast along hit %+v", g, i, gap, hit)
				}
				if hit, ok := sc.Cast(s, from, geom.V(0.8, -0.6, 0), 5, floor, at); !ok || gap <= 0 && hit.Distance != 0 || hit.Normal.Y < 0.999 {
					t.Errorf("floor %d, shape %d, gap %v: cast into gave %+v", g, i, gap, hit)
				}
			}
		}
	}
}

// Nothing slows the plate here, so it tries the wall again at every step.
func TestSpinningPlateNeverCrossesAThinWall(t *testing.T) {
	var sc Scratch
	d, plate, both := newDice(7), built(NewCuboid(geom.V(0.5, 0.03, 0.5))), grounds(16, flatGround)
	for i := range 300 {
		wall, pose := []*Shape{both[0], both[1], built(NewCuboid(geom.V(8, 0.01, 8)))}[i%3], d.pose(1)
		pose.Pos.Y += 4
		for step := range 20 {
			sweep := Sweep{From: pose, Local: geom.Pose{Rot: geom.NoTurn()}}
			sweep.To = geom.Pose{Pos: pose.Pos.Add(geom.V(d.within(1), -10, d.within(1))), Rot: spun(d.dir(), d.within(3)).Mul(pose.Rot)}
			first, hit := sc.TimeOfImpact(plate, &sweep, wall, upright(geom.Vec{}), 1)
			when := first.Time
			if pose = sweep.poseAt(when); !hit || pose.Pos.Y <= wall.half.Y {
				t.Fatalf("case %d, step %d: hit %v, at %v", i, step, hit, pose.Pos)
			}
		}
	}
}

package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// closeGap is the distance within which two shapes count as in contact.
	closeGap = 1.5 * slop
	// skimHeight and skimDepth bound how far above and below a face's plane a
	// shape may be and still be sliding on it.
	skimHeight, skimDepth = 4 * slop, 8 * slop
)

// A Sweep is the motion of a shape through one step.
type Sweep struct {
	From, To geom.Pose // of the body
	Center   geom.Vec  // in the body's frame; it moves in a line, and the rotation is by Quat.Blend
	Local    geom.Pose // of the shape in the body
}

// A flight is a sweep in the frame of its target.
type flight struct {
	sweep      *Sweep
	at         *geom.Frame
	shape      *Shape
	start, end geom.Frame
	origin     geom.Vec // of the body's center
	move       geom.Vec
	spin       geom.Vec // the axis, times the highest rate of turning
	arm        float64  // from the body's center to the furthest of hull.verts
	coreArm    float64  // and to the shape's center
	wobble     float64  // how fast a cylinder's rim moves, other than along itself
	first      float64  // the time of the earliest hit so far, or the limit
	found      bool
	byCore     bool // of that hit
}

// An Impact is where a sweep ends.
type Impact struct {
	Time float64
	Core bool // only the core was swept, so the rest may be in the target
}

// TimeOfImpact returns the first time before limit at which a moving shape is
// about a slop from a target. If it starts that close, or skims the plane of one
// of the target's faces, only a small ball at its core is swept: contacts deal
// with the rest, and it is not held up by a floor that it slides along.
func (sc *Scratch) TimeOfImpact(mover *Shape, sweep *Sweep, target *Shape, at *geom.Frame, limit float64) (first Impact, hit bool) {
	if mover = mover.convex(); mover == nil || !(limit > 0) {
		return first, false
	}
	f := flight{sweep: sweep, at: at, shape: mover, first: min(limit, 1)}
	f.origin = at.Undo(sweep.From.Apply(sweep.Center))
	f.move = at.Undo(sweep.To.Apply(sweep.Center)).Sub(f.origin)
	pivot := sweep.Local.Undo(sweep.Center)
	for _, v := range mover.hull.verts {
		f.arm = max(f.arm, v.Sub(pivot).Dot(v.Sub(pivot)))
	}
	f.arm, f.coreArm = math.Sqrt(f.arm), mover.center.Sub(pivot).Len()
	reach := f.arm + mover.radius + mover.disc + closeGap
	p := newPath(f.origin, f.move, geom.V(reach, reach, reach), f.first)
	box := target.Bounds(&geom.Frame{Rot: geom.Diagonal(geom.V(1, 1, 1))})
	if enter, leave := p.within(&box); !(enter <= leave) {
		return first, false
	}
	turn := sweep.To.Rot.Mul(sweep.From.Rot.Conj())
	f.spin = at.Rot.Undo(turn.Vec()).Scale(float64(4 / (1 + math.Abs(turn.W))))
	f.start, f.end = f.frameAt(0), f.frameAt(1)
	f.wobble = float64(f.spin.Cross(f.start.Rot.Y).Len() * mover.disc)
	if target.Hollow() {
		f.againstMesh(target.mesh, &p)
	} else {
		f.againstConvex(target)
	}
	if !f.found {
		return first, false
	}
	return Impact{f.first, f.byCore}, true
}

func (f *flight) frameAt(t float64) geom.Frame {
	s := f.sweep
	rot := s.From.Rot.Blend(s.To.Rot, t)
	m := rot.Mul(s.Local.Rot).Mat()
	r := &f.at.Rot
	return geom.Frame{
		Pos: f.origin.AddScaled(f.move, t).Add(r.Undo(rot.Rotate(s.Local.Pos.Sub(s.Center)))),
		Rot: geom.Mat{X: r.Undo(m.X), Y: r.Undo(m.Y), Z: r.Undo(m.Z)},
	}
}

// closing bounds the speed against a normal of any point within arm of the center.
func (f *flight) closing(normal geom.Vec, arm float64) float64 {
	return float64(f.spin.Cross(normal).Len()*arm) + f.wobble - f.move.Dot(normal)
}

// over tells how the shape moves over a plane: it stays clear of it, or skims it.
func (f *flight) over(normal geom.Vec, offset float64) (stays, skims bool) {
	height := f.shape.lowest(&f.start, normal) - offset
	if height-float64(max(f.closing(normal, f.arm), 0)*f.first) > closeGap {
		return true, false
	}
	if math.Abs(f.move.Dot(normal)) > float64(f.shape.core/2)+skimHeight {
		return false, false
	}
	depth := min(skimDepth, float64(f.shape.core/2))
	return false, height >= -depth && (height <= closeGap || height <= skimHeight && f.shape.lowest(&f.end, normal)-offset >= -depth)
}

func (f *flight) againstConvex(target *Shape) {
	skimming := false
	for i := range target.hull.faces {
		stays, skims := f.over(target.hull.faces[i].normal, target.hull.faces[i].offset)
		if stays {
			return
		}
		skimming = skimming || skims
	}
	if !skimming {
		if t, _, hit := f.whole(target.skeleton(), target.radius); t > 0 || !hit {
			f.record(t, hit, false)
			return
		}
	}
	f.core(target.skeleton(), target.radius)
}

func (f *flight) againstMesh(m *meshData, p *path) {
	var t triangle
	center, budget := f.start.Apply(f.shape.center), maxSwept
	if m.buried(center, &t) {
		return
	}
	m.walk(p, func(id int32) bool {
		if m.load(id, &t); !p.meets(&t) {
			return true
		}
		_, up := m.side(&t, center.Sub(t.at[0]))
		stays, coreOnly := f.over(up, up.Dot(t.at[0]))
		if stays {
			return true
		}
		if !coreOnly {
			when, g, hit := f.whole(t.skeleton(), 0)
			// An inner edge is met only by what is already in the triangle before it.
			coreOnly = hit && (when == 0 || math.Abs(g.normal.Dot(up)) < alike && !m.exposed(&t, g.onA, g.normal) && f.sunk(up, up.Dot(t.at[0])))
			f.record(when, hit && !coreOnly, false)
		}
		if coreOnly {
			f.core(t.skeleton(), 0)
		}
		p.limit = f.first
		budget--
		return budget > 0
	})
}

func (f *flight) sunk(normal geom.Vec, offset float64) bool {
	return f.shape.lowest(&f.start, normal)-offset <= closeGap
}

func (f *flight) record(t float64, hit, byCore bool) {
	if hit {
		f.first, f.found, f.byCore = t, true, byCore
	}
}

// whole sweeps all of the shape. It hits at 0 if they start close.
func (f *flight) whole(target skeleton, radius float64) (t float64, g gap, hit bool) {
	radius += f.shape.radius
	g = gapBetween(target, f.shape.skeleton(), &f.start)
	if g.distance-radius <= closeGap {
		return 0, g, true
	}
	return f.advance(target, f.shape.skeleton(), g, f.arm, radius+slop, slop/4)
}

// core keeps the shape's center out of a target. A center that is already near
// may close half of the distance.
func (f *flight) core(target skeleton, radius float64) {
	center := [1]geom.Vec{f.shape.center}
	g := gapBetween(target, skeleton{points: center[:]}, &f.start)
	keep := min(float64(0.4*f.shape.core), float64((g.distance-radius)/2))
	if keep <= 0 {
		return
	}
	if keep < castGap {
		f.record(0, f.end.Apply(center[0]).Sub(g.onB).Dot(g.normal) < -keep, true)
		return
	}
	t, _, hit := f.advance(target, skeleton{points: center[:]}, g, f.coreArm, radius+keep, float64(keep/4))
	f.record(t, hit, true)
}

// advance steps by times in which the gap cannot shrink below goal. If it runs
// out of steps it reports a hit, since stopping early is the lesser harm.
func (f *flight) advance(target, moving skeleton, g gap, arm, goal, tolerance float64) (t float64, last gap, hit bool) {
	for range maxAdvances {
		closing := f.closing(g.normal, arm)
		if !(float64(closing*(f.first-t)) > g.distance-goal) {
			return 0, g, false
		}
		t += float64((g.distance - goal) / closing)
		frame := f.frameAt(t)
		if g = gapBetween(target, moving, &frame); g.distance <= goal+tolerance {
			break
		}
	}
	return t, g, t < f.first
}

package space

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

// sweep takes a fast body back to where it first met something in this step. It
// has the velocity that it had there, and the next step's contact does the rest.
func (s *Space) sweep(b *body) {
	solved := b.memory.Last.Rot
	if b.def.Gyroscopic && s.gyrating[b.index] {
		solved = b.pose.Rot
	}
	if first, by := s.firstImpact(b, &b.pose, 0); by != 0 {
		s.stop(b, first, by)
	}
	if b.joints == 0 && (b.def.Gyroscopic || b.thinnerThan(slenderRatio)) {
		b.carrySpin(solved)
	}
}

// stop puts a body where one of its colliders hit.
//
// A collider that is stopped by its core is already partly sunk, and its contact
// is turning it out. It keeps that turn, or it would hang there gathering speed.
func (s *Space) stop(b *body, first collide.Impact, by int32) {
	from, to := b.memory.Last.Apply(b.localCenter), b.pose.Apply(b.localCenter)
	rot := b.memory.Last.Rot.Blend(b.pose.Rot, first.Time)
	stop := geom.Pose{Pos: from.AddScaled(to.Sub(from), first.Time).Sub(rot.Rotate(b.localCenter)), Rot: rot}
	if first.Core {
		def := &s.colliders.at[by].def
		_, core, _ := def.Shape.Mass()
		core = def.Local.Apply(core)
		turned := geom.Pose{Pos: stop.Apply(core).Sub(b.pose.Rot.Rotate(core)), Rot: b.pose.Rot}
		if _, other := s.firstImpact(b, &turned, by); other == 0 {
			stop = turned
		}
	}
	s.moveTo(b, plainPose(stop))
	s.undoFall(b, to.Sub(b.pose.Apply(b.localCenter)))
}

// undoFall takes from a body the speed that it gained over a way that it did not go.
func (s *Space) undoFall(b *body, way geom.Vec) {
	accel := s.solver.Bodies[b.index].Accel
	down, work := accel.Unit(geom.Vec{}), accel.Dot(way)
	// A velocity is that of the middle of the last sub-step.
	lag := float64(float64(accel.Len()*s.dt) / float64(2*solver.SubSteps(s.dt)))
	speed := b.motion.Linear.Dot(down) + lag
	slowed := math.Copysign(math.Sqrt(max(float64(speed*speed)-work-work, 0)), speed)
	b.motion.Linear = plainVec(b.motion.Linear.AddScaled(down, slowed-speed).Limit(solver.MaxSpeed))
}

// firstImpact sweeps all but one of a body's colliders toward a pose, and returns
// the one that hits first, or 0.
//
// Every body is stopped by what is fixed. One with CCD is also stopped by those
// that have none.
func (s *Space) firstImpact(b *body, goal *geom.Pose, except int32) (first collide.Impact, by int32) {
	path := &s.scratch[0].sweep
	*path, first.Time = collide.Sweep{From: b.memory.Last, To: *goal, Center: b.localCenter}, 1
	from, to := path.From.Apply(b.localCenter), path.To.Apply(b.localCenter)
	swept, end := geom.Box{Min: from, Max: from}, geom.Box{Min: to, Max: to}
	swept = swept.Union(&end)
	swept = swept.Grown(b.reach)
	s.found = s.tree.AppendOverlaps(s.found[:0], &swept)
	for _, near := range s.found {
		target := &s.colliders.at[near]
		if other := &s.bodies.at[target.body].def; target.def.Sensor || !target.box.Overlaps(&swept) || other.Kind != Fixed && (!b.def.CCD || other.CCD) {
			continue
		}
		for at := b.colliders; at != 0; at = s.colliders.at[at].next {
			c := &s.colliders.at[at]
			if at == except || c.def.Sensor || !s.eligible(c, target) || s.jointed(c.body, target.body) {
				continue
			}
			path.Local = c.def.Local
			next, hit := s.scratch[0].TimeOfImpact(c.def.Shape, path, target.def.Shape, &target.frame, 1)
			// The tree's order depends on history, so it must not settle a tie.
			tied := by != 0 && next.Time == first.Time
			if hit && (next.Time < first.Time || tied && (next.Core && !first.Core || next.Core == first.Core && c.rank < s.colliders.at[by].rank)) {
				first, by = next, at
			}
		}
	}
	return first, by
}

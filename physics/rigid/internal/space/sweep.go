package space

import (
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/geom"
)

// sweep takes a fast body back to where it first met something in this step. It
// keeps its velocity, and the next step's contact does the rest.
//
// Every body is stopped by what is fixed. One with CCD is also stopped by those
// that have none.
func (s *Space) sweep(b *body) {
	path, first := &s.scratch[0].sweep, 1.0
	*path = collide.Sweep{From: b.memory.Last, To: b.pose, Center: b.localCenter}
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
			if c.def.Sensor || !s.eligible(c, target) || s.jointed(c.body, target.body) {
				continue
			}
			path.Local = c.def.Local
			if t, hit := s.scratch[0].TimeOfImpact(c.def.Shape, path, target.def.Shape, &target.frame, 1); hit {
				first = min(first, t)
			}
		}
	}
	if first < 1 {
		rot := path.From.Rot.Blend(path.To.Rot, first)
		s.moveTo(b, plainPose(geom.Pose{Pos: from.AddScaled(to.Sub(from), first).Sub(rot.Rotate(b.localCenter)), Rot: rot}))
	}
}

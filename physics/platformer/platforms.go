package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

// A platform is a solid that has a vel. Its Last is where it was when it last carried its
// riders, so whatever has moved it since, they can follow.

// Crushes is the event "crush": the platform B has pushed the body A against something,
// and is now passing through it.
var Crushes = kernel.DefineEvent[physics.Collision]("crush")

// advance moves a platform by its velocity. It returns the new place, and the whole way
// from Last.
func advance(w *kernel.World, id kernel.ID, from dmath.Vec2, solid *physics.PlatformSolid, dt float64) (to, moved dmath.Vec2) {
	to = from.Add(solid.Vel.Or(dmath.Vec2{}).Scale(dt))
	moved = to.Sub(solid.Last.Or(from))
	if !dmath.IsFinite(moved[0]) || !dmath.IsFinite(moved[1]) {
		return to, moved
	}
	if to != from {
		pos := &kernel.Transforms.Edit(w, id).Pos
		pos[0], pos[1] = to[0], to[1]
	}
	if solid.Last.Or(to) != to {
		physics.PlatformSolids.Edit(w, id).Last = kernel.Some(to)
	}
	return to, moved
}

// notePlatforms gives new platforms their Last, before a tween or a script moves them.
// One with a parent has no true place until the hierarchy has run.
func (s *system) notePlatforms(t *kernel.Tick) error {
	for row := range s.query.All() {
		if row.B.Vel.Present() && !row.B.Last.Present() && !t.World.Has(row.ID, "parent") {
			physics.PlatformSolids.Edit(t.World, row.ID).Last = kernel.Some(dmath.Vec2{row.A.Pos[0], row.A.Pos[1]})
		}
	}
	return nil
}

// carryLate follows the platforms that have moved since the step, so that no tick ends
// with a rider left behind.
func (s *system) carryLate(t *kernel.Tick) error {
	if !s.hasPlatforms {
		return nil
	}
	w, moved := t.World, false
	for row := range s.query.All() {
		at := dmath.Vec2{row.A.Pos[0], row.A.Pos[1]}
		if row.B.Vel.Present() && !row.B.Last.Present() {
			physics.PlatformSolids.Edit(w, row.ID).Last = kernel.Some(at)
		}
		moved = moved || row.B.Vel.Present() && row.B.Last.Or(at) != at
	}
	if !moved {
		return nil
	}
	if err := s.load(w, 0); err != nil {
		return err
	}
	for row := range s.bodies.All() {
		if err := check(w, row.ID, row.B); err != nil {
			return err
		}
		b := box{row.ID, row.A.Pos[0], row.A.Pos[1], row.B.HalfExtents[0], row.B.HalfExtents[1]}
		s.path = s.path[:0]
		crush := s.ride(&b, isRising(row.B))
		row.A.Pos[0], row.A.Pos[1] = b.x, b.y
		if err := s.announce(w, Crushes, row.ID, &crush); err != nil {
			return err
		}
	}
	return nil
}

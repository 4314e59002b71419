package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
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
func (l *level) advance(id kernel.ID, from dmath.Vec2, solid *physics.PlatformSolid, dt float64) (to, moved dmath.Vec2) {
	to = from.Add(solid.Vel.Or(dmath.Vec2{}).Scale(dt))
	moved = to.Sub(solid.Last.Or(from))
	if !dmath.IsFinite(moved[0]) || !dmath.IsFinite(moved[1]) {
		return to, moved
	}
	if to != from {
		pos := &l.amend.transforms.Amend(id).Pos
		pos[0], pos[1] = to[0], to[1]
	}
	if solid.Last.Or(to) != to {
		l.amend.solids.Amend(id).Last = kernel.Some(to)
	}
	return to, moved
}

// notePlatforms gives new platforms their Last, before a tween or a script moves them.
func (s *system) notePlatforms(t *kernel.Tick) error {
	for row := range s.query.All() {
		if row.B.Vel.Present() && !row.B.Last.Present() && isPlaced(t.World, row.ID) {
			physics.PlatformSolids.Edit(t.World, row.ID).Last = kernel.Some(dmath.Vec2{row.A.Pos[0], row.A.Pos[1]})
		}
	}
	return nil
}

// isPlaced reports whether an entity is where its parents, if any, will put it. If not,
// the hierarchy's first move of it is no journey.
func isPlaced(w *kernel.World, id kernel.ID) bool {
	const deepest = 64 // ends a cycle
	root, at := id, dmath.Vec3{}
	for depth := 0; w.Has(root, gameplay.Parents.Name()); depth++ {
		if depth == deepest {
			return false
		}
		local, _ := gameplay.LocalTransforms.Get(w, root)
		root, at = gameplay.Parents.View(w, root).ID, local.ToWorld(at)
	}
	top, _ := kernel.Transforms.Get(w, root)
	off := top.ToWorld(at).Sub(kernel.Transforms.View(w, id).Pos)
	return max(dmath.Abs(off[0]), dmath.Abs(off[1])) <= footing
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
	for row := range s.riders.All() {
		if err := check(w, row.ID, row.B); err != nil {
			return err
		}
		b := box{row.ID, row.A.Pos[0], row.A.Pos[1], row.B.HalfExtents[0], row.B.HalfExtents[1]}
		s.path = s.path[:0]
		crush := s.ride(&b, isRising(row.B))
		if s.interruption != nil {
			return s.interruption
		}
		row.A.Pos[0], row.A.Pos[1] = b.x, b.y
		if err := s.announce(w, Crushes, row.ID, &crush); err != nil {
			return err
		}
	}
	return nil
}

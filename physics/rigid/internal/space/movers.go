package space

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// A Mover is a body that the game has moved since the last step.
type Mover struct {
	ID         kernel.ID
	Kind       Kind
	Pose, Last geom.Pose
	Box        geom.Box // around its colliders, where they are now
}

// AppendMovers appends, in creation order, the fixed and kinematic bodies that have a
// collider and have moved no further than reach, without jumping.
func (s *Space) AppendMovers(out []Mover, reach float64) []Mover {
	s.found = s.found[:0]
	for _, slot := range s.dirty {
		b := &s.bodies.at[slot]
		if b.present && b.known && !b.jumps && b.def.Kind != Dynamic && b.colliders != 0 &&
			b.pose != b.memory.Last && b.pose.Pos.Sub(b.memory.Last.Pos).Len() <= reach {
			s.found = append(s.found, slot)
		}
	}
	slices.SortFunc(s.found, func(a, b int32) int { return cmp.Compare(s.bodies.at[a].rank, s.bodies.at[b].rank) })
	for _, slot := range s.found {
		b := &s.bodies.at[slot]
		box := s.colliders.at[b.colliders].box
		for at := b.colliders; at != 0; at = s.colliders.at[at].next {
			box = box.Union(&s.colliders.at[at].box)
		}
		out = append(out, Mover{b.id, b.def.Kind, b.pose, b.memory.Last, box})
	}
	return out
}

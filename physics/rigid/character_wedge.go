package rigid

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// maxWedging is the most surfaces that are tried as the sides of a wedge.
const maxWedging = 8

// settle keeps a walking character on its feet where the first thing beneath it is too
// steep. It slides by up to a drop if that wedges it, or a little to the foot of a slope.
func (s *stride) settle(drop float64) (ground kernel.ID, ok bool) {
	from, met := s.at.Pos, len(s.met)
	hit, stopped := s.slide(geom.Vec{Y: -max(drop, 0)}, (*stride).rests)
	if ground, ok = s.wedged(); ok {
		return ground, true
	}
	if stopped && from.Y-s.at.Pos.Y < 2*skin {
		return hit.Body, true
	}
	s.at.Pos, s.met = from, s.met[:met]
	return ground, false
}

// rests reports whether the character, which has come down to a hit, goes no lower.
func (s *stride) rests(hit space.Hit) bool {
	_, wedged := s.wedged()
	return wedged || s.supports(hit)
}

// wedged reports whether surfaces that are each too steep together hold the character up
// as ground would, and returns the body of one.
func (s *stride) wedged() (ground kernel.ID, ok bool) {
	s.near = s.space.AppendTouches(s.near[:0], s.shape, &s.at, 1.5*skin, &s.filter)
	s.near = slices.DeleteFunc(s.near, func(t space.Touch) bool { return !s.blocks(t.Collider) || t.Normal.Y >= s.flat })
	s.near = s.near[:min(len(s.near), maxWedging)]
	for i, a := range s.near {
		if a.Normal.Y > 0 && s.holds(i) {
			for _, t := range s.near {
				s.meet(space.Hit{Hit: collide.Hit{Point: t.Point, Normal: t.Normal}, Collider: t.Collider, Body: t.Body})
			}
			return a.Body, true
		}
	}
	return ground, false
}

// holds reports whether one of the near surfaces makes with another a groove
// whose bottom is no steeper than ground, or with two others a pit.
func (s *stride) holds(first int) bool {
	a := s.near[first].Normal
	for i := range s.near {
		b := s.near[i].Normal
		across := a.Cross(b)
		if across.Len() < 1e-3 {
			continue
		}
		crease, cos := across.Unit(geom.Vec{}), a.Dot(b)
		bothBear := a.Y >= float64(cos*b.Y) && b.Y >= float64(cos*a.Y)
		if bothBear && float64(crease.Y*crease.Y)+float64(s.flat*s.flat) <= 1 {
			return true
		}
		for _, third := range s.near[:i] {
			// Up is a sum of the three normals, with no weight below zero.
			c := third.Normal
			volume := across.Dot(c)
			if float64(volume*volume) > 1e-6 && min(float64(b.Cross(c).Y*volume), float64(c.Cross(a).Y*volume), float64(across.Y*volume)) >= 0 {
				return true
			}
		}
	}
	return false
}

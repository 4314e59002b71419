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
		if s.isGroove(a, b) {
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

// isGroove reports whether surfaces with two normals meet in a bottom that is no steeper than ground.
func (s *stride) isGroove(a, b geom.Vec) bool {
	across, cos := a.Cross(b), a.Dot(b)
	crease := across.Unit(geom.Vec{})
	bothBear := a.Y >= float64(cos*b.Y) && b.Y >= float64(cos*a.Y)
	return across.Len() >= 1e-3 && bothBear && float64(crease.Y*crease.Y)+float64(s.flat*s.flat) <= 1
}

// ascendsGroove reports whether the touches include both sides of a groove that the
// character is walking up. A push along their normals would take back part of its walk.
func (s *stride) ascendsGroove() bool {
	near := s.touches[:min(len(s.touches), maxWedging)]
	isSide := func(t *space.Touch) bool {
		return t.Normal.Y > 0 && t.Normal.Y < s.flat && t.Normal.Dot(s.heading) < 0 && s.blocks(t.Collider)
	}
	for i := range near {
		for j := range i {
			if isSide(&near[i]) && isSide(&near[j]) && s.isGroove(near[i].Normal, near[j].Normal) {
				return true
			}
		}
	}
	return false
}

// findPinch looks at a place for two facing surfaces that have just become too close for
// the character, such as a floor and a gently sloping ceiling. Getting out of each in turn
// would let it worm on into both, so it stays there, midway between them. One that is far
// too tall, as after a crouch, stays on its floor.
func (s *stride) findPinch(place geom.Vec) {
	there := s.at
	there.Pos = place
	s.near = s.space.AppendTouches(s.near[:0], s.shape, &there, 3*skin, &s.filter)
	s.near = slices.DeleteFunc(s.near, func(t space.Touch) bool { return !s.blocks(t.Collider) || s.movable(t.Body) })
	s.near = s.near[:min(len(s.near), maxWedging)]
	isUnderfoot := func(t space.Touch) bool { return t.Normal.Y >= s.flat && t.Separation > -skin }
	for i, a := range s.near {
		for _, b := range s.near[:i] {
			room, out := a.Separation+b.Separation, geom.V(a.Normal.X+b.Normal.X, 0, a.Normal.Z+b.Normal.Z)
			if room >= 0 || a.Normal.Dot(b.Normal) >= -0.9 {
				continue
			}
			if room > -3*skin && out.Len() > 1e-3 {
				s.at.Pos = place.AddScaled(a.Normal, float64((b.Separation-a.Separation)/2))
				s.pinch = out.Unit(geom.Vec{})
				return
			}
			if room <= -3*skin && (isUnderfoot(a) || isUnderfoot(b)) {
				s.at.Pos = place
			}
		}
	}
}

// clearOfPinch returns the part of a level move that leads no deeper into a pinch.
func (s *stride) clearOfPinch(move geom.Vec) geom.Vec {
	if into := move.Dot(s.pinch); into < 0 {
		return move.AddScaled(s.pinch, -into)
	}
	return move
}

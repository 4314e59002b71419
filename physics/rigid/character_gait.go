package rigid

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// travel makes a level move and then a vertical one. It returns the body that the
// character ends on, and whether the ground or a ceiling stopped it.
func (s *stride) travel(level geom.Vec, rise float64, wasGrounded bool) (ground kernel.ID, grounded, stopped bool) {
	start, walking := s.at.Pos, wasGrounded && rise <= 0
	if s.cross(level) && walking && s.stepHeight > 0 {
		s.climb(start, level)
	}
	if rise > 0 {
		_, stopped = s.slide(geom.Vec{Y: rise}, func(_ *stride, hit space.Hit) bool { return hit.Normal.Y < -0.5 })
		return kernel.ID{}, false, stopped
	}
	reach, before := skin, s.at.Pos
	if walking { // at least as far as the steepest ground can have fallen away
		reach += max(s.snap, float64(level.Len()*s.grade))
	}
	if hit, _, blocked := s.advance(geom.Vec{Y: -reach}); blocked && s.supports(hit) {
		return hit.Body, true, true
	}
	s.at.Pos = before
	if hit, landed := s.slide(geom.Vec{Y: rise}, (*stride).supports); landed {
		return hit.Body, true, true
	}
	wedged := rise < -100*negligible && s.at.Pos.Sub(before).Len() < negligible // between slopes too steep to stand on
	return kernel.ID{}, wedged, wedged
}

// cross makes a level move, up any ground at the same speed over the map, and along
// all else as if it were an upright wall. It reports whether it met such a wall.
func (s *stride) cross(move geom.Vec) (walled bool) {
	wish, floor, before := move, geom.Vec{Y: 1}, geom.Vec{}
	for range maxSlides {
		hit, left, blocked := s.advance(move.Add(geom.Vec{Y: max(0, float64(-move.Dot(floor)/floor.Y))}))
		if !blocked {
			break
		}
		if move = move.Scale(left); hit.Normal.Y >= s.flat {
			floor = hit.Normal
			continue
		}
		wall := geom.V(hit.Normal.X, 0, hit.Normal.Z).Unit(move.Unit(geom.Vec{X: 1}).Neg())
		s.bumps, walled = append(s.bumps, bump{hit.Body, wall}), true
		if move, before = deflect(move, wall, before), wall; move.Dot(wish) <= 0 {
			break
		}
	}
	return walled
}

// climb tries a blocked move again a step higher, and keeps it if that gets further
// and ends on ground within a step.
func (s *stride) climb(start, move geom.Vec) {
	plain, bumps := s.at.Pos, len(s.bumps)
	s.at.Pos = start
	s.advance(geom.Vec{Y: s.stepHeight})
	lifted := s.at.Pos.Y - start.Y
	s.cross(move)
	s.bumps = s.bumps[:bumps]
	if s.at.Pos.Sub(plain).Dot(move) > float64(move.Dot(move)*0.01) {
		hit, _, blocked := s.advance(geom.Vec{Y: -lifted - skin})
		if blocked && hit.Point.Y-(start.Y+s.sole) <= s.stepHeight && s.supports(hit) {
			s.bumps = s.bumps[:0]
			return
		}
	}
	s.at.Pos = plain
}

// supports reports whether the character, which has come down to a hit, can stand there.
// On an edge the normal is the round foot's own, so a ray finds the face behind it.
func (s *stride) supports(hit space.Hit) bool {
	if hit.Normal.Y >= s.flat {
		return true
	}
	if hit.Normal.Y <= 0 || hit.Point.Y-(s.at.Pos.Y+s.sole) > s.stepHeight {
		return false
	}
	behind := hit.Point.AddScaled(geom.V(hit.Normal.X, 0, hit.Normal.Z).Unit(geom.Vec{}), -skin)
	above := skin + float64(skin*s.grade)
	face, ok := s.space.Raycast(behind.Add(geom.Vec{Y: above}), geom.Vec{Y: -1}, above+above, true, &s.filter)
	return ok && face.Distance > 0 && face.Normal.Y >= s.flat
}

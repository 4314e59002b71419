package rigid

import (
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// climb tries a move that a wall blocked again a step higher, and keeps it if that gets
// further and ends on ground within a step.
func (s *stride) climb(from, move, wall geom.Vec) bool {
	plain, bumps, met := s.at.Pos, len(s.bumps), len(s.met)
	defer func() { s.bumps, s.met = s.bumps[:bumps], s.met[:met] }()
	s.at.Pos = from
	s.advance(geom.Vec{Y: s.stepHeight})
	lifted := s.at.Pos.Y - from.Y
	s.cross(move)
	further := func() bool { return s.at.Pos.Sub(plain).Dot(move) > float64(move.Dot(move)*0.01) }
	// At a slant, little of the move is toward the step.
	if further() || s.at.Pos.Sub(plain).Dot(wall) < -negligible && s.climbs(plain, wall) {
		hit, _, blocked := s.advance(geom.Vec{Y: -lifted - skin})
		if !blocked && s.climbs(plain, wall) { // an edge that the foot grazes is far below it
			s.at.Pos.Y += skin
			hit, _, blocked = s.advance(geom.Vec{Y: -s.stepHeight})
		}
		if blocked && s.withinStep(hit, from) && s.supports(hit) {
			return true
		}
		if blocked { // it may be going up the bottom of a groove
			s.slide(geom.Vec{Y: from.Y - s.at.Pos.Y - skin}, (*stride).rests)
			if _, ok := s.wedged(); ok && further() && s.at.Pos.Y-plain.Y <= float64(move.Len()*s.grade)+skin {
				return true
			}
		}
	}
	s.at.Pos = plain
	return false
}

// withinStep reports whether a hit is at most a step above the feet at another place.
func (s *stride) withinStep(hit space.Hit, from geom.Vec) bool {
	return hit.Point.Y-(from.Y+s.sole) <= s.stepHeight
}

// climbs reports whether the character is walking into a surface that it touches at a
// place, and that is the side of a step which it can get onto.
func (s *stride) climbs(from, normal geom.Vec) bool {
	wall, now := geom.V(normal.X, 0, normal.Z).Unit(geom.Vec{}), s.at.Pos
	if s.heading.Dot(wall) > -negligible || s.stepHeight == 0 {
		return false
	}
	defer func() { s.at.Pos = now }()
	s.at.Pos = from
	s.advance(geom.Vec{Y: s.stepHeight})
	lifted := s.at.Pos.Y - from.Y
	if _, left, _ := s.advance(wall.Scale(-3 * skin)); left > 0.5 {
		return false
	}
	hit, _, blocked := s.advance(geom.Vec{Y: -lifted - skin})
	return blocked && hit.Point.Y > from.Y+s.sole && s.withinStep(hit, from) && s.supports(hit)
}

// supports reports whether the character, which has come down to a hit, can stand there.
// On an edge the normal is the round foot's own, so a ray finds the face behind it.
func (s *stride) supports(hit space.Hit) bool {
	if hit.Normal.Y >= s.flat {
		return true
	}
	if hit.Normal.Y <= 0 || !s.withinStep(hit, s.at.Pos) {
		return false
	}
	out := geom.V(hit.Normal.X, 0, hit.Normal.Z).Unit(geom.Vec{})
	if _, ok := s.groundNear(hit.Point.AddScaled(out, -skin), skin+float64(skin*s.grade)); ok {
		return true
	}
	if s.yields(hit.Body) {
		return false
	}
	// The side of a step may slope or be round. A long pace would clear it, so a short one stands on it.
	top, ok := s.groundBeside(hit.Point, out.Neg(), 1)
	if !ok {
		return false
	}
	bottom, ok := s.groundBeside(hit.Point, out, -1)
	return ok && top-bottom <= s.stepHeight
}

// groundNear returns the height of ground that is within a distance above or below a point.
func (s *stride) groundNear(point geom.Vec, within float64) (height float64, ok bool) {
	face, ok := s.space.Raycast(point.Add(geom.Vec{Y: within}), geom.Vec{Y: -1}, within+within, true, &s.filter)
	return face.Point.Y, ok && face.Distance > 0 && face.Normal.Y >= s.flat
}

// groundBeside returns the height of the nearest ground to one side of a point on a steep
// face, and above it (side 1) or below it (side −1), as far as such a face of a step reaches.
func (s *stride) groundBeside(point, dir geom.Vec, side float64) (height float64, ok bool) {
	const samples = 4
	run := float64((float64(s.stepHeight/max(s.grade, 0.5)) + skin) / samples)
	for range samples {
		point = point.AddScaled(dir, run)
		if height, ok = s.groundNear(point, s.stepHeight+skin); ok {
			return height, float64((height-point.Y)*side) > -skin
		}
	}
	return 0, false
}

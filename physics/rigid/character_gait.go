package rigid

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// maxPaces bounds the parts of one long move.
const maxPaces = 32

// A footing is how a move ended.
type footing struct {
	ground   kernel.ID // the body that the character stands on, or zero
	grounded bool
	stopped  bool // by the ground or a ceiling
}

// travel makes a tick's move. One pace climbs one step and snaps down once, so a long
// move over anything but open, level ground is made again in short paces, as it would
// be at a higher tick rate. The single pace stands if it came to the same.
func (s *stride) travel(level geom.Vec, rise float64, wasGrounded bool) footing {
	if s.borne { // it would drop out through the lift's floor
		s.cross(level)
		return footing{grounded: true, stopped: true}
	}
	from, met := s.at.Pos, len(s.met)
	end := s.pace(level, rise, wasGrounded)
	paces := dmath.ClampInt(math.Ceil(float64(level.Len()/max(float64(s.shape.Core()/2), 5*skin))), 1, maxPaces)
	uneven := wasGrounded && rise <= 0 && (!end.grounded || dmath.Abs(s.at.Pos.Y-from.Y) > skin)
	if paces == 1 || !s.walled && !uneven {
		return end
	}
	whole, wholeMet, wholeBumps := s.at.Pos, len(s.met), len(s.bumps)
	s.at.Pos = from
	part, short := float64(1/float64(paces)), footing{grounded: wasGrounded}
	for range paces {
		stopped := short.stopped
		short = s.pace(level.Scale(part), float64(rise*part), short.grounded)
		if rise > 0 && (stopped || short.stopped) {
			rise, short.stopped = 0, true
		}
	}
	apart := s.at.Pos.Sub(whole)
	if !end.grounded {
		apart.Y = 0
	}
	if short.grounded == end.grounded && apart.Len() < 2*skin {
		s.at.Pos, s.met, s.bumps = whole, s.met[:wholeMet], s.bumps[:wholeBumps]
		return end
	}
	s.met, s.bumps = append(s.met[:met], s.met[wholeMet:]...), append(s.bumps[:0], s.bumps[wholeBumps:]...)
	return short
}

// pace makes a level move and then a vertical one.
func (s *stride) pace(level geom.Vec, rise float64, wasGrounded bool) footing {
	from, bumps, met, walking := s.at.Pos, len(s.bumps), len(s.met), wasGrounded && rise <= 0
	if wall, walled := s.cross(level); walled {
		if s.walled = true; walking && s.stepHeight > 0 && s.climb(from, level, wall) {
			s.bumps, s.met = s.bumps[:bumps], s.met[:met]
		}
	}
	if rise > 0 {
		_, stopped := s.slide(geom.Vec{Y: rise}, func(_ *stride, hit space.Hit) bool { return hit.Normal.Y < -0.5 })
		return footing{stopped: stopped}
	}
	reach, before := skin, s.at.Pos
	if walking { // at least as far as the steepest ground can have fallen away
		reach += max(s.snap, float64(level.Len()*s.grade))
	}
	hit, _, blocked := s.advance(geom.Vec{Y: -reach})
	if blocked && s.supports(hit) {
		s.meet(hit)
		return footing{hit.Body, true, true}
	}
	if s.at.Pos = before; blocked && walking {
		if ground, ok := s.wedged(); ok {
			return footing{ground, true, true}
		}
	}
	met = len(s.met)
	if hit, landed := s.slide(geom.Vec{Y: rise}, (*stride).supports); landed {
		return footing{hit.Body, true, true}
	}
	if len(s.met) > met {
		if ground, ok := s.wedged(); ok {
			return footing{ground, true, true}
		}
	}
	if blocked && walking {
		if ground, ok := s.settle(reach - before.Y + s.at.Pos.Y); ok {
			return footing{ground, true, true}
		}
	}
	stuck := rise < -100*negligible && s.at.Pos.Sub(before).Len() < negligible
	return footing{grounded: stuck, stopped: stuck}
}

// cross makes a level move, up any ground at the same speed over the map, and along
// all else as if it were an upright wall. It returns the normal of the first such wall.
func (s *stride) cross(move geom.Vec) (first geom.Vec, walled bool) {
	wish, floor, before := move, geom.Vec{Y: 1}, geom.Vec{}
	for range maxSlides {
		hit, left, blocked := s.advance(move.Add(geom.Vec{Y: max(0, float64(-move.Dot(floor)/floor.Y))}))
		if !blocked {
			break
		}
		s.meet(hit)
		if move = move.Scale(left); hit.Normal.Y >= s.flat {
			floor = hit.Normal
			continue
		}
		downhill := geom.V(floor.X, 0, floor.Z).Unit(move.Unit(geom.Vec{X: 1}).Neg()) // for a level ceiling over a ramp
		wall := geom.V(hit.Normal.X, 0, hit.Normal.Z).Unit(downhill)
		if s.bumps = append(s.bumps, bump{hit.Body, wall}); !walled {
			first, walled = wall, true
		}
		if move, before = deflect(move, wall, before), wall; move.Dot(wish) <= 0 {
			break
		}
	}
	return first, walled
}

package rigid

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

const (
	skin       = 0.01 // the gap that a character keeps, so that it slides without touching
	negligible = 1e-6 // a shorter move is none
	maxSlides  = 5    // surfaces in one move
	maxPushes  = 4    // rounds of getting out of colliders
	maxIgnored = 16   // colliders in one stride whose masks leave the character out
)

// A stride is one character's move in one step. Only its buffers outlast it.
type stride struct {
	space  *space.Space
	shape  *collide.Shape
	at     geom.Frame // of the shape
	offset geom.Vec   // from the body to the shape
	sole   float64    // the height of the shape's lowest point, from at
	layer  uint16
	filter space.Filter

	flat, grade      float64 // the cosine and the tangent of the steepest ground
	stepHeight, snap float64

	touches []space.Touch
	bumps   []bump
}

// A bump is a body that was in the way.
type bump struct {
	body   kernel.ID
	normal geom.Vec // level, and out of the body
}

func (s *stride) begin(e *engine, id kernel.ID, tuning *Walker) error {
	body, _ := e.space.Body(id)
	def, _ := e.space.Collider(id)
	if def.Shape.Hollow() {
		return errors.New("a character's collider must be convex, such as a capsule")
	}
	pose, slope := body.Pose.Then(&def.Local), dmath.Clamp(tuning.MaxSlope.Or(0.8), 0.001, 1.5)
	*s = stride{
		space: e.space, shape: def.Shape, at: pose.Frame(), offset: pose.Pos.Sub(body.Pose.Pos),
		layer: def.Layer, filter: space.Filter{Mask: def.Mask, Skip: append(s.filter.Skip[:0], id)},
		flat: dmath.Cos(slope), grade: dmath.Tan(slope),
		stepHeight: dmath.Clamp(tuning.StepHeight.Or(0.3), 0, maxOffset), snap: dmath.Clamp(tuning.Snap.Or(0.3), 0, maxOffset),
		touches: s.touches[:0], bumps: s.bumps[:0],
	}
	s.sole = s.shape.Bounds(&s.at).Min.Y - s.at.Pos.Y
	return nil
}

func (s *stride) blocks(collider kernel.ID) bool {
	def, _ := s.space.Collider(collider)
	return def.Mask&s.layer != 0
}

// advance moves in a line until it is a skin from a collider. It returns the part of
// the move that is left.
func (s *stride) advance(move geom.Vec) (hit space.Hit, left float64, blocked bool) {
	length := move.Len()
	if length < negligible {
		return hit, 0, false
	}
	dir := move.Scale(float64(1 / length))
	for {
		hit, blocked = s.space.Cast(s.shape, &s.at, dir, length+skin, &s.filter)
		if !blocked || s.blocks(hit.Collider) || len(s.filter.Skip) > maxIgnored {
			break
		}
		s.filter.Skip = append(s.filter.Skip, hit.Collider)
	}
	free := length
	if blocked {
		free = dmath.Clamp(hit.Distance-float64(skin/max(-hit.Normal.Dot(dir), 1e-3)), 0, length)
	}
	s.at.Pos = s.at.Pos.AddScaled(dir, free)
	return hit, 1 - float64(free/length), blocked
}

// slide moves along whatever is in the way, until it meets what stops it.
func (s *stride) slide(move geom.Vec, stops func(*stride, space.Hit) bool) (space.Hit, bool) {
	wish, before := move, geom.Vec{}
	for range maxSlides {
		hit, left, blocked := s.advance(move)
		if !blocked || stops != nil && stops(s, hit) {
			return hit, blocked
		}
		if move = deflect(move.Scale(left), hit.Normal, before); move.Dot(wish) <= 0 {
			break
		}
		before = hit.Normal
	}
	return space.Hit{}, false
}

// deflect turns a move along a plane or, if that leads into the plane before it, along
// their crease.
func deflect(move, normal, before geom.Vec) geom.Vec {
	along := move.AddScaled(normal, -move.Dot(normal))
	if along.Dot(before) >= 0 || normal.Dot(before) > 0.9999 {
		return along
	}
	crease := normal.Cross(before).Unit(geom.Vec{})
	return crease.Scale(move.Dot(crease))
}

// ride follows the body that the character stood on. The game has already moved a
// kinematic one, and the solver is about to move a dynamic one.
func (s *stride) ride(platform kernel.ID, dt float64) {
	body, ok := s.space.Body(platform)
	if !ok || body.Kind == space.Fixed {
		return
	}
	feet, there := s.at.Pos.Add(geom.Vec{Y: s.sole}), s.at
	var move geom.Vec
	if body.Kind == space.Dynamic {
		move = body.Linear.Add(body.Angular.Cross(feet.Sub(body.Center))).Scale(dt)
		move.Y = 0 // the ground is found again where it is
	} else if body.Pose != body.Last {
		move = body.Pose.Apply(body.Last.Undo(feet)).Sub(feet)
		there.Pos = there.Pos.Add(move)
	}
	if move.Len() < negligible {
		return
	}
	s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &there, 10*skin, &s.filter)
	if !slices.ContainsFunc(s.touches, func(t space.Touch) bool { return t.Body == platform }) {
		return // the game has put the character somewhere else
	}
	kept := len(s.filter.Skip)
	s.filter.Skip = append(s.filter.Skip, platform)
	s.slide(move, nil)
	s.filter.Skip = s.filter.Skip[:kept]
}

// pushOut leaves what has come too close. A dynamic body gives way instead, unless it
// is underfoot.
func (s *stride) pushOut() {
	for range maxPushes {
		var shift geom.Vec
		s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &s.at, skin, &s.filter)
		for _, t := range s.touches {
			depth := skin - t.Separation - shift.Dot(t.Normal)
			if depth < skin/5 || !s.blocks(t.Collider) {
				continue
			}
			if t.Normal.Y >= max(s.flat, 0.5) { // straight up, or it would creep downhill
				shift.Y += float64(depth / t.Normal.Y)
			} else if body, _ := s.space.Body(t.Body); body.Kind != space.Dynamic {
				shift = shift.AddScaled(t.Normal, depth)
			}
		}
		if shift == (geom.Vec{}) {
			return
		}
		s.at.Pos = s.at.Pos.Add(shift)
	}
}

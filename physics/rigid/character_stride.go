package rigid

import (
	"errors"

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
	maxIgnored = 64   // colliders and bodies that one stride passes through
)

// A stride is one character's move in one step. Only its buffers outlast it.
type stride struct {
	world  *kernel.World
	space  *space.Space
	dt     float64
	shape  *collide.Shape
	at     geom.Frame // of the shape
	offset geom.Vec   // from the body to the shape
	sole   float64    // the height of the shape's lowest point, from at
	layer  uint16
	filter space.Filter

	flat, grade      float64 // the cosine and the tangent of the steepest ground
	stepHeight, snap float64

	heading  geom.Vec                      // the level move that it means to make, if it is walking
	passes   func(*stride, kernel.ID) bool // the bodies that do not block the present move; nil for none
	carrier  kernel.ID                     // the platform that is carrying it
	carriage geom.Vec                      // and the move of that
	walled   bool                          // a level move has met a wall
	crush    Crush                         // zero if nothing crushes it
	struck   bool                          // the crush is from a sweep in this stride
	borne    bool                          // it is deep in a body that has crushed it from below
	pinch    geom.Vec                      // the level way out of a gap that has narrowed to its size, or zero

	touches, near []space.Touch // results of queries; near is for wedges
	met           []space.Touch // for events; one for each time that it met a collider
	bumps         []bump
}

// A bump is a body that was in the way.
type bump struct {
	body   kernel.ID
	normal geom.Vec // level, and out of the body
}

func (s *stride) begin(e *engine, id kernel.ID, body *geom.Pose, dt float64) error {
	tuning, _ := Walkers.Get(e.world, id)
	def, _ := e.space.Collider(id)
	if def.Shape.Hollow() {
		return errors.New("a character's collider must be convex, such as a capsule")
	}
	pose, slope := body.Then(&def.Local), dmath.Clamp(tuning.MaxSlope.Or(0.8), 0.001, 1.5)
	*s = stride{
		world: e.world, space: e.space, dt: dt, shape: def.Shape, at: pose.Frame(), offset: pose.Pos.Sub(body.Pos),
		layer: def.Layer, filter: space.Filter{Mask: def.Mask, Skip: append(s.filter.Skip[:0], id)},
		flat: dmath.Cos(slope), grade: dmath.Tan(slope),
		stepHeight: dmath.Clamp(tuning.StepHeight.Or(0.3), 0, maxOffset), snap: dmath.Clamp(tuning.Snap.Or(0.3), 0, maxOffset),
		touches: s.touches[:0], near: s.near[:0], met: s.met[:0], bumps: s.bumps[:0],
	}
	s.crush, _ = Crushes.Get(e.world, id)
	s.sole = s.shape.Bounds(&s.at).Min.Y - s.at.Pos.Y
	return nil
}

func (s *stride) blocks(collider kernel.ID) bool {
	def, _ := s.space.Collider(collider)
	return def.Mask&s.layer != 0
}

func (s *stride) meet(hit space.Hit) {
	s.met = append(s.met, space.Touch{Collider: hit.Collider, Body: hit.Body, Point: hit.Point, Normal: hit.Normal})
}

// passSensors meets the sensors on the line from another place, if that is so far that
// the character may have gone right through one.
func (s *stride) passSensors(from geom.Vec) {
	path, there, kept := s.at.Pos.Sub(from), s.at, len(s.filter.Skip)
	length := path.Len()
	there.Pos, s.filter.Sensors = from, true
	for length > s.shape.Core() && len(s.filter.Skip) <= maxIgnored {
		hit, ok := s.space.Cast(s.shape, &there, path.Scale(float64(1/length)), length, &s.filter)
		if !ok {
			break
		}
		if def, _ := s.space.Collider(hit.Collider); def.Sensor {
			s.meet(hit)
		}
		s.filter.Skip = append(s.filter.Skip, hit.Collider)
	}
	s.filter.Skip, s.filter.Sensors = s.filter.Skip[:kept], false
}

// castAt casts the shape at one body.
func (s *stride) castAt(body kernel.ID, from *geom.Frame, dir geom.Vec, length float64) (space.Hit, bool) {
	s.filter.Only = body
	hit, ok := s.space.Cast(s.shape, from, dir, length, &s.filter)
	s.filter.Only = kernel.ID{}
	return hit, ok && s.blocks(hit.Collider)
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
		if !blocked || s.blocks(hit.Collider) && (s.passes == nil || !s.passes(s, hit.Body)) || len(s.filter.Skip) > maxIgnored {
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
		if !blocked {
			break
		}
		s.meet(hit)
		if stops != nil && stops(s, hit) {
			return hit, true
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

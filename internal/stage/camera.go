package stage

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Auto is the mode of a camera that frames everything.
const Auto = "auto"

const (
	defaultFOV          = 60
	defaultCameraHeight = 100
	autoFOV             = 40
	autoAspect          = 1.6
	autoMargin          = 1.06
)

// A Camera is a point of view. Its target is never its position, and Up is never along the line between them.
type Camera struct {
	Mode                 string // the scene's, or Auto
	Position, Target, Up dmath.Vec3
	FOV                  float64 // vertical, in degrees
	ViewHeight           float64 // 0 unless orthographic
}

// Axes returns unit vectors to the right of the view, up it and into it.
func (c Camera) Axes() (right, up, forward dmath.Vec3) {
	forward = c.Target.Sub(c.Position)
	forward = forward.Div(forward.Norm())
	right = forward.Cross(c.Up)
	right = right.Div(right.Norm())
	return right, right.Cross(forward), forward
}

// aim reads a camera block. At is the transform of the entity that it names, if that was found.
// A camera that follows a missing entity frames everything.
func aim(block value.Value, at kernel.Transform, found bool, set *Set) Camera {
	var origin dmath.Vec3
	c := Camera{Mode: block.Get("mode").Text(), Up: dmath.Vec3{0, 1, 0}, FOV: dmath.Clamp(number(block.Get("fov"), defaultFOV), 1, 179)}
	switch c.Mode {
	case "fixed", "free-fly":
		c.Position, c.Target = vector(block.Get("position"), origin), vector(block.Get("lookAt"), origin)
	case "follow":
		if !found || !near(at.Pos) {
			return set.Framing(autoAspect)
		}
		turn := dmath.Identity()
		if block.Get("space").Text() == "local" {
			turn = unit(at.Rotation())
		}
		c.Position = at.Pos.Add(turn.Rotate(vector(block.Get("offset"), origin)))
		c.Target = at.Pos.Add(turn.Rotate(vector(block.Get("lookOffset"), origin)))
	case "top-down-ortho":
		center := block.Get("center")
		c.Target = dmath.Vec3{number(center.At(0), 0), 0, number(center.At(1), 0)}
		c.Position = c.Target.Add(dmath.Vec3{0, max(number(block.Get("cameraHeight"), defaultCameraHeight), 1e-3), 0})
		c.ViewHeight = max(number(block.Get("viewHeight"), 20), 1e-3)
	default:
		return set.Framing(autoAspect)
	}
	line := c.Target.Sub(c.Position)
	if line.Norm() < 1e-6 {
		c.Target = c.Position.Add(dmath.Vec3{0, 0, -1})
	} else if dmath.Hypot(line[0], 0, line[2]) < float64(1e-6*line.Norm()) {
		c.Up = dmath.Vec3{0, 0, -1}
	}
	return c
}

// Framing returns a camera that sees all of the set in a view of that width over height.
func (s *Set) Framing(aspect float64) Camera {
	back := dmath.Vec3{0, 1.1, 1}
	if s.sideView {
		back = dmath.Vec3{0, 0.2, 1}
	}
	c := Camera{Mode: Auto, Position: back, Up: dmath.Vec3{0, 1, 0}, FOV: autoFOV}
	right, up, forward := c.Axes()
	tall := float64(dmath.Tan(dmath.Radians(autoFOV/2)) / autoMargin)
	center, distance := s.Bounds.Center(), 1.0
	for _, corner := range s.Bounds.Corners() {
		p := corner.Sub(center)
		across := max(float64(dmath.Abs(p.Dot(right))/aspect), dmath.Abs(p.Dot(up)))
		distance = max(distance, float64(across/tall)-p.Dot(forward))
	}
	c.Position, c.Target = center.Sub(forward.Scale(distance)), center
	return c
}

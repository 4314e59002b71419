package stage

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The colours of colliders that have no renderable.
var (
	stillColor  = [3]uint8{0x7d, 0x86, 0x94}
	movingColor = [3]uint8{0xf2, 0xa6, 0x41}
	sensorColor = [3]uint8{0x5c, 0xe1, 0xe6}
)

// collider returns the shape that an entity has for physics. It reads components
// by name, so that drawing links no engine.
func (s *Stage) collider(w *kernel.World, id kernel.ID, at kernel.Transform) (Prop, bool) {
	if c := w.Get(id, "collider3d"); c.Defined() {
		p, ok := s.solid(c.Get("shape"))
		body := w.Get(id, "rigidbody")
		p.Color = colorOf(body.Defined() && body.Get("body").Text() != "fixed")
		if c.Get("sensor").Bool() {
			p.Color, p.Faint = sensorColor, true
		}
		return posed(p, at, c.Get("offset"), c.Get("rotOffset")), ok
	}
	// The planar engines ignore rotation and scale, and have no third extent.
	p := Prop{Shape: Box, Pos: at.Pos, Rot: dmath.Identity()}
	if c := w.Get(id, "collider"); c.Defined() {
		x, z := widths(c)
		if c.Get("shape").Text() == "circle" {
			x = twice(c.Get("radius"))
			p.Shape, z = Cylinder, x
		}
		p.Size, p.Color = dmath.Vec3{x, 1, z}, colorOf(w.Has(id, "kinematicBody"))
		return p, true
	}
	for _, name := range [...]string{"platformBody", "platformSolid"} {
		if c := w.Get(id, name); c.Defined() {
			x, y := widths(c)
			p.Size, p.Color = dmath.Vec3{x, y, 2}, colorOf(name == "platformBody")
			if name == "platformBody" {
				p.Size[2] = 1
			}
			return p, true
		}
	}
	return p, false
}

// solid returns a collider3d's shape. A heightfield has none: the terrain is drawn anyway.
func (s *Stage) solid(shape value.Value) (Prop, bool) {
	width := twice(shape.Get("radius"))
	switch shape.Get("type").Text() {
	case "ball":
		return Prop{Shape: Sphere, Size: one.Scale(width)}, true
	case "cuboid":
		return Prop{Shape: Box, Size: dmath.Vec3{twice(shape.Get("hx")), twice(shape.Get("hy")), twice(shape.Get("hz"))}}, true
	case "capsule":
		return Prop{Shape: Capsule, Size: dmath.Vec3{width, twice(shape.Get("halfHeight")) + width, width}}, true
	case "convexHull", "trimesh":
		return Prop{Shape: Triangles, Size: one, Mesh: s.meshes.of(shape)}, true
	default:
		return Prop{}, false
	}
}

func colorOf(moves bool) [3]uint8 {
	if moves {
		return movingColor
	}
	return stillColor
}

func widths(c value.Value) (a, b float64) {
	half := c.Get("halfExtents")
	return twice(half.At(0)), twice(half.At(1))
}

func twice(half value.Value) float64 { return float64(2 * number(half, 0.5)) }

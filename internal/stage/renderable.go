package stage

import (
	"encoding/hex"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const maxParts = 256

var (
	one       = dmath.Vec3{1, 1, 1}
	plainGrey = [3]uint8{0xb8, 0xbe, 0xc8}
)

func hidden(look value.Value) bool {
	visible, opacity := look.Get("visible"), look.Get("opacity")
	return visible.Kind() == value.KindBool && !visible.Bool() || number(opacity, 1) <= 0
}

// hasShape reports whether a renderable has a form of its own, and so does not take a plugin's.
func hasShape(look value.Value) bool {
	shape := drawing.Shape(look.Get("shape").Text())
	return knownShape(shape) == shape || look.Get("size").Defined()
}

// knownShape returns a shape that needs no mesh, or else a box.
func knownShape(shape drawing.Shape) drawing.Shape {
	switch shape {
	case drawing.Sphere, drawing.Cylinder, drawing.Capsule, drawing.Cone:
		return shape
	default:
		return drawing.Box
	}
}

// A part is a prop in its entity's frame.
type part struct {
	Prop
	upright bool // it ignores the entity's rotation and scale

	body    *drawing.Body // if not nil, this is drawn, and the prop is only a box around it
	painted bool          // the prop's colour replaces the body's
}

// primitive returns the shape of a renderable, or of one of its parts.
func primitive(look value.Value) part {
	rot := look.Get("rot")
	return part{Prop: Prop{
		Shape: knownShape(drawing.Shape(look.Get("shape").Text())), Size: vector(look.Get("size"), one), Color: plainGrey,
		Pos: vector(look.Get("offset"), dmath.Vec3{}),
		Rot: unit(dmath.Quat{rot.At(0).Float(), rot.At(1).Float(), rot.At(2).Float(), rot.At(3).Float()}),
	}}
}

// posed puts a part in the world. The page's entities.js does the same.
func (own part) posed(at kernel.Transform) Prop {
	if own.upright {
		at = kernel.Transform{Pos: at.Pos}
	}
	p := own.Prop
	p.Pos, p.Rot = at.ToWorld(own.Pos), at.Rotation().Mul(own.Rot)
	if scale, ok := at.Scale.Get(); ok {
		for i := range p.Size { // each of the prop's axes stretches as the entity does along it
			var axis dmath.Vec3
			axis[i] = p.Size[i]
			p.Size[i] = own.Rot.Rotate(axis).Mul(scale).Norm()
		}
	}
	return p
}

func paint(p part, look value.Value) part {
	if color, ok := parseColor(look.Get("color").Text()); ok {
		p.Color = color
	}
	if opacity := look.Get("opacity"); opacity.Kind() == value.KindNumber && p.Textured() {
		p.Opacity = float64(p.Opacity * dmath.Clamp(number(opacity, 1), 0, 1))
	} else if opacity.Kind() == value.KindNumber {
		p.Faint = opacity.Float() < 1
	}
	return p
}

// parseColor reads #rrggbb or #rgb.
func parseColor(s string) (color [3]uint8, ok bool) {
	if len(s) == len("#rgb") {
		s = string([]byte{s[0], s[1], s[1], s[2], s[2], s[3], s[3]})
	}
	if len(s) != len("#rrggbb") || s[0] != '#' {
		return color, false
	}
	_, err := hex.Decode(color[:], []byte(s[1:]))
	return color, err == nil
}

func number(v value.Value, fallback float64) float64 {
	if v.Kind() != value.KindNumber || !(dmath.Abs(v.Float()) <= reach) {
		return fallback
	}
	return v.Float()
}

func vector(v value.Value, fallback dmath.Vec3) dmath.Vec3 {
	if v.Kind() != value.KindArray {
		return fallback
	}
	return dmath.Vec3{number(v.At(0), fallback[0]), number(v.At(1), fallback[1]), number(v.At(2), fallback[2])}
}

// unit returns q at length 1, or the identity if it names no rotation.
func unit(q dmath.Quat) dmath.Quat {
	if most := max(dmath.Abs(q[0]), dmath.Abs(q[1]), dmath.Abs(q[2]), dmath.Abs(q[3])); !(most > 1/reach && most < reach) {
		return dmath.Identity()
	}
	return q.Unit()
}

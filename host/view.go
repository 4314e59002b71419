package host

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A View is a camera, and the picture that the player sees through it.
type View struct {
	Position, Target, Up dmath.Vec3
	FOV                  float64 // vertical, in degrees
	ViewHeight           float64 // above 0 for an orthographic camera, which has no FOV
	Width, Height        float64 // of the picture, in pixels
}

// SceneView returns the view of w that a scene's camera block gives. If that is
// undefined, the view frames everything.
func SceneView(w *kernel.World, camera value.Value, width, height float64) View {
	c := stage.New(camera).Set(w).Camera
	return View{c.Position, c.Target, c.Up, c.FOV, c.ViewHeight, width, height}
}

// A lens maps between the world and a view's pixels.
type lens struct {
	View
	right, up, forward dmath.Vec3
	pixel              float64 // its size in the world: at depth 1, unless the view is orthographic
}

func (v View) lens() (lens, error) {
	l := lens{View: v}
	l.right, l.up, l.forward = stage.Camera{Position: v.Position, Target: v.Target, Up: v.Up}.Axes()
	switch {
	case !(v.Width > 0 && v.Height > 0) || !dmath.IsFinite(v.Width+v.Height):
		return l, fmt.Errorf("the view is %v by %v pixels; expected sizes above 0", v.Width, v.Height)
	case !(l.up.Norm() > 0.5):
		return l, errors.New("the view has no direction; expected a target apart from its position, and an up across the line between them")
	case v.ViewHeight > 0 && dmath.IsFinite(v.ViewHeight):
		l.pixel = float64(v.ViewHeight / v.Height)
	case v.ViewHeight == 0 && v.FOV > 0 && v.FOV < 180:
		l.pixel = float64(float64(2*dmath.Tan(dmath.Radians(float64(v.FOV/2)))) / v.Height)
	default:
		return l, fmt.Errorf("the view has a FOV of %v and a view height of %v; expected a FOV between 0 and 180, or a height above 0", v.FOV, v.ViewHeight)
	}
	return l, nil
}

// A ray has a direction of length 1.
type ray struct{ origin, direction dmath.Vec3 }

func (r ray) at(distance float64) dmath.Vec3 { return r.origin.Add(r.direction.Scale(distance)) }

func (l lens) through(pixel dmath.Vec2) ray {
	aside := l.right.Scale(pixel[0] - float64(l.Width/2)).Add(l.up.Scale(float64(l.Height/2) - pixel[1])).Scale(l.pixel)
	if l.ViewHeight > 0 {
		return ray{l.Position.Add(aside), l.forward}
	}
	direction := l.forward.Add(aside)
	return ray{l.Position, direction.Div(direction.Norm())}
}

// project returns the pixel that shows a point, unless that is behind the camera.
func (l lens) project(point dmath.Vec3) (pixel dmath.Vec2, ahead bool) {
	p := point.Sub(l.Position)
	size, depth := l.pixel, p.Dot(l.forward)
	if l.ViewHeight == 0 {
		size = float64(size * depth)
	}
	return dmath.Vec2{float64(l.Width/2) + float64(p.Dot(l.right)/size), float64(l.Height/2) - float64(p.Dot(l.up)/size)}, depth > 0
}

func (l lens) clamp(pixel dmath.Vec2) dmath.Vec2 {
	return dmath.Vec2{dmath.Clamp(pixel[0], 0, l.Width), dmath.Clamp(pixel[1], 0, l.Height)}
}

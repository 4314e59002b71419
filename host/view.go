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
	stage.Lens
	width, height float64
}

func (v View) lens() (lens, error) {
	camera := stage.Camera{Position: v.Position, Target: v.Target, Up: v.Up, FOV: v.FOV, ViewHeight: v.ViewHeight}
	l := lens{camera.Lens(float64(v.Width / v.Height)), v.Width, v.Height}
	orthographic, perspective := v.ViewHeight > 0 && dmath.IsFinite(v.ViewHeight), v.ViewHeight == 0 && v.FOV > 0 && v.FOV < 180
	switch {
	case !(v.Width > 0 && v.Height > 0) || !dmath.IsFinite(v.Width+v.Height):
		return l, fmt.Errorf("the view is %v by %v pixels; expected sizes above 0", v.Width, v.Height)
	case !(l.Up.Norm() > 0.5):
		return l, errors.New("the view has no direction; expected a target apart from its position, and an up across the line between them")
	case !orthographic && !perspective:
		return l, fmt.Errorf("the view has a FOV of %v and a view height of %v; expected a FOV between 0 and 180, or a height above 0", v.FOV, v.ViewHeight)
	}
	return l, nil
}

// A ray has a direction of length 1.
type ray struct{ origin, direction dmath.Vec3 }

func (r ray) at(distance float64) dmath.Vec3 { return r.origin.Add(r.direction.Scale(distance)) }

func (l lens) through(pixel dmath.Vec2) ray {
	right, up := l.Offset(float64(float64(2*pixel[0])/l.width)-1, 1-float64(float64(2*pixel[1])/l.height), 1)
	if l.Orthographic {
		return ray{l.Eye.Add(right).Add(up), l.Forward}
	}
	direction := l.Forward.Add(right).Add(up)
	return ray{l.Eye, direction.Div(direction.Norm())}
}

// pixelOf returns the pixel that shows a point, unless that is behind the camera.
func (l lens) pixelOf(point dmath.Vec3) (pixel dmath.Vec2, ahead bool) {
	p := l.Project(point)
	shown := p.Div(float64(2 * l.W(p[2])))
	return dmath.Vec2{float64((0.5 + shown[0]) * l.width), float64((0.5 - shown[1]) * l.height)}, p[2] > 0
}

func (l lens) clamp(pixel dmath.Vec2) dmath.Vec2 {
	return dmath.Vec2{dmath.Clamp(pixel[0], 0, l.width), dmath.Clamp(pixel[1], 0, l.height)}
}

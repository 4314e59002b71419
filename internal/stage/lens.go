package stage

import "github.com/molen-sim/molen/dmath"

// A Lens is a camera's projection, which drawing and picking share. In its own
// space z is the depth, and x and y are within ±W(z) where they are in view.
type Lens struct {
	Eye, Right, Up, Forward dmath.Vec3
	HalfWide, HalfTall      float64 // of the view: at depth 1, unless it is orthographic
	Orthographic            bool
}

// Lens returns the camera's projection onto a view of that width over height.
func (c Camera) Lens(aspect float64) Lens {
	l := Lens{Eye: c.Position, Orthographic: c.ViewHeight > 0}
	l.Right, l.Up, l.Forward = c.Axes()
	l.HalfTall = dmath.Tan(dmath.Radians(float64(c.FOV / 2)))
	if l.Orthographic {
		l.HalfTall = float64(c.ViewHeight / 2)
	}
	l.HalfWide = float64(l.HalfTall * aspect)
	return l
}

// Project returns a point of the world in the lens's space.
func (l *Lens) Project(point dmath.Vec3) dmath.Vec3 {
	p := point.Sub(l.Eye)
	return dmath.Vec3{float64(p.Dot(l.Right) / l.HalfWide), float64(p.Dot(l.Up) / l.HalfTall), p.Dot(l.Forward)}
}

// W returns the perspective divisor at a depth.
func (l *Lens) W(depth float64) float64 {
	if l.Orthographic {
		return 1
	}
	return depth
}

// Offset returns how far right of the view's axis, and above it, a point at some
// depth is. x and y say where it shows, from -1 to 1.
func (l *Lens) Offset(x, y, depth float64) (right, up dmath.Vec3) {
	w := l.W(depth)
	return l.Right.Scale(float64(float64(x*l.HalfWide) * w)), l.Up.Scale(float64(float64(y*l.HalfTall) * w))
}

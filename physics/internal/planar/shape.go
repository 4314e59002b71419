package planar

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A Shape is a circle or a box. Its sizes are finite and not negative.
type Shape struct {
	Centre      dmath.Vec2
	Half        dmath.Vec2 // zero for a circle
	Radius      float64    // zero for a box
	Layer, Mask uint32
}

// A Probe looks for shapes nearer than Radius to the box from Lo to Hi. It is
// a circle when the two are equal. It sees a shape if the layer of either is
// in the mask of the other.
type Probe struct {
	Lo, Hi      dmath.Vec2
	Radius      float64
	Layer, Mask uint32
	Skip        int // the place in the list of a shape to ignore, or None
}

// None stands for no place in the list, and comes before them all.
const None = -1

// MoveTo makes p the circle around (x, y).
func (p *Probe) MoveTo(x, y float64) {
	p.Lo[0], p.Lo[1], p.Hi[0], p.Hi[1] = x, y, x, y
}

func (p *Probe) sees(layer, mask uint32) bool { return p.Mask&layer|p.Layer&mask != 0 }

// finds reports whether p sees and touches s, which is at place i.
func (p *Probe) finds(s *Shape, i int) bool {
	return p.sees(s.Layer, s.Mask) && i != p.Skip && p.touches(s)
}

func (p *Probe) touches(s *Shape) bool {
	return p.near(s.Centre[0]-s.Half[0], s.Centre[1]-s.Half[1], s.Centre[0]+s.Half[0], s.Centre[1]+s.Half[1], s.Radius)
}

// near is the contact test, for a box grown by a radius. Rounding never
// reverses an order, so it holds for any larger box and radius if it holds for
// these: bounds need no safety margin.
func (p *Probe) near(left, low, right, high, radius float64) bool {
	x := min(p.Hi[0]-left, right-p.Lo[0], 0)
	y := min(p.Hi[1]-low, high-p.Lo[1], 0)
	reach := p.Radius + radius
	return float64(x*x)+float64(y*y) < float64(reach*reach)
}

// coincident is the distance below which an offset gives no usable direction.
const coincident = 1e-6

// Contact returns the direction and distance that take the circle of radius r
// around (x, y) out of s. The two must touch. It works in scalars because Go
// keeps arrays out of registers.
func (s *Shape) Contact(x, y, r float64) (nx, ny, depth float64) {
	cx, cy := s.Centre[0], s.Centre[1]
	dx, dy := x-cx, y-cy
	if s.Radius == 0 {
		dx = x - dmath.Clamp(x, cx-s.Half[0], cx+s.Half[0])
		dy = y - dmath.Clamp(y, cy-s.Half[1], cy+s.Half[1])
	}
	reach := r + s.Radius
	if length := math.Sqrt(float64(dx*dx) + float64(dy*dy)); length >= coincident {
		return float64(dx / length), float64(dy / length), reach - length
	}
	if s.Radius != 0 {
		return 1, 0, reach
	}

	// The centre is inside the box, and leaves by the nearest side.
	outX, outY := (s.Half[0]+r)-math.Abs(x-cx), (s.Half[1]+r)-math.Abs(y-cy)
	if outX < outY {
		return side(x, cx), 0, outX
	}
	return 0, side(y, cy), outY
}

func side(v, centre float64) float64 {
	if v < centre {
		return -1
	}
	return 1
}

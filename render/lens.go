package render

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/stage"
)

// A lens maps the world to a grid of samples, and clips what is out of view.
type lens struct {
	stage.Lens
	near          float64
	width, height int
}

func lensOf(c stage.Camera, width, height int) lens {
	return lens{c.Lens(ratio(width, height)), min(0.05, float64(c.Target.Sub(c.Position).Norm()/100)), width, height}
}

func ratio(a, b int) float64 { return float64(float64(a) / float64(b)) }

// unproject returns the point at some depth behind the middle of a sample.
func (l *lens) unproject(x, y int, depth float64) dmath.Vec3 {
	right, up := l.Offset(ratio(2*x+1-l.width, l.width), ratio(l.height-2*y-1, l.height), depth)
	return l.Eye.Add(right).Add(up).Add(l.Forward.Scale(depth))
}

const planes = 5

// inside returns how far p is within each side of the view, and the near plane.
func (l *lens) inside(p dmath.Vec3) [planes]float64 {
	w := l.W(p[2])
	return [planes]float64{p[2] - l.near, w + p[0], w - p[0], w + p[1], w - p[1]}
}

// outside returns a bit for each plane that p is beyond.
func (l *lens) outside(p dmath.Vec3) (bits uint8) {
	for i, d := range l.inside(p) {
		if d < 0 {
			bits |= 1 << i
		}
	}
	return bits
}

// misses reports whether a prop is wholly out of view.
func (l *lens) misses(p *stage.Prop) bool {
	bits := ^uint8(0)
	for _, corner := range p.Corners() {
		bits &= l.outside(l.Project(corner))
	}
	return bits != 0
}

// clip appends to kept the part of a polygon that is within a plane.
func (l *lens) clip(kept, polygon []vertex, plane int) []vertex {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		da, db := l.inside(a.pos)[plane], l.inside(b.pos)[plane]
		if da >= 0 {
			kept = append(kept, a)
		}
		if (da >= 0) == (db >= 0) {
			continue
		}
		if da < 0 { // both triangles on an edge must cut it at the same point
			a, b, da, db = b, a, db, da
		}
		t := float64(da / (da - db))
		kept = append(kept, vertex{between(a.pos, b.pos, t), between(a.normal, b.normal, t), between(a.color, b.color, t), between(a.uv, b.uv, t)})
	}
	return kept
}

func between(a, b dmath.Vec3, t float64) dmath.Vec3 { return a.Add(b.Sub(a).Scale(t)) }

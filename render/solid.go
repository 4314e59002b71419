package render

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/stage"
)

const (
	segments = 24 // around a round shape
	arc      = segments / 4
)

// circle holds cosines and sines.
var circle = func() (c [segments]dmath.Vec2) {
	for i := range c {
		angle := float64(2 * math.Pi * ratio(i, segments))
		c[i] = dmath.Vec2{dmath.Cos(angle), dmath.Sin(angle)}
	}
	return c
}()

// A solid is a prop as triangles in the world, anticlockwise from outside.
type solid struct {
	vertices []vertex
	indices  []int
	twoSided bool

	prop  *stage.Prop
	color dmath.Vec3
}

// A ring is a radius and a height in a cube of side 1, and the outward normal there.
type ring struct{ radius, y, out, up float64 }

// shape makes s the triangles of p, in the buffers that it has.
func (s *solid) shape(p *stage.Prop) *solid {
	*s = solid{vertices: s.vertices[:0], indices: s.indices[:0], twoSided: p.Mesh != nil, prop: p}
	s.color = dmath.Vec3{float64(p.Color[0]), float64(p.Color[1]), float64(p.Color[2])}
	base := []ring{{0, -0.5, 0, -1}, {0.5, -0.5, 0, -1}}
	switch p.Shape {
	case drawing.Box:
		s.box()
	case drawing.Sphere:
		s.rounded(0.5)
	case drawing.Capsule:
		s.rounded(float64(min(p.Size[0], p.Size[1], p.Size[2]) / max(p.Size[1]+p.Size[1], 1e-9)))
	case drawing.Cylinder:
		s.lathe(base...)
		s.lathe(ring{0.5, -0.5, 1, 0}, ring{0.5, 0.5, 1, 0})
		s.lathe(ring{0.5, 0.5, 0, 1}, ring{0, 0.5, 0, 1})
	case drawing.Cone:
		s.lathe(base...)
		s.lathe(ring{0.5, -0.5, 2, 1}, ring{0, 0.5, 2, 1})
	case drawing.Triangles:
		s.mesh(p.Mesh)
	}
	return s
}

func (s *solid) add(point, normal dmath.Vec3) {
	size := s.prop.Size
	normal = normal.Mul(dmath.Vec3{size[1], size[2], size[0]}).Mul(dmath.Vec3{size[2], size[0], size[1]})
	s.vertices = append(s.vertices, vertex{pos: s.prop.ToWorld(point), normal: direction(s.prop.Rot.Rotate(normal)), color: s.color})
}

// direction returns v at length 1, or straight up if it has none.
func direction(v dmath.Vec3) dmath.Vec3 {
	if length := dmath.Sqrt(v.Dot(v)); length > 0 {
		return v.Scale(float64(1 / length))
	}
	return dmath.Vec3{0, 1, 0}
}

func (s *solid) box() {
	for face := range 6 {
		var normal, u, v dmath.Vec3
		sign := float64(1 - face/3*2)
		normal[face%3], u[(face+1)%3], v[(face+2)%3] = sign, sign, 1
		right, down := dmath.Vec3{normal[2], 0, -normal[0]}, dmath.Vec3{0, -1, 0} // of a material's image
		if normal[1] != 0 {
			right, down = dmath.Vec3{1, 0, 0}, dmath.Vec3{0, 0, normal[1]}
		}
		n := len(s.vertices)
		for _, corner := range [...]dmath.Vec3{normal.Sub(u).Sub(v), normal.Add(u).Sub(v), normal.Add(u).Add(v), normal.Sub(u).Add(v)} {
			s.add(corner.Scale(0.5), normal)
			s.vertices[len(s.vertices)-1].uv = dmath.Vec3{1 + corner.Dot(right), 1 + corner.Dot(down), 0}.Scale(0.5)
		}
		s.indices = append(s.indices, n, n+1, n+2, n, n+2, n+3)
	}
}

// rounded makes a tube whose ends are domes of that height.
func (s *solid) rounded(dome float64) {
	var rings [2 * (arc + 1)]ring
	for i, c := range circle[:arc+1] {
		r := ring{float64(c[0] / 2), 0.5 - dome + float64(dome*c[1]), float64(dome * c[0]), float64(c[1] / 2)}
		rings[arc+1+i], rings[arc-i] = r, ring{r.radius, -r.y, r.out, -r.up}
	}
	s.lathe(rings[:]...)
}

// lathe turns an outline, given from the bottom up, about Y.
func (s *solid) lathe(rings ...ring) {
	for row, r := range rings {
		n := len(s.vertices)
		down := 0.5 - r.y
		if s.prop.Material != nil && s.prop.Shape == drawing.Sphere {
			down = 0.5 - float64(dmath.Asin(dmath.Clamp(r.y+r.y, -1, 1))/math.Pi)
		}
		for i := range segments + 1 { // the first corner comes again, one image further on
			c := circle[i%segments]
			around, y := dmath.Vec3{c[1], 0, c[0]}, dmath.Vec3{0, 1, 0}
			s.add(around.Scale(r.radius).Add(y.Scale(r.y)), around.Scale(r.out).Add(y.Scale(r.up)))
			s.vertices[n+i].uv = dmath.Vec3{ratio(i, segments) + 0.5, down, 0} // the seam is at the back
			// A flat end takes the image as a disc.
			if rings[0].y == rings[len(rings)-1].y {
				s.vertices[n+i].uv = dmath.Vec3{0.5 - float64(c[0]*r.radius), 0.5 + float64(float64(c[1]*r.radius)*r.up), 0}
			}
			if a, below := n+i, n+i-segments-1; row > 0 && i < segments {
				s.indices = append(s.indices, below, below+1, a+1, below, a+1, a)
			}
		}
	}
}

// mesh gives each triangle corners of its own, so that it is lit flat.
func (s *solid) mesh(m *stage.Mesh) {
	for i := 0; i < len(m.Indices); i += 3 {
		a, b, c := m.Positions[m.Indices[i]], m.Positions[m.Indices[i+1]], m.Positions[m.Indices[i+2]]
		normal := b.Sub(a).Cross(c.Sub(a))
		for _, index := range m.Indices[i : i+3] {
			n := len(s.vertices)
			s.add(m.Positions[index], normal)
			s.indices = append(s.indices, n)
			if m.UVs != nil {
				s.vertices[n].uv = dmath.Vec3{m.UVs[index][0], m.UVs[index][1], 0}
			}
			if m.Colors != nil {
				s.vertices[n].color = s.color.Mul(m.Colors[index])
			}
		}
	}
}

package collide

import "github.com/molen-sim/molen/physics/internal/geom"

// maxExamined is the most triangles that hidden tests along its line.
const maxExamined = 4096

// hidden reports whether an odd number of a mesh's other triangles lie between a point
// and the middle of one. Then the point is not on the side of the surface that this
// triangle's plane says, as when it is just over the brow of a hill.
func (m *meshData) hidden(t *triangle, from geom.Vec) (odd bool, work int64) {
	// Off the very middle, so that the line does not run along the edges of a regular grid.
	to := t.at[0].Scale(0.31).AddScaled(t.at[1], 0.33).AddScaled(t.at[2], 0.36)
	p, budget := newPath(from, to.Sub(from), geom.Vec{}, 1), maxExamined
	var other triangle
	m.walk(&p, func(id int32) bool {
		m.load(id, &other)
		if when, ok := pierce(from, p.dir, other.at[0], other.at[1], other.at[2]); ok && when < 1-1e-6 {
			odd = !odd
		}
		budget--
		return budget > 0
	})
	return odd, p.work
}

// onBorder reports whether a point of a triangle is where the surface ends.
func (m *meshData) onBorder(t *triangle, at geom.Vec) bool {
	var room [6][2]int32
	for k := range t.at {
		edge := t.at[(k+1)%3].Sub(t.at[k])
		if edge.Cross(at.Sub(t.at[k])).Dot(t.normal) > float64(onEdge*edge.Len()) {
			continue
		}
		sharing, to := 0, t.corners[(k+1)%3]
		for _, others := range m.fan(t.corners[k], &room) {
			if others[0] == to || others[1] == to {
				sharing++
			}
		}
		if sharing < 2 {
			return true
		}
	}
	return false
}

// slender reports whether a shape is so thin that its center can be nearer to a surface
// than the bumps under its ends are high.
func (s *Shape) slender() bool { return s.reach > float64(8*s.core) }

func (s *Shape) thin() bool { return s.reach > float64(25*s.core) }

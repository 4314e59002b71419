package worldgen

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

var up = dmath.Vec3{0, 1, 0}

// A mesh is the flat faces that have one material.
type mesh struct {
	material                 string
	points, normals, colours []dmath.Vec3
	uvs                      []dmath.Vec2
	indices                  []int
}

// surfaces collects faces by their material.
type surfaces struct {
	meshes []*mesh
	points int
}

func (s *surfaces) full() bool { return s.points > maxPoints }

// face adds a convex polygon, wound to be seen from one side.
func (s *surfaces) face(p paint, side dmath.Vec3, corners ...dmath.Vec3) {
	var normal dmath.Vec3
	for i := 2; i < len(corners); i++ {
		normal = normal.Add(corners[i-1].Sub(corners[0]).Cross(corners[i].Sub(corners[0])))
	}
	if normal.Norm() < 1e-9 || s.full() {
		return
	}
	if normal = normal.Div(normal.Norm()); normal.Dot(side) < 0 {
		normal = normal.Scale(-1)
		slices.Reverse(corners)
	}
	at := slices.IndexFunc(s.meshes, func(m *mesh) bool { return m.material == p.material })
	if at < 0 {
		at, s.meshes = len(s.meshes), append(s.meshes, &mesh{material: p.material})
	}
	m, start := s.meshes[at], len(s.meshes[at].points)
	for i, c := range corners {
		m.points, m.normals, m.colours = append(m.points, c), append(m.normals, normal), append(m.colours, p.colour)
		if i >= 2 {
			m.indices = append(m.indices, start, start+i-1, start+i)
		}
	}
	m.uvs = append(m.uvs, p.place(normal, corners)...)
	s.points += len(corners)
}

// wall adds an upright face, which looks outward.
func (s *surfaces) wall(p paint, a, b dmath.Vec2, low, high float64) {
	if high > low {
		s.face(p, lift(outward(a, b), 0), lift(a, low), lift(b, low), lift(b, high), lift(a, high))
	}
}

func (s *surfaces) walls(p paint, rings polygon, low, high float64) {
	for _, r := range rings {
		for i, a := range r {
			s.wall(p, a, r.at(i+1), low, high)
		}
	}
}

// cover fills a polygon at the heights of a plane.
func (s *surfaces) cover(p paint, rings polygon, side dmath.Vec3, plane ground) {
	for _, piece := range rings.trapezoids() {
		corners := make([]dmath.Vec3, len(piece))
		for i, c := range piece {
			corners[i] = lift(c, plane.at(c))
		}
		s.face(p, side, corners...)
	}
}

// loft joins a ring to a higher one of as many points.
func (s *surfaces) loft(p paint, lower ring, low float64, upper ring, high float64) {
	for i, a := range lower {
		b, c, d := lower.at(i+1), upper.at(i+1), upper[i]
		side := lift(outward(a.Add(d), b.Add(c)), 0)
		if high == low {
			side = up
		}
		s.face(p, side, lift(a, low), lift(b, low), lift(c, high), lift(d, high))
	}
}

func (s *surfaces) prism(p paint, rings polygon, low, high float64) {
	s.walls(p, rings, low, high)
	s.cover(p, rings, up, ground{height: high})
	s.cover(p, rings, up.Scale(-1), ground{height: low})
}

// offset returns a ring with each edge moved outward.
func (r ring) offset(by float64) ring {
	moved := make(ring, len(r))
	for i, p := range r {
		a, b := outward(r.at(i-1), p), outward(p, r.at(i+1))
		moved[i] = p.Add(a.Add(b).Scale(div(by, max(1+a.Dot(b), 0.25))))
	}
	return moved
}

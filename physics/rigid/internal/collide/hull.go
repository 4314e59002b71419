package collide

import "github.com/molen-sim/molen/physics/internal/geom"

// maxVerts keeps a hull within 124 faces and 186 edges, so a byte names any of them.
const maxVerts = 64

// A hull is a convex polyhedron, or a triangle with a face on each side.
type hull struct {
	verts []geom.Vec
	faces []face
	edges []edge
}

// A face lies where normal·p = offset. No vertex of its hull is beyond that.
type face struct {
	normal geom.Vec // unit, outward
	offset float64
	loop   []uint8 // its vertices, counterclockwise from outside
}

type edge struct {
	from, to    uint8    // vertices
	left, right uint8    // faces; left's loop runs from, to
	out         geom.Vec // halfway between their normals, of any length
}

// link derives the edges from the faces. It reports whether they close up.
func (h *hull) link() bool {
	var owner [maxVerts][maxVerts]uint8 // 1 + the face
	sides := 0
	for i, f := range h.faces {
		for k, from := range f.loop {
			owner[from][f.loop[(k+1)%len(f.loop)]] = uint8(i + 1)
			sides++
		}
	}
	for from := range h.verts {
		for to := range from {
			if left, right := owner[from][to], owner[to][from]; left != 0 && right != 0 {
				out := h.faces[left-1].normal.Add(h.faces[right-1].normal)
				h.edges = append(h.edges, edge{uint8(from), uint8(to), left - 1, right - 1, out})
			}
		}
	}
	return sides == 2*len(h.edges) && len(h.verts)+len(h.faces) == len(h.edges)+2
}

// unitCube has vertex i on the positive side of axis k if bit k of i is set.
// Face 2k looks along axis k, and face 2k+1 against it.
var unitCube = func() hull {
	h := hull{faces: []face{
		{geom.Vec{X: 1}, 1, []uint8{1, 3, 7, 5}},
		{geom.Vec{X: -1}, 1, []uint8{0, 4, 6, 2}},
		{geom.Vec{Y: 1}, 1, []uint8{2, 6, 7, 3}},
		{geom.Vec{Y: -1}, 1, []uint8{0, 1, 5, 4}},
		{geom.Vec{Z: 1}, 1, []uint8{4, 5, 7, 6}},
		{geom.Vec{Z: -1}, 1, []uint8{0, 2, 3, 1}},
	}}
	for i := range 8 {
		h.verts = append(h.verts, geom.V(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1)))
	}
	h.link()
	return h
}()

func cuboidHull(half geom.Vec) hull {
	h := hull{make([]geom.Vec, 8), make([]face, 6), unitCube.edges}
	for i, v := range unitCube.verts {
		h.verts[i] = geom.V(float64(v.X*half.X), float64(v.Y*half.Y), float64(v.Z*half.Z))
	}
	for i, f := range unitCube.faces {
		h.faces[i] = face{f.normal, f.normal.Abs().Dot(half), f.loop}
	}
	return h
}

// A flat is the storage of a triangle as a convex shape. It points into itself,
// so it belongs in a Scratch: on the stack it would escape.
type flat struct {
	shape Shape
	verts [3]geom.Vec
	faces [2]face
	edges [3]edge
}

var flatLoops = [2][3]uint8{{0, 1, 2}, {0, 2, 1}}

// set returns the triangle, which lasts until the next call and has no mass.
// Face 0 is the side from which a, b, c run counterclockwise, and edge i starts
// at vertex i.
func (t *flat) set(a, b, c geom.Vec) *Shape {
	n := b.Sub(a).Cross(c.Sub(a)).Unit(geom.Vec{Y: 1})
	t.verts = [3]geom.Vec{a, b, c}
	t.faces[0], t.faces[1] = face{n, n.Dot(a), flatLoops[0][:]}, face{n.Neg(), -n.Dot(a), flatLoops[1][:]}
	t.edges[0] = edge{0, 1, 0, 1, b.Sub(a).Cross(n)}
	t.edges[1] = edge{1, 2, 0, 1, c.Sub(b).Cross(n)}
	t.edges[2] = edge{2, 0, 0, 1, a.Sub(c).Cross(n)}
	t.shape.kind, t.shape.hull = kindHull, hull{t.verts[:], t.faces[:], t.edges[:]}
	return &t.shape
}

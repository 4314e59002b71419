package stage

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
)

const (
	maxHullPoints = 4096    // later ones are left out
	latticeSteps  = 1 << 19 // keeps a volume within 63 bits
)

// A lattice is points rounded to integers, where which side of a plane one lies on is exact.
type lattice [][3]int64

func latticeOf(points []dmath.Vec3) lattice {
	b := Bounds{points[0], points[0]}
	for _, p := range points {
		b.grow(p)
	}
	l := make(lattice, len(points))
	for i, p := range points {
		for axis, x := range p {
			if extent := b.Max[axis] - b.Min[axis]; extent > 0 {
				l[i][axis] = dmath.Int64(float64(float64((x-b.Min[axis])/extent) * latticeSteps))
			}
		}
	}
	return l
}

func (l lattice) from(a, b int) [3]int64 {
	return [3]int64{l[b][0] - l[a][0], l[b][1] - l[a][1], l[b][2] - l[a][2]}
}

func (l lattice) normal(face [3]int) [3]int64 {
	u, v := l.from(face[0], face[1]), l.from(face[0], face[2])
	return [3]int64{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
}

// above is positive if a point is on the outer side of a face.
func (l lattice) above(face [3]int, point int) int64 {
	n, d := l.normal(face), l.from(face[0], point)
	return n[0]*d[0] + n[1]*d[1] + n[2]*d[2]
}

// seed returns the faces of a tetrahedron, or none if the points lie in a plane.
func (l lattice) seed() [][3]int {
	first := func(fits func(i int) bool) int {
		for i := range l {
			if fits(i) {
				return i
			}
		}
		return 0
	}
	b := first(func(i int) bool { return l[i] != l[0] })
	c := first(func(i int) bool { return l.normal([3]int{0, b, i}) != [3]int64{} })
	d := first(func(i int) bool { return l.above([3]int{0, b, c}, i) != 0 })
	if d == 0 {
		return nil
	}
	if l.above([3]int{0, b, c}, d) > 0 {
		b, c = c, b
	}
	return [][3]int{{0, b, c}, {b, 0, d}, {c, b, d}, {0, c, d}}
}

// hull returns the triangles of the convex hull of points. Each point in turn
// replaces the faces that it sees with a fan to their rim.
func hull(points []dmath.Vec3) (indices []int) {
	if len(points) < 4 {
		return nil
	}
	l := latticeOf(points[:min(len(points), maxHullPoints)])
	faces := l.seed()
	var edges [][2]int
	opened := map[[2]int]bool{}
	for p := range l {
		edges = edges[:0]
		faces = slices.DeleteFunc(faces, func(f [3]int) bool {
			seen := l.above(f, p) > 0
			if seen {
				edges = append(edges, [2]int{f[0], f[1]}, [2]int{f[1], f[2]}, [2]int{f[2], f[0]})
			}
			return seen
		})
		for _, e := range edges {
			opened[e] = true
		}
		for _, e := range edges {
			if !opened[[2]int{e[1], e[0]}] {
				faces = append(faces, [3]int{e[0], e[1], p})
			}
		}
		clear(opened)
	}
	for _, f := range faces {
		indices = append(indices, f[:]...)
	}
	return indices
}

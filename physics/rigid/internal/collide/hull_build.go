package collide

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	maxHullPoints = 4096
	// latticeSteps keeps a triple product of lattice vectors within 63 bits.
	latticeSteps = 1 << 20
)

// NewHull returns the convex hull of some points. If that has more than 64 corners,
// it keeps those that stand out furthest.
func NewHull(points []geom.Vec) (*Shape, error) {
	if len(points) < 4 || len(points) > maxHullPoints {
		return nil, fmt.Errorf("a convex hull has %d points, expected 4 to %d", len(points), maxHullPoints)
	}
	for i, p := range points {
		if v := p.Abs(); !(max(v.X, v.Y, v.Z) <= maxSize) {
			return nil, fmt.Errorf("a convex hull's point %d is %v, expected coordinates within ±%.0f", i, p.Array(), maxSize)
		}
	}
	w, err := wrap(points)
	if err != nil {
		return nil, err
	}
	s := &Shape{kind: kindHull, hull: w.merge()}
	s.weighHull()
	return s, nil
}

// A wrapping is a hull of triangles that grows by its furthest point. Which of them
// a point sees is decided exactly, on a lattice, so that they always close up.
type wrapping struct {
	points    []geom.Vec
	lattice   [][3]int64
	facets    []facet
	tolerance float64 // what is this near a plane is in it
}

type facet struct {
	corners [3]int
	normal  geom.Vec
	area    float64
}

func wrap(points []geom.Vec) (*wrapping, error) {
	box := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		box = box.Union(&geom.Box{Min: p, Max: p})
	}
	extent := box.Max.Sub(box.Min)
	size := extent.Len()
	first, thickness := widestTetrahedron(points)
	if thickness < max(minSize, float64(2e-5*size)) {
		return nil, errors.New("a convex hull's points lie in one plane, or within 0.001 of one, expected a solid")
	}
	w := &wrapping{points: points, tolerance: max(min(float64(1e-3*size), float64(thickness/16), slop/2), float64(2e-6*size))}
	step := func(x, whole float64) int64 { return dmath.Int64(float64(float64(x/whole)*latticeSteps) + 0.5) }
	for _, p := range points {
		p = p.Sub(box.Min)
		w.lattice = append(w.lattice, [3]int64{step(p.X, extent.X), step(p.Y, extent.Y), step(p.Z, extent.Z)})
	}
	a, b, c, d := first[0], first[1], first[2], first[3]
	if w.sees(d, [3]int{a, b, c}) {
		b, c = c, b
	}
	w.facets = []facet{w.facet(a, b, c), w.facet(a, d, b), w.facet(b, d, c), w.facet(c, d, a)}
	w.grow()
	return w, nil
}

// widestTetrahedron returns four points that are far apart, and how far the last is
// from the plane of the others.
func widestTetrahedron(points []geom.Vec) (corners [4]int, height float64) {
	pick := func(measure func(geom.Vec) float64) (best int) {
		height = -1
		for i, p := range points {
			if d := measure(p.Sub(points[corners[0]])); d > height {
				best, height = i, d
			}
		}
		return best
	}
	corners[0] = pick(geom.Vec.Len)
	corners[1] = pick(geom.Vec.Len)
	along := points[corners[1]].Sub(points[corners[0]])
	corners[2] = pick(func(p geom.Vec) float64 { return along.Cross(p).Len() })
	normal := along.Cross(points[corners[2]].Sub(points[corners[0]])).Unit(geom.Vec{})
	corners[3] = pick(func(p geom.Vec) float64 { return math.Abs(normal.Dot(p)) })
	return corners, height
}

func (w *wrapping) facet(a, b, c int) facet {
	n := w.points[b].Sub(w.points[a]).Cross(w.points[c].Sub(w.points[a]))
	return facet{[3]int{a, b, c}, n.Unit(geom.Vec{}), n.Len()}
}

func (w *wrapping) height(point int, over *facet) float64 {
	return w.points[point].Sub(w.points[over.corners[0]]).Dot(over.normal)
}

func (w *wrapping) sees(point int, corners [3]int) bool {
	from := func(i int) (x, y, z int64) {
		p, o := &w.lattice[i], &w.lattice[corners[0]]
		return p[0] - o[0], p[1] - o[1], p[2] - o[2]
	}
	ux, uy, uz := from(corners[1])
	vx, vy, vz := from(corners[2])
	x, y, z := from(point)
	return x*(uy*vz-uz*vy)+y*(uz*vx-ux*vz)+z*(ux*vy-uy*vx) > 0
}

// grow stops at maxVerts corners, which 2·maxVerts − 4 triangles have.
func (w *wrapping) grow() {
	outside := make([]int, len(w.points))
	for i := range outside {
		outside[i] = i
	}
	for round := 0; round < 4*maxVerts && len(w.facets) < 2*maxVerts-4; round++ {
		next, furthest := -1, 0.0
		outside = slices.DeleteFunc(outside, func(point int) bool {
			most := w.tolerance
			for i := range w.facets {
				if h := w.height(point, &w.facets[i]); h > most && w.sees(point, w.facets[i].corners) {
					most = h
				}
			}
			if most > w.tolerance && most > furthest {
				next, furthest = point, most
			}
			return most == w.tolerance
		})
		if next < 0 {
			return
		}
		w.add(next)
	}
}

// add replaces the triangles that a point sees with a cone from their rim.
func (w *wrapping) add(point int) {
	var sides [][2]int
	w.facets = slices.DeleteFunc(w.facets, func(f facet) bool {
		seen := w.sees(point, f.corners)
		for k := 0; seen && k < 3; k++ {
			sides = append(sides, [2]int{f.corners[k], f.corners[(k+1)%3]})
		}
		return seen
	})
	for _, side := range sides {
		if !slices.Contains(sides, [2]int{side[1], side[0]}) {
			w.facets = append(w.facets, w.facet(side[0], side[1], point))
		}
	}
}

package collide

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// merge makes one face of the triangles in a plane, so that a body can rest on all
// of it. Where the result is not sound it tries a finer tolerance, and at last none.
func (w *wrapping) merge() hull {
	slices.SortStableFunc(w.facets, func(a, b facet) int { return cmp.Compare(b.area, a.area) })
	for _, tolerance := range [...]float64{w.tolerance, float64(w.tolerance / 100)} {
		if h, ok := w.assemble(w.outlines(tolerance), tolerance); ok {
			return h
		}
	}
	h, _ := w.assemble(w.outlines(-1), w.tolerance)
	return h
}

// outlines floods from each triangle, the largest first, over those in its plane, and
// returns the loop of points around each patch.
func (w *wrapping) outlines(tolerance float64) (loops [][]int) {
	taken := make([]bool, len(w.facets))
	for seed := range w.facets {
		if taken[seed] {
			continue
		}
		plane := &w.facets[seed]
		loop := slices.Clone(plane.corners[:])
		taken[seed] = true
		for grown := true; grown; {
			grown = false
			for i := range w.facets {
				f := &w.facets[i]
				off := func(point int) bool { return -w.height(point, plane) > tolerance }
				if !taken[i] && !slices.ContainsFunc(f.corners[:], off) {
					loop, taken[i] = annex(loop, f.corners)
					grown = grown || taken[i]
				}
			}
		}
		loops = append(loops, loop)
	}
	return loops
}

// annex adds a triangle to a loop that it borders on, if that leaves a simple loop.
func annex(loop []int, corners [3]int) ([]int, bool) {
	for k, to := range corners {
		from, tip := corners[(k+1)%3], corners[(k+2)%3]
		i := slices.Index(loop, from)
		switch {
		case i < 0 || loop[(i+1)%len(loop)] != to:
		case !slices.Contains(loop, tip):
			return slices.Insert(loop, i+1, tip), true
		case len(loop) > 3 && loop[(i+len(loop)-1)%len(loop)] == tip:
			return slices.Delete(loop, i, i+1), true
		}
	}
	return loop, false
}

// assemble makes a hull of the loops, without the points that are on fewer than three
// of them. It reports whether they close up, and are flat and convex.
func (w *wrapping) assemble(loops [][]int, tolerance float64) (h hull, sound bool) {
	faces := make([]int, len(w.points))
	for _, point := range slices.Concat(loops...) {
		faces[point]++
	}
	index := make([]uint8, len(w.points))
	for point, n := range faces {
		if n >= 3 {
			index[point], h.verts = uint8(len(h.verts)), append(h.verts, w.points[point])
		}
	}
	sound = true
	for _, loop := range loops {
		var f face
		for _, point := range loop {
			if faces[point] >= 3 {
				f.loop = append(f.loop, index[point])
			}
		}
		if len(f.loop) < 3 {
			return h, false
		}
		sound = h.fit(&f, tolerance) && sound
		h.faces = append(h.faces, f)
	}
	return h, h.link() && sound
}

// fit finds a face's plane, and reports whether it is flat and convex.
func (h *hull) fit(f *face, tolerance float64) bool {
	at := func(k int) geom.Vec { return h.verts[f.loop[k%len(f.loop)]] }
	for k := 2; k < len(f.loop); k++ {
		f.normal = f.normal.Add(at(k - 1).Sub(at(0)).Cross(at(k).Sub(at(0))))
	}
	f.normal = f.normal.Unit(geom.Vec{Y: 1})
	_, f.offset = support(h.verts, f.normal)
	for k := range f.loop {
		turn := at(k + 1).Sub(at(k)).Cross(at(k + 2).Sub(at(k + 1))).Dot(f.normal)
		if turn < 0 || f.offset-f.normal.Dot(at(k)) > float64(4*tolerance) {
			return false
		}
	}
	return true
}

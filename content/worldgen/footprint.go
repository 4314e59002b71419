package worldgen

import (
	"math/bits"
	"slices"

	"github.com/molen-sim/molen/dmath"
)

const (
	maxWings = 4
	snap     = 0.9  // metres
	slack    = 1e-6 // so that rounding decides no tie
)

// A rectangle is turned so that its first half extent lies along axis.
type rectangle struct{ centre, axis, half dmath.Vec2 }

func (r rectangle) across() dmath.Vec2 { return dmath.Vec2{-r.axis[1], r.axis[0]} }

func (r rectangle) at(u, v float64) dmath.Vec2 {
	return r.centre.Add(r.axis.Scale(u)).Add(r.across().Scale(v))
}

func (r rectangle) local(p dmath.Vec2) dmath.Vec2 {
	return dmath.Vec2{p.Sub(r.centre).Dot(r.axis), p.Sub(r.centre).Dot(r.across())}
}

// part returns a box of r's frame as a rectangle whose axis is its long one.
func (r rectangle) part(b bounds) rectangle {
	middle := b.low.Add(b.high).Scale(0.5)
	part := rectangle{r.at(middle[0], middle[1]), r.axis, b.high.Sub(b.low).Scale(0.5)}
	if part.half[1] > part.half[0]+slack {
		return part.turned()
	}
	return part
}

func (r rectangle) turned() rectangle {
	return rectangle{r.centre, r.across(), dmath.Vec2{r.half[1], r.half[0]}}
}

func (r rectangle) area() float64       { return mul(4, mul(r.half[0], r.half[1])) }
func (r rectangle) elongation() float64 { return div(r.half[0], r.half[1]) }

// grown returns the corners of the rectangle with each side moved out.
func (r rectangle) grown(by float64) ring {
	u, v := max(r.half[0]+by, 0), max(r.half[1]+by, 0)
	return ring{r.at(-u, -v), r.at(u, -v), r.at(u, v), r.at(-u, v)}
}

// A footprint is a cleaned polygon, with the building on the same side of every edge.
type footprint struct {
	rings    polygon
	area     float64
	centroid dmath.Vec2
	box      rectangle
	snapped  bool
	wings    []rectangle
}

// cleaned drops the points that add nothing, and gives the ring a positive area.
func cleaned(r ring) ring {
	for i, kept := 0, 0; len(r) >= 3 && kept < len(r); {
		if i %= len(r); distanceToSegment(r[i], r.at(i-1), r.at(i+1)) < 0.05 {
			r, kept = slices.Delete(r, i, i+1), 0
		} else {
			i, kept = i+1, kept+1
		}
	}
	if area, _ := r.measure(); area < 0 {
		slices.Reverse(r)
	}
	return r
}

// touches reports whether the edges of two rings meet.
func touches(r, s ring) bool {
	straddles := func(a, b, c, d dmath.Vec2) bool { return mul(b.Sub(a).Cross(c.Sub(a)), b.Sub(a).Cross(d.Sub(a))) < 0 }
	for i, a := range r {
		for j, c := range s {
			if b, d := r.at(i+1), s.at(j+1); straddles(a, b, c, d) && straddles(c, d, a, b) || distanceToSegment(a, c, d) < slack || distanceToSegment(c, a, b) < slack {
				return true
			}
		}
	}
	return false
}

// newFootprint returns nil for a polygon that is too small to build on.
func newFootprint(p polygon) *footprint {
	f := &footprint{rings: polygon{cleaned(p[0])}}
	if f.area, f.centroid = f.rings[0].measure(); f.area < 4 {
		return nil
	}
	if f.box = boxAround(f.rings[0]); f.box.half[1] < 0.75 {
		return nil
	}
	for _, hole := range p[1:] {
		hole = cleaned(hole)
		area, _ := hole.measure()
		if area >= 1 && f.rings.holds(hole[0]) && !slices.ContainsFunc(f.rings, func(r ring) bool { return touches(r, hole) || polygon{hole}.holds(r[0]) }) {
			slices.Reverse(hole)
			f.rings, f.area = append(f.rings, hole), f.area-area
		}
	}
	f.findWings()
	return f
}

// boxAround returns the box along the main axis.
func boxAround(r ring) rectangle {
	var sum, longest dmath.Vec2
	for i, a := range r {
		edge := r.at(i + 1).Sub(a)
		angle := mul(4, dmath.Atan2(edge[1], edge[0]))
		sum = sum.Add(dmath.Vec2{dmath.Cos(angle), dmath.Sin(angle)}.Scale(edge.Norm()))
		if edge.Norm() > longest.Norm()+slack {
			longest = edge
		}
	}
	angle := div(dmath.Atan2(sum[1], sum[0]), 4)
	if dmath.Abs(angle) < 1e-12 {
		angle = 0
	}
	// Of the four directions, the longest edge's is the one that turns with the outline.
	frame := rectangle{centre: r[0], axis: dmath.Vec2{dmath.Cos(angle), dmath.Sin(angle)}}
	for frame.axis.Dot(longest) < mul(0.7, longest.Norm()) {
		frame = frame.turned()
	}
	local := make(ring, len(r))
	for i, p := range r {
		local[i] = frame.local(p)
	}
	return frame.part(boundsOf(local))
}

// wallLines returns where the walls lie along each axis of the box, if all follow one.
func (f *footprint) wallLines() (lines [2][]float64, ok bool) {
	for _, r := range f.rings {
		for i := range r {
			a, b := f.box.local(r[i]), f.box.local(r.at(i+1))
			extent, axis := dmath.Vec2{dmath.Abs(b[0] - a[0]), dmath.Abs(b[1] - a[1])}, 0
			if extent[1] < extent[0] {
				axis = 1
			}
			if extent[axis] > max(snap, mul(0.1763, extent[1-axis])) { // tan 10°
				return lines, false
			}
			at := lerp(a[axis], b[axis], 0.5)
			if !slices.ContainsFunc(lines[axis], func(x float64) bool { return dmath.Abs(x-at) < 0.3 }) {
				lines[axis] = append(lines[axis], at)
			}
		}
	}
	slices.Sort(lines[0])
	slices.Sort(lines[1])
	return lines, len(lines[0]) > 1 && len(lines[1]) > 1
}

// findWings snaps the walls to their lines, and covers the cells between those with rectangles.
func (f *footprint) findWings() {
	lines, ok := f.wallLines()
	if f.snapped = ok; !ok || max(len(lines[0]), len(lines[1])) > 2*maxWings {
		return
	}
	var cells uint64 // eight to a row
	for j := range len(lines[1]) - 1 {
		for i := range len(lines[0]) - 1 {
			if f.rings.holds(f.box.at(lerp(lines[0][i], lines[0][i+1], 0.5), lerp(lines[1][j], lines[1][j+1], 0.5))) {
				cells |= 1 << (8*j + i)
			}
		}
	}
	var chosen []uint64
	for n, blocks := 1, maximalBlocks(cells); n <= maxWings && chosen == nil; n++ {
		chosen = cover(cells, blocks, n)
	}
	if len(chosen) == 0 {
		return
	}
	for _, block := range chosen {
		low, high := bits.TrailingZeros64(block), bits.Len64(block)-1
		f.wings = append(f.wings, f.box.part(bounds{dmath.Vec2{lines[0][low%8], lines[1][low/8]}, dmath.Vec2{lines[0][high%8+1], lines[1][high/8+1]}}))
	}
	for _, r := range f.rings {
		for i := range r {
			p := f.box.local(r[i])
			r[i] = f.box.at(nearest(lines[0], p[0]), nearest(lines[1], p[1]))
		}
	}
}

func nearest(xs []float64, to float64) float64 {
	best := xs[0]
	for _, x := range xs {
		if dmath.Abs(x-to) < dmath.Abs(best-to) {
			best = x
		}
	}
	return best
}

// maximalBlocks returns the rectangles of cells that no larger one holds.
func maximalBlocks(cells uint64) (blocks []uint64) {
	for corner := range 64 {
		for width := 1; corner%8+width < 8; width++ {
			row := (uint64(1)<<width - 1) << corner
			for block := row; row != 0 && block&^cells == 0; block |= row {
				if !slices.ContainsFunc(blocks, func(b uint64) bool { return block&^b == 0 }) {
					blocks = append(slices.DeleteFunc(blocks, func(b uint64) bool { return b&^block == 0 }), block)
				}
				row <<= 8
			}
		}
	}
	return blocks
}

// cover returns at most n blocks that hold all the cells, or nil.
func cover(cells uint64, blocks []uint64, n int) []uint64 {
	if cells == 0 {
		return []uint64{}
	}
	for _, block := range blocks {
		if n > 0 && block&cells&-cells != 0 {
			if rest := cover(cells&^block, blocks, n-1); rest != nil {
				return append(rest, block)
			}
		}
	}
	return nil
}

func (f *footprint) kind() string {
	switch {
	case len(f.rings) > 1:
		return "courtyard"
	case len(f.wings) == 1:
		return "box"
	case len(f.wings) > 1:
		return "wings"
	}
	return "irregular"
}

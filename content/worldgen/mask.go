package worldgen

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A grid cuts a batch's bounds into the squares of its masks.
type grid struct {
	bounds
	side float64
	size [2]int
}

func newGrid(b bounds) grid {
	extent := b.high.Sub(b.low)
	g := grid{bounds: b, side: max(1, div(max(extent[0], extent[1]), 400))}
	for axis := range g.size {
		g.size[axis] = dmath.ClampInt(dmath.Ceil(div(extent[axis], g.side)), 1, 401)
	}
	return g
}

func (g *grid) index(axis int, x float64) int {
	return dmath.ClampInt(dmath.Floor(div(x-g.low[axis], g.side)), 0, g.size[axis]-1)
}

func (g *grid) centre(axis, i int) float64 { return g.low[axis] + mul(float64(i)+0.5, g.side) }

func (g *grid) square(p dmath.Vec2) int { return g.index(1, p[1])*g.size[0] + g.index(0, p[0]) }

// fill visits the squares whose centres a polygon holds.
func (g *grid) fill(p polygon, visit func(square int)) {
	box := boundsOf(p[0])
	for j := g.index(1, box.low[1]); j <= g.index(1, box.high[1]); j++ {
		for span := range slices.Chunk(p.crossings(g.centre(1, j)), 2) {
			for i, last := g.index(0, span[0]), g.index(0, span[1]); i <= last; i++ {
				if x := g.centre(0, i); x >= span[0] && x <= span[1] {
					visit(j*g.size[0] + i)
				}
			}
		}
	}
}

// barred returns the squares that exclusions keep clear, given a rule's clearances.
func (g *grid) barred(exclusions, avoid value.Value) []bool {
	mask, spread := make([]bool, g.size[0]*g.size[1]), 0.0
	for _, e := range exclusions.Elements() {
		clearance := first(avoid.Get(e.Get("kind").Text()), e.Get("radius")).Float()
		if e.Get("ring").Defined() {
			g.fill(polygon{ringOf(e.Get("ring"))}, func(square int) { mask[square] = true })
			spread = max(spread, clearance)
		}
		line := ringOf(e.Get("polyline"))
		for k := 1; k < len(line); k++ {
			g.barSegment(mask, line[k-1], line[k], div(e.Get("width").Float(), 2)+clearance)
		}
	}
	if reach := dmath.ClampInt(dmath.Ceil(div(spread, g.side)), 0, 401); reach > 0 {
		for j := range g.size[1] {
			dilate(mask[j*g.size[0]:], g.size[0], 1, reach)
		}
		for i := range g.size[0] {
			dilate(mask[i:], g.size[1], g.size[0], reach)
		}
	}
	return mask
}

func (g *grid) barSegment(mask []bool, a, b dmath.Vec2, reach float64) {
	box := boundsOf(ring{a, b})
	for j := g.index(1, box.low[1]-reach); j <= g.index(1, box.high[1]+reach); j++ {
		for i, last := g.index(0, box.low[0]-reach), g.index(0, box.high[0]+reach); i <= last; i++ {
			if distanceToSegment(dmath.Vec2{g.centre(0, i), g.centre(1, j)}, a, b) <= reach {
				mask[j*g.size[0]+i] = true
			}
		}
	}
}

// dilate spreads the barred squares of one row or column both ways.
func dilate(mask []bool, n, stride, reach int) {
	for _, start := range [2]int{0, n - 1} {
		left := 0
		for k := range n {
			at := max(start-k, k-start) * stride
			if mask[at] {
				left = reach
			} else if left > 0 {
				mask[at], left = true, left-1
			}
		}
	}
}

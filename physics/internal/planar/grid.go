package planar

import (
	"math/bits"
	"slices"
)

const (
	sampleSize    = 31      // shapes measured to choose the size of a cell
	cellSpans     = 4.0     // the side of a cell, in distances at which typical shapes touch
	ownCells      = 9       // cells that any shape may occupy
	sharedCells   = 4       // cells, per shape in the list, that larger ones share
	longestShape  = 1 << 20 // in cells; beyond it, rounding could exceed the margin
	farthestStrip = 1 << 61 // coordinates stop here
	crowded       = 128     // entries that a lookup may visit before the tree is quicker
	widestProbe   = 36      // cells, likewise
)

// Each cell is cut into 16 strips along each axis.
const (
	stripBits = 4
	strips    = 1 << stripBits
	allStrips = 1<<strips - 1
)

// A grid lists each shape in every cell from which a typical circle could touch
// it, so that such a circle looks in one cell only. The plane is wrapped onto a
// table about as long as the list, so empty space and outliers cost nothing.
type grid struct {
	scale        float64 // strips per unit
	margin       float64 // the largest radius that needs only one cell
	stride, wrap uint32  // cell (x, y) is bucket (x + y·stride) & wrap

	starts   []uint32 // bucket b is entries[starts[b]:starts[b+1]]
	entries  []entry  // in list order within a bucket
	unsorted []bucketed
	oversize tree   // shapes that would fill too many cells
	fetched  uint32 // never read: it keeps the compiler from dropping prefetch's loads
}

// An entry says which part of its cell a shape can be touched from, which spares
// most lookups the reading of any shape.
type entry struct {
	place  int32
	strips uint32 // along x in the low half, along y in the high
}

type bucketed struct {
	entry
	bucket uint32
}

// strip never decreases as v grows, which is all that correctness needs of it.
func (g *grid) strip(v float64) int64 {
	v = float64(v * g.scale)
	if -farthestStrip < v && v < farthestStrip {
		return int64(v) //dmath:allow the test above excludes NaN and bounds v
	}
	if v > 0 {
		return farthestStrip
	}
	return -farthestStrip
}

// stripsIn returns a bit for each strip of a cell that lies from first to last.
func stripsIn(cell, first, last int64) uint32 {
	base := cell << stripBits
	return 2<<min(last-base, strips-1) - 1<<max(first-base, 0)
}

// stripsAt returns the two bits of a point.
func stripsAt(x, y int64) uint32 { return 1<<(x&(strips-1)) | 1<<strips<<(y&(strips-1)) }

func (g *grid) bucket(x, y int64) uint32 { return (uint32(x) + uint32(y)*g.stride) & g.wrap }

// measure sizes the cells for the median shape, so that a few giants or specks
// have no say.
func (g *grid) measure(shapes []Shape) {
	var sizes, radii [sampleSize]float64
	for i := range sizes {
		// Steps of the golden ratio fall in with no pattern of spawning.
		s := &shapes[uint64(uint32(i)*0x9E3779B9)*uint64(len(shapes))>>32]
		sizes[i], radii[i] = max(s.Half[0], s.Half[1], s.Radius), s.Radius
	}
	slices.Sort(sizes[:])
	median := min(max(sizes[sampleSize/2], 1e-100), 1e100)
	g.margin = median
	for _, r := range radii {
		if r <= float64(2*median) {
			g.margin = max(g.margin, r)
		}
	}
	g.scale = float64(strips / float64(cellSpans*(median+g.margin)))

	// An odd stride lets a line of shapes along either axis use every bucket.
	log := bits.Len(uint(len(shapes)))
	g.wrap = 1<<log - 1
	g.stride = uint32(uint64(0xB504F333)<<((log+1)/2)>>32) | 1
}

func (g *grid) build(shapes []Shape) {
	g.measure(shapes)
	g.scatter(shapes)
	g.oversize.build()

	// A counting sort, filled from the back to keep each bucket in list order.
	g.starts = resize(g.starts, int(g.wrap)+2)
	g.entries = resize(g.entries, len(g.unsorted))
	starts, entries := g.starts, g.entries
	clear(starts)
	for _, e := range g.unsorted {
		starts[e.bucket]++
	}
	var total uint32
	for b, n := range starts {
		total += n
		starts[b] = total
	}
	for _, e := range slices.Backward(g.unsorted) {
		starts[e.bucket]--
		entries[starts[e.bucket]] = e.entry
	}
}

// scatter gives each shape its entries, or a place among the oversize.
func (g *grid) scatter(shapes []Shape) {
	g.oversize.reset(0)
	out := slices.Grow(g.unsorted[:0], 5*len(shapes)/2)
	shared := sharedCells * int64(len(shapes))
	longest := float64(longestShape * strips / g.scale)
	for i := range shapes {
		s, place := &shapes[i], int32(i)
		// The same roundings as in Probe.near, so the bounds are exact.
		reach := g.margin + s.Radius
		left, right := g.strip((s.Centre[0]-s.Half[0])-reach), g.strip((s.Centre[0]+s.Half[0])+reach)
		low, high := g.strip((s.Centre[1]-s.Half[1])-reach), g.strip((s.Centre[1]+s.Half[1])+reach)
		x0, x1, y0, y1 := left>>stripBits, right>>stripBits, low>>stripBits, high>>stripBits
		wide, tall := x1-x0, y1-y0

		if wide|tall <= 1 && s.Radius <= longest {
			// One, two or four cells, at random: writing four and keeping
			// the right ones is quicker than a mispredicted branch.
			xs := uint32(2)<<((right-x0<<stripBits)&31) - 1<<(left&(strips-1))
			ys := uint32(2)<<((high-y0<<stripBits)&31) - 1<<(low&(strips-1))
			xs0, xs1 := xs&allStrips, xs>>(wide<<stripBits&31)
			ys0, ys1 := ys<<strips, ys>>(tall<<stripBits&31)<<strips
			n := len(out)
			out = slices.Grow(out, 4)
			four := out[n : n+4]
			four[0] = bucketed{entry{place, xs0 | ys0}, g.bucket(x0, y0)}
			four[1] = bucketed{entry{place, xs1 | ys1}, g.bucket(x1, y1)}
			four[2] = bucketed{entry{place, xs0 | ys1}, g.bucket(x0, y1)}
			four[3] = bucketed{entry{place, xs1 | ys0}, g.bucket(x1, y0)}
			out = out[:n+1<<((wide+tall)&3)]
			continue
		}
		extra := max((wide+1)*(tall+1)-ownCells, 0)
		if wide|tall > longestShape || s.Radius > longest || extra > shared {
			g.oversize.add(s, i)
			continue
		}
		shared -= extra
		for y := y0; y <= y1; y++ {
			for x := x0; x <= x1; x++ {
				out = append(out, bucketed{entry{place, stripsIn(x, left, right) | stripsIn(y, low, high)<<strips}, g.bucket(x, y)})
			}
		}
	}
	g.unsorted = out
}

func (g *grid) entriesAt(x, y int64) []entry {
	b := g.bucket(x, y)
	return g.entries[g.starts[b]:g.starts[b+1]]
}

// next is Index.Next, with len(shapes) for None. It declines a probe that is
// too large or whose surroundings are too crowded.
func (g *grid) next(shapes []Shape, p *Probe, after int) (best int, ok bool) {
	if p.Radius <= g.margin && p.Lo[0] == p.Hi[0] && p.Lo[1] == p.Hi[1] {
		x, y := g.strip(p.Lo[0]), g.strip(p.Lo[1])
		entries := g.entriesAt(x>>stripBits, y>>stripBits)
		if len(entries) > crowded {
			return 0, false
		}
		best = firstOf(entries, stripsAt(x, y), shapes, p, after)
	} else if best, ok = g.nextInArea(shapes, p, after); !ok {
		return 0, false
	}
	if len(g.oversize.items) > 0 {
		best = g.oversize.next(0, p, after, best)
	}
	return best, true
}

func (g *grid) nextInArea(shapes []Shape, p *Probe, after int) (best int, ok bool) {
	// Half the margin is held back to cover rounding in what a larger circle adds.
	var excess float64
	if p.Radius > g.margin {
		excess = p.Radius - float64(0.5*g.margin)
	}
	x0, x1 := g.strip(p.Lo[0]-excess)>>stripBits, g.strip(p.Hi[0]+excess)>>stripBits
	y0, y1 := g.strip(p.Lo[1]-excess)>>stripBits, g.strip(p.Hi[1]+excess)>>stripBits
	wide, tall := x1-x0, y1-y0
	if float64(excess*g.scale) > widestProbe*strips || wide|tall > widestProbe || (wide+1)*(tall+1) > widestProbe {
		return 0, false
	}
	best = len(shapes)
	visited := 0
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			entries := g.entriesAt(x, y)
			if visited += len(entries); visited > crowded {
				return 0, false
			}
			best = min(best, firstOf(entries, 0, shapes, p, after))
		}
	}
	return best, true
}

// firstOf returns the first entry after the given place that has all the wanted
// strips and that p finds, or len(shapes).
func firstOf(entries []entry, wanted uint32, shapes []Shape, p *Probe, after int) int {
	skip := int32(p.Skip)
	for _, e := range entries {
		// One branch for both tests, as a body always lies in its own strips.
		missing := wanted &^ e.strips
		if e.place == skip {
			missing = 1
		}
		if missing != 0 || int(e.place) <= after {
			continue
		}
		s := &shapes[e.place]
		if p.sees(s.Layer, s.Mask) && p.near(s.Centre[0]-s.Half[0], s.Centre[1]-s.Half[1], s.Centre[0]+s.Half[0], s.Centre[1]+s.Half[1], s.Radius) {
			return int(e.place)
		}
	}
	return len(shapes)
}

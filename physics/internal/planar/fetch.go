package planar

import "math"

const (
	// Batch is how many shapes Prefetch looks ahead.
	Batch = 64
	// cachedList is the length up to which a list and its grid stay in the cache.
	cachedList = 1 << 13
)

// Prefetch brings into the cache what probes at the centres of the next Batch
// shapes will read. It changes no result.
//
// A lookup is a chain of three reads, each a cache miss in a long list, with
// branches between them that keep the processor from starting on the next. Here
// each link is read for the whole batch at once, so that the misses overlap.
func (x *Index) Prefetch(from int) {
	if x.hasGrid && len(x.shapes) > cachedList {
		x.grid.prefetch(x.shapes, from, min(Batch, len(x.shapes)-from))
	}
}

func (g *grid) prefetch(shapes []Shape, from, n int) {
	var buckets, wanted, firsts, ends [Batch]uint32
	for i := range n {
		centre := &shapes[from+i].Centre
		x, y := g.strip(centre[0]), g.strip(centre[1])
		buckets[i], wanted[i] = g.bucket(x>>stripBits, y>>stripBits), stripsAt(x, y)
	}
	for i, b := range buckets[:n] {
		firsts[i], ends[i] = g.starts[b], g.starts[b+1]
	}
	var sum uint32
	for i := range n {
		if firsts[i] < ends[i] {
			sum += g.entries[firsts[i]].strips + g.entries[ends[i]-1].strips
		}
	}
	var near [4 * Batch]int32
	found := 0
	for i := range n {
		for _, e := range g.entries[firsts[i]:min(ends[i], firsts[i]+crowded)] {
			missing := wanted[i] &^ e.strips
			if int(e.place) == from+i {
				missing = 1
			}
			if near[uint(found)%uint(len(near))] = e.place; missing == 0 {
				found++
			}
		}
	}
	for _, place := range near[:min(found, len(near))] {
		s := &shapes[place] // which may lie across two lines
		sum += s.Mask + uint32(math.Float64bits(s.Centre[0]))
	}
	g.fetched = sum
}

package planar

import (
	"cmp"
	"slices"
)

const leafSize = 8

// A tree is a hierarchy of bounds. It is split by rank rather than by distance,
// so its depth is logarithmic whatever the sizes and places of the shapes.
type tree struct {
	items []item
	nodes []node // the root is first, and a first child follows its parent

	itemOf []int32 // by place; empty until a shape is replaced
	wear   float64 // what replacements have done to the bounds
}

type item struct {
	Shape
	place int32
	key   float64 // what the current split sorts by
}

// A node bounds items[from:to] in every way that lets a search skip them.
type node struct {
	edges       [4]float64 // left, low, right, high: of boxes, and of circles' centres
	radius      float64
	layer, mask uint32
	first, last int32 // places in the list
	from, to    int32
	second      int32 // child; 0 in a leaf
}

func (t *tree) reset(capacity int) {
	t.items, t.nodes = slices.Grow(t.items[:0], capacity), t.nodes[:0]
	t.itemOf, t.wear = t.itemOf[:0], 0
}

func (t *tree) add(s *Shape, place int) {
	t.items = append(t.items, item{Shape: *s, place: int32(place)})
}

func (t *tree) build() {
	if len(t.items) > 0 {
		t.grow(0, len(t.items))
	}
}

// grow adds the subtree of items[from:to] and returns its root.
func (t *tree) grow(from, to int) int32 {
	at := int32(len(t.nodes))
	t.nodes = append(t.nodes, node{})
	var n node
	if items := t.items[from:to]; len(items) <= leafSize {
		n = boundsOf(items)
	} else {
		middle := from + split(items)
		t.grow(from, middle)
		second := t.grow(middle, to)
		n = t.nodes[at+1]
		n.include(&t.nodes[second])
		n.second = second
	}
	n.from, n.to = int32(from), int32(to)
	t.nodes[at] = n
	return at
}

func boundsOf(items []item) node {
	n := items[0].bounds()
	for i := 1; i < len(items); i++ {
		other := items[i].bounds()
		n.include(&other)
	}
	return n
}

func (it *item) bounds() node {
	c, h := &it.Centre, &it.Half
	return node{
		edges:  [4]float64{c[0] - h[0], c[1] - h[1], c[0] + h[0], c[1] + h[1]},
		radius: it.Radius, layer: it.Layer, mask: it.Mask, first: it.place, last: it.place,
	}
}

func (n *node) include(o *node) {
	n.edges[0], n.edges[1] = min(n.edges[0], o.edges[0]), min(n.edges[1], o.edges[1])
	n.edges[2], n.edges[3] = max(n.edges[2], o.edges[2]), max(n.edges[3], o.edges[3])
	n.radius = max(n.radius, o.radius)
	n.layer, n.mask = n.layer|o.layer, n.mask|o.mask
	n.first, n.last = min(n.first, o.first), max(n.last, o.last)
}

// edge returns the left, low, right or high extreme of a shape.
func (s *Shape) edge(side int) float64 {
	size := s.Half[side&1] + s.Radius
	if side < 2 {
		size = -size
	}
	return s.Centre[side&1] + size
}

// split puts items into two groups of similar length and returns the first's.
// Sorting by an edge rather than by centres also parts the large from the small.
func split(items []item) int {
	const samples = 7
	var keys [4][samples]float64
	side, widest := 0, 0.0
	for s := range keys {
		for i := range samples {
			keys[s][i] = items[i*(len(items)-1)/(samples-1)].edge(s)
		}
		slices.Sort(keys[s][:])
		// The extremes are left out, so that one outlier does not choose.
		if spread := keys[s][samples-2] - keys[s][1]; spread > widest {
			side, widest = s, spread
		}
	}

	pivot, below := keys[side][samples/2], 0
	for i := range items {
		it := &items[i]
		if it.key = it.edge(side); it.key < pivot {
			items[below], *it = *it, items[below]
			below++
		}
	}
	if min(below, len(items)-below) > len(items)/16 {
		return below
	}
	slices.SortFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.place, b.place))
	})
	return len(items) / 2
}

package planar

import "math"

// treeLife is how often, on average, each shape may move a little before the
// tree's bounds are taken to overlap too much.
const treeLife = 8

// Replace changes one shape, in logarithmic time. A tree follows it until
// building another is likely to pay.
func (x *Index) Replace(place int, s Shape) {
	// The sign of a zero, which == ignores, can reach a ray's distance.
	sameSign := func(axis int) bool { return math.Signbit(x.shapes[place].Centre[axis]) == math.Signbit(s.Centre[axis]) }
	if x.shapes[place] == s && sameSign(0) && sameSign(1) {
		return
	}
	x.shapes[place] = s
	if x.hasGrid {
		x.scanned, x.hasGrid = 0, false
	}
	if x.wasBusy = false; x.hasTree && !x.tree.replace(place, &s) {
		x.scanned, x.hasTree = 0, false
	}
}

// replace reports whether the tree is still worth keeping.
func (t *tree) replace(place int, s *Shape) bool {
	n := len(t.items)
	if len(t.itemOf) == 0 {
		t.itemOf = resize(t.itemOf, n)
		for i := range t.items {
			t.itemOf[t.items[i].place] = int32(i)
		}
	}
	i := t.itemOf[place]
	t.items[i].Shape = *s
	if t.wear++; t.refit(0, i) {
		// A stray slows every search, so about √n of them cost what a build does.
		t.wear = t.wear + float64(2*math.Sqrt(float64(n)))
	}
	return t.wear < float64(treeLife*float64(n))
}

// refit mends the bounds above item i, and reports whether that has strayed so
// far as to double its leaf.
func (t *tree) refit(at, i int32) (strayed bool) {
	old := t.nodes[at]
	var n node
	if old.second == 0 {
		n = boundsOf(t.items[old.from:old.to])
		strayed = n.girth() > float64(2*old.girth())
	} else {
		child := at + 1
		if i >= t.nodes[old.second].from {
			child = old.second
		}
		strayed = t.refit(child, i)
		n = t.nodes[at+1]
		n.include(&t.nodes[old.second])
	}
	n.from, n.to, n.second = old.from, old.to, old.second
	t.nodes[at] = n
	return strayed
}

func (n *node) girth() float64 {
	return (n.edges[2] - n.edges[0]) + (n.edges[3] - n.edges[1]) + n.radius
}

// Package boxtree finds, among boxes in a plane that never change, those near a point.
package boxtree

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
)

// A Box lies along the axes.
type Box struct{ Low, High dmath.Vec2 }

// Around returns the box of one point.
func Around(p dmath.Vec2) Box { return Box{p, p} }

// Union returns the least box that holds two.
func (b Box) Union(other Box) Box {
	for axis := range 2 {
		b.Low[axis], b.High[axis] = min(b.Low[axis], other.Low[axis]), max(b.High[axis], other.High[axis])
	}
	return b
}

// A Tree follows from its boxes alone, so a script can be charged for what a search visits.
// Goroutines may share it.
type Tree struct {
	// The root of a subtree is in the middle of its nodes, between its two children's.
	nodes []node
}

type node struct {
	Box   // of the whole subtree
	own   Box
	index int
}

// New returns a tree of n boxes.
func New(n int, box func(i int) Box) *Tree {
	t := &Tree{make([]node, n)}
	for i := range t.nodes {
		t.nodes[i] = node{own: box(i), index: i}
	}
	arrange(t.nodes)
	return t
}

func arrange(nodes []node) {
	if len(nodes) == 0 {
		return
	}
	all, axis, middle := nodes[0].own, 0, len(nodes)/2
	for i := range nodes {
		all = all.Union(nodes[i].own)
	}
	if size := all.High.Sub(all.Low); size[1] > size[0] {
		axis = 1
	}
	slices.SortFunc(nodes, func(a, b node) int {
		return cmp.Or(cmp.Compare(a.own.Low[axis]+a.own.High[axis], b.own.Low[axis]+b.own.High[axis]), a.index-b.index)
	})
	nodes[middle].Box = all
	arrange(nodes[:middle])
	arrange(nodes[middle+1:])
}

// Near returns the indices, in ascending order, of the boxes within a distance of a point, and
// of some that are a little farther. It also counts the nodes that it has visited.
func (t *Tree) Near(p dmath.Vec2, distance float64) (indices []int, visited int) {
	// The margin covers the rounding in a caller's own distances.
	reach := distance + float64(1e-9*(1+dmath.Abs(distance)+dmath.Abs(p[0])+dmath.Abs(p[1])))
	beyond := func(b *Box) bool {
		return max(b.Low[0]-p[0], p[0]-b.High[0], b.Low[1]-p[1], p[1]-b.High[1]) > reach
	}
	var search func(nodes []node)
	search = func(nodes []node) {
		middle := len(nodes) / 2
		if len(nodes) == 0 || beyond(&nodes[middle].Box) {
			return
		}
		visited++
		if !beyond(&nodes[middle].own) {
			indices = append(indices, nodes[middle].index)
		}
		search(nodes[:middle])
		search(nodes[middle+1:])
	}
	search(t.nodes)
	slices.Sort(indices)
	return indices, visited
}

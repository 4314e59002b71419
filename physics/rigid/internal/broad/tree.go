// Package broad finds which of many boxes a box or a ray can meet. What a query
// finds depends only on the boxes; the order depends on the tree's history.
package broad

import (
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/pages"
)

// Above this height a subtree is rotated for balance, whatever that does to its area.
const tall = 24

// A Tree is a hierarchy of bounding boxes. The zero value is empty.
type Tree struct {
	nodes      []node // 0 is never used, and means none
	root, free int32
	stamps     pages.Stamps // of nodes
}

// A node fills one cache line.
type node struct {
	box    geom.Box
	child  [2]int32 // of a leaf: 0 and its item
	parent int32    // of a free node: the next one
	height int32    // 0 for a leaf
}

// Insert adds a box. The leaf that it returns is above 0, and lasts until Remove.
func (t *Tree) Insert(box *geom.Box, item int32) (leaf int32) {
	leaf = t.add(node{box: *box, child: [2]int32{0, item}})
	t.attach(leaf)
	return leaf
}

// Remove takes a leaf out.
func (t *Tree) Remove(leaf int32) {
	t.detach(leaf)
	t.release(leaf)
}

// Move gives a leaf another box. One that still overlaps its sibling stays beside it:
// things mostly move with their neighbours, and the rotations keep the tree good.
func (t *Tree) Move(leaf int32, box *geom.Box) {
	if fork := t.nodes[leaf].parent; fork != 0 && t.nodes[t.nodes[fork].other(leaf)].box.Overlaps(box) {
		t.edit(leaf).box = *box
		t.mend(fork)
		return
	}
	t.detach(leaf)
	t.edit(leaf).box = *box
	t.attach(leaf)
}

// CopyFrom makes t the same as another tree, with the same leaves. It copies only what
// differs, so t must be empty or have the same origin: see [pages.Copy].
func (t *Tree) CopyFrom(from *Tree) {
	t.nodes, t.root, t.free = pages.Copy(t.nodes, &t.stamps, from.nodes, &from.stamps), from.root, from.free
}

// Stamps returns those of the nodes.
func (t *Tree) Stamps() *pages.Stamps { return &t.stamps }

func (t *Tree) edit(i int32) *node {
	t.stamps.Touch(i)
	return &t.nodes[i]
}

func (t *Tree) add(n node) int32 {
	if i := t.free; i != 0 {
		t.free = t.nodes[i].parent
		*t.edit(i) = n
		return i
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	t.nodes = append(t.nodes, n)
	t.stamps.Add(int32(len(t.nodes) - 1))
	return int32(len(t.nodes) - 1)
}

func (t *Tree) release(i int32) { t.edit(i).parent, t.free = t.free, i }

func (t *Tree) attach(leaf int32) {
	if t.root == 0 {
		t.replace(0, 0, leaf)
		return
	}
	sibling := t.bestSibling(&t.nodes[leaf].box)
	fork := t.add(node{child: [2]int32{sibling, leaf}})
	t.replace(t.nodes[sibling].parent, sibling, fork)
	t.edit(sibling).parent, t.edit(leaf).parent = fork, fork
	t.mend(fork)
}

func (t *Tree) detach(leaf int32) {
	fork := t.nodes[leaf].parent
	if fork == 0 {
		t.root = 0
		return
	}
	above := t.nodes[fork].parent
	t.replace(above, fork, t.nodes[fork].other(leaf))
	t.release(fork)
	t.mend(above)
}

func (n *node) other(child int32) int32 { return n.child[0] ^ n.child[1] ^ child }

// replace hangs next where old hung. A parent of 0 stands for the root's place.
func (t *Tree) replace(parent, old, next int32) {
	t.edit(next).parent = parent
	switch p := t.edit(parent); {
	case parent == 0:
		t.root = next
	case p.child[0] == old:
		p.child[0] = next
	default:
		p.child[1] = next
	}
}

// bestSibling walks down to the node beside which a box adds the least area.
func (t *Tree) bestSibling(box *geom.Box) int32 {
	at, own := t.root, area(box)
	growth := jointArea(&t.nodes[at].box, box) - area(&t.nodes[at].box) // of at and its ancestors
	best, least := at, jointArea(&t.nodes[at].box, box)
	for t.nodes[at].height > 0 {
		children := t.nodes[at].child
		var grown, gap [2]float64
		for i, c := range children {
			n := &t.nodes[c]
			joint := jointArea(&n.box, box)
			if growth+joint <= least {
				best, least = c, growth+joint
			}
			grown[i], gap[i] = growth+joint-area(&n.box), centerGap(&n.box, box)
		}
		a, b, pick := t.nodes[children[0]].height, t.nodes[children[1]].height, 0
		if a == 0 || b > 0 && (grown[1] < grown[0] || grown[1] == grown[0] && (gap[1] < gap[0] || gap[1] == gap[0] && b < a)) {
			pick = 1
		}
		if at, growth = children[pick], grown[pick]; growth+own > least {
			break
		}
	}
	return best
}

// mend refits and rotates from a fork upward, until nothing changes.
func (t *Tree) mend(i int32) {
	for ; i != 0; i = t.nodes[i].parent {
		n := t.edit(i)
		low, high, height := n.box.Min, n.box.Max, n.height
		t.rotate(i)
		t.fit(n)
		if n.height == height && n.box.Min == low && n.box.Max == high {
			return
		}
	}
}

func (t *Tree) fit(n *node) {
	a, b := &t.nodes[n.child[0]], &t.nodes[n.child[1]]
	n.box.Min = geom.V(min(a.box.Min.X, b.box.Min.X), min(a.box.Min.Y, b.box.Min.Y), min(a.box.Min.Z, b.box.Min.Z))
	n.box.Max = geom.V(max(a.box.Max.X, b.box.Max.X), max(a.box.Max.Y, b.box.Max.Y), max(a.box.Max.Z, b.box.Max.Z))
	n.height = 1 + max(a.height, b.height)
}

// rotate swaps a child of a fork with a grandchild on the other side, if that saves
// area or the fork is too tall.
func (t *Tree) rotate(i int32) {
	var down, up int32
	var most float64
	n := &t.nodes[i]
	for _, c := range n.child {
		child, side := &t.nodes[c], &t.nodes[n.other(c)]
		if side.height == 0 {
			continue
		}
		if side.height >= tall && side.height > child.height+1 {
			if down, up = c, side.child[0]; t.nodes[up].height < side.height-1 {
				up = side.child[1]
			}
			break
		}
		if child.height >= tall-1 {
			continue
		}
		for _, g := range side.child {
			if saved := area(&side.box) - jointArea(&child.box, &t.nodes[side.other(g)].box); saved > most {
				down, up, most = c, g, saved
			}
		}
	}
	if down != 0 {
		side := n.other(down)
		t.replace(i, down, up)
		t.replace(side, up, down)
		t.fit(t.edit(side))
		if t.nodes[side].height > tall { // what went down may have unbalanced it
			t.rotate(side)
			t.fit(&t.nodes[side])
		}
	}
}

// area is half of a box's surface.
func area(b *geom.Box) float64 { return faces(b.Max.Sub(b.Min)) }

func faces(d geom.Vec) float64 { return float64(d.X*(d.Y+d.Z)) + float64(d.Y*d.Z) }

func jointArea(a, b *geom.Box) float64 {
	return faces(geom.V(
		max(a.Max.X, b.Max.X)-min(a.Min.X, b.Min.X),
		max(a.Max.Y, b.Max.Y)-min(a.Min.Y, b.Min.Y),
		max(a.Max.Z, b.Max.Z)-min(a.Min.Z, b.Min.Z),
	))
}

func centerGap(a, b *geom.Box) float64 {
	d := a.Min.Add(a.Max).Sub(b.Min.Add(b.Max))
	return d.Dot(d)
}

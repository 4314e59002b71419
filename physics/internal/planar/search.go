package planar

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

func (p *Probe) mayFind(n *node) bool {
	return p.sees(n.layer, n.mask) && p.near(n.edges[0], n.edges[1], n.edges[2], n.edges[3], n.radius)
}

// next returns the first place between after and best that p finds under the
// node, or best.
func (t *tree) next(at int32, p *Probe, after, best int) int {
	n := &t.nodes[at]
	if int(n.last) <= after || int(n.first) >= best || !p.mayFind(n) {
		return best
	}
	if n.second == 0 {
		for i := n.from; i < n.to; i++ {
			it := &t.items[i]
			if place := int(it.place); place > after && place < best && p.finds(&it.Shape, place) {
				best = place
			}
		}
		return best
	}
	a, b := at+1, n.second
	if t.nodes[b].first < t.nodes[a].first {
		a, b = b, a
	}
	return t.next(b, p, after, t.next(a, p, after, best))
}

// appendAll appends, in no order, the places that p finds under the node.
func (t *tree) appendAll(found []int, at int32, p *Probe) []int {
	n := &t.nodes[at]
	if !p.mayFind(n) {
		return found
	}
	if n.second != 0 {
		return t.appendAll(t.appendAll(found, at+1, p), n.second, p)
	}
	for i := n.from; i < n.to; i++ {
		if it := &t.items[i]; p.finds(&it.Shape, int(it.place)) {
			found = append(found, int(it.place))
		}
	}
	return found
}

// cast improves best with the shapes under the node, nearest child first.
func (t *tree) cast(at int32, r *Ray, best *Hit) {
	n := &t.nodes[at]
	if n.second == 0 {
		for i := n.from; i < n.to; i++ {
			r.try(&t.items[i].Shape, int(t.items[i].place), best)
		}
		return
	}
	a, b := at+1, n.second
	toA, toB := r.approach(&t.nodes[a]), r.approach(&t.nodes[b])
	if toB < toA {
		a, b, toA, toB = b, a, toB, toA
	}
	if toA <= best.Distance {
		t.cast(a, r, best)
	}
	if toB <= best.Distance {
		t.cast(b, r, best)
	}
}

// approach returns a distance before which r hits nothing under n.
func (r *Ray) approach(n *node) float64 {
	if n.layer&r.Mask == 0 {
		return math.Inf(1)
	}
	left, low := n.edges[0]-r.Origin[0], n.edges[1]-r.Origin[1]
	right, high := n.edges[2]-r.Origin[0], n.edges[3]-r.Origin[1]
	// The circle test subtracts squares and so keeps only half its digits: it
	// can hit a circle that the ray passes by about 1e-7 of the way there.
	// Below 1e-150 the squares underflow.
	far := n.radius - min(left, low, -right, -high)
	pad := n.radius + float64(far*1e-6) + 1e-150
	entry, exit := r.cross(dmath.Vec2{left - pad, low - pad}, dmath.Vec2{right + pad, high + pad})
	if entry > exit || exit < 0 {
		return math.Inf(1)
	}
	return entry
}

package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// preference is how much better an axis must be than a simpler one.
	preference = slop / 10
	// shallow is the depth down to which a corner in a face needs no look at the edges.
	shallow = 0.02
	// aligned is the cosine within which a face's normal will do for another.
	aligned = 0.998
	// parallel is the square of the sine within which two edges give no axis.
	parallel = 1e-8

	maxFaces = 2 * maxVerts
	maxEdges = 3 * maxVerts
)

// A Hint's top byte says which kind of axis it is; its low bytes name the features.
const (
	hintFaceA Hint = (iota + 1) << 24
	hintFaceB
	hintEdges
)

// An axis is a direction along which two hulls are some distance apart.
type axis struct {
	normal     geom.Vec // from A toward B, in A's frame
	separation float64
	a, b       int // a face, or two edges
}

type axesScratch struct {
	gaps  [2][maxFaces]float64 // beyond each face of A, and of B
	lean  [maxFaces]uint8      // 1 for a face of A that looks along an edge of B
	edges [maxEdges]uint8
}

// collideHulls finds the axis of greatest separation, and the points along it.
func (sc *Scratch) collideHulls(a, b *Shape, bInA *geom.Frame, margin float64, hint *Hint, m *Manifold) bool {
	aInB := inverse(bInA)
	if hint.separation(a, b, bInA, &aInB) > margin {
		return false
	}
	ofA := bestFace(a, b, bInA, margin, &sc.axes.gaps[0])
	if *hint = hintFaceA | Hint(ofA.a); ofA.separation > margin {
		return false
	}
	ofB := bestFace(b, a, &aInB, margin, &sc.axes.gaps[1])
	if *hint = hintFaceB | Hint(ofB.a); ofB.separation > margin {
		return false
	}
	*hint = 0
	best, flipped := ofA, ofB.separation > ofA.separation+preference
	if flipped {
		best, best.normal = ofB, bInA.Rot.Apply(ofB.normal).Neg()
	}
	graze := min(slop, float64(min(a.core, b.core)/2))
	if grazes(a, &sc.axes.gaps[0], best.normal, graze) || grazes(b, &sc.axes.gaps[1], bInA.Rot.Undo(best.normal), graze) {
		return false
	}
	if !flipped {
		sc.collideFace(a, best.a, b, bInA, margin, m)
	} else if sc.collideFace(b, best.a, a, &aInB, margin, m) {
		m.flip(bInA)
		for i := range m.Points[:m.Count] {
			m.Points[i].ID |= idFlipped
		}
	}
	if _, gap := m.deepest(); gap < best.separation+preference && gap > -shallow {
		return true
	}
	edges := sc.bestEdges(a, b, bInA, margin)
	switch {
	case edges.separation > margin:
		*hint = hintEdges | Hint(edges.a<<8|edges.b)
		return false
	case m.Count > 0 && (edges.separation < best.separation+preference || edges.normal.Dot(best.normal) > aligned):
	case edges.separation > best.separation-slop:
		edgeContact(a, b, bInA, &edges, m)
	}
	return m.Count > 0
}

// separation returns how far apart two hulls are along the hinted axis, at least.
func (h Hint) separation(a, b *Shape, bInA, aInB *geom.Frame) float64 {
	high, low := int(h>>8&0xff), int(h&0xff)
	switch kind := h &^ 0xffffff; {
	case kind == hintFaceA && low < len(a.hull.faces):
		return b.lowest(bInA, a.hull.faces[low].normal) - a.hull.faces[low].offset
	case kind == hintFaceB && low < len(b.hull.faces):
		return a.lowest(aInB, b.hull.faces[low].normal) - b.hull.faces[low].offset
	case kind == hintEdges && high < len(a.hull.edges) && low < len(b.hull.edges):
		e := &a.hull.edges[high]
		if n, ok := across(a.hull.along(e), bInA.Rot.Apply(b.hull.along(&b.hull.edges[low])), e.out); ok {
			_, top := support(a.hull.verts, n)
			return b.lowest(bInA, n) - top
		}
	}
	return -math.MaxFloat64
}

// bestFace returns the face of a that b is furthest beyond, or the first that it is
// beyond by the margin.
func bestFace(a, b *Shape, bInA *geom.Frame, margin float64, gaps *[maxFaces]float64) axis {
	best, most := 0, -math.MaxFloat64
	for i := range a.hull.faces {
		f := &a.hull.faces[i]
		if gaps[i] = b.lowest(bInA, f.normal) - f.offset; gaps[i] > most {
			if best, most = i, gaps[i]; most > margin {
				break
			}
		}
	}
	return axis{normal: a.hull.faces[best].normal, separation: most, a: best}
}

// grazes reports whether the hulls are also all but clear of each other across the
// normal. Then only their rims meet, and a contact would snag a box on the side of
// the next tile of a floor. Leaving it out hides no overlap deeper than depth.
func grazes(s *Shape, gaps *[maxFaces]float64, normal geom.Vec, depth float64) bool {
	for i := range s.hull.faces {
		if gaps[i] > -depth && math.Abs(s.hull.faces[i].normal.Dot(normal)) < 0.25 {
			return true
		}
	}
	return false
}

func (h *hull) along(e *edge) geom.Vec { return h.verts[e.to].Sub(h.verts[e.from]) }

// across returns the unit vector that is square to two others, on the side of out.
func across(u, v, out geom.Vec) (geom.Vec, bool) {
	n := u.Cross(v)
	square := n.Dot(n)
	if !(square > float64(parallel*float64(u.Dot(u)*v.Dot(v)))) {
		return geom.Vec{}, false
	}
	return n.Scale(math.Copysign(float64(1/math.Sqrt(square)), n.Dot(out))), true
}

// bestEdges is bestFace for pairs of edges. Two give an axis only if each is on its
// hull's outline as seen along the other, and they face each other.
func (sc *Scratch) bestEdges(a, b *Shape, bInA *geom.Frame, margin float64) axis {
	best := axis{separation: -math.MaxFloat64}
	for k := range b.hull.edges {
		eb := &b.hull.edges[k]
		v := bInA.Rot.Apply(b.hull.along(eb))
		left, right := bInA.Rot.Apply(b.hull.faces[eb.left].normal), bInA.Rot.Apply(b.hull.faces[eb.right].normal)
		for _, i := range sc.axes.crossing(&a.hull, v, left, right) {
			ea := &a.hull.edges[i]
			n, ok := across(a.hull.along(ea), v, ea.out)
			if !ok || n.Dot(bInA.Rot.Apply(eb.out)) >= 0 || bInA.Apply(b.hull.verts[eb.from]).Sub(a.hull.verts[ea.from]).Dot(n) <= best.separation {
				continue
			}
			// Measuring the whole hulls guards against faces that are not quite flat.
			_, top := support(a.hull.verts, n)
			if gap := b.lowest(bInA, n) - top; gap > best.separation {
				if best = (axis{n, gap, int(i), k}); gap > margin {
					return best
				}
			}
		}
	}
	return best
}

// crossing lists the edges on a hull's outline as seen along another's edge, which is on
// its own outline as seen along them. That one has a direction and two faces' normals.
func (sc *axesScratch) crossing(h *hull, along, left, right geom.Vec) []uint8 {
	faces, edges := h.faces, h.edges
	for i := range faces {
		sc.lean[i] = uint8(bit(faces[i].normal.Dot(along) > 0))
	}
	outline := 0
	for i := range edges {
		sc.edges[outline] = uint8(i)
		outline += int(sc.lean[edges[i].left%maxFaces] ^ sc.lean[edges[i].right%maxFaces])
	}
	n := 0
	for _, i := range sc.edges[:outline] {
		u := h.along(&edges[i])
		sc.edges[n] = i
		n += bit(left.Dot(u) > 0) ^ bit(right.Dot(u) > 0)
	}
	return sc.edges[:n]
}

func edgeContact(a, b *Shape, bInA *geom.Frame, x *axis, m *Manifold) {
	ea, eb := &a.hull.edges[x.a], &b.hull.edges[x.b]
	onA, _ := nearestBetween(a.hull.verts[ea.from], a.hull.verts[ea.to], bInA.Apply(b.hull.verts[eb.from]), bInA.Apply(b.hull.verts[eb.to]))
	m.single(x.normal, onA, x.separation, idEdges|uint32(x.a<<8|x.b))
}

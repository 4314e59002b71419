package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	maxGJKSteps = 32
	// touching is the distance below which a gap has no direction to trust.
	touching = 1e-7
)

// A gap is the shortest line between two convex sets, in the frame of the first.
type gap struct {
	onA, onB geom.Vec
	normal   geom.Vec // unit, from A toward B; zero if distance is
	distance float64  // 0 if they overlap
}

// distance returns the gap between the convex hulls of two lists of points, by
// the method of Gilbert, Johnson and Keerthi. For a convex shape, pass its
// hull.verts and take its radius off the result.
func distance(a, b []geom.Vec, bInA *geom.Frame) gap {
	g, _ := distanceWithin(a, b, bInA, math.Inf(1))
	return g
}

// distanceWithin is distance, but may give up once the gap is sure to be over a limit.
func distanceWithin(a, b []geom.Vec, bInA *geom.Frame, limit float64) (_ gap, found bool) {
	var s simplex
	s.n, s.weight[0], s.at[0] = 1, 1, bInA.Apply(b[0]).Sub(a[0])
	v := s.at[0]
	square := v.Dot(v)
	limit = float64((limit + touching) * (limit + touching))
	for step := 0; step < maxGJKSteps && square > touching*touching; step++ {
		i, _ := support(a, v)
		k := 0
		if len(b) > 1 {
			k, _ = support(b, bInA.Rot.Undo(v).Neg())
		}
		w := bInA.Apply(b[k]).Sub(a[i])
		least := v.Dot(w) // times the length of v
		if least > 0 && float64(least*least) > float64(limit*square) {
			return gap{}, false
		}
		if square-least <= float64(1e-11*square) || s.has(i, k) {
			break
		}
		if !s.add(w, int32(i), int32(k), &v) {
			break
		}
		square = v.Dot(v)
	}
	return s.gap(a, v), true
}

// gap returns the result of a search that ended at v, given the points of A.
func (s *simplex) gap(a []geom.Vec, v geom.Vec) (g gap) {
	for i := range s.n {
		g.onA = g.onA.AddScaled(a[s.a[i]], s.weight[i])
	}
	g.onB = g.onA.Add(v)
	if square := v.Dot(v); square > touching*touching {
		g.distance = math.Sqrt(square)
		g.normal = v.Scale(float64(1 / g.distance))
	}
	return g
}

// A simplex is up to four points of B − A.
type simplex struct {
	at     [4]geom.Vec
	weight [4]float64 // of each in the point nearest the origin
	a, b   [4]int32   // the points that each is made of
	n      int
}

func (s *simplex) has(a, b int) bool {
	for i := range s.n {
		if int(s.a[i]) == a && int(s.b[i]) == b {
			return true
		}
	}
	return false
}

// add takes one more corner, if that leads to a point nearer the origin than nearest. It
// keeps only the corners which that point needs, and the new one is among them.
func (s *simplex) add(at geom.Vec, a, b int32, nearest *geom.Vec) bool {
	s.at[s.n], s.a[s.n], s.b[s.n] = at, a, b
	var v geom.Vec
	var w [4]float64
	switch s.n + 1 {
	case 2:
		v, w[0] = nearestOnSegment(s.at[1], s.at[0])
		w[1] = 1 - w[0]
	case 3:
		v, w[2], w[0], w[1] = nearestOnTriangle(s.at[2], s.at[0], s.at[1])
	default:
		v, w = nearestOnTetrahedron(&s.at)
	}
	if !(v.Dot(v) < nearest.Dot(*nearest)) {
		return false
	}
	n := 0
	for i := range s.n + 1 {
		if w[i] > 0 {
			s.at[n], s.a[n], s.b[n], s.weight[n] = s.at[i], s.a[i], s.b[i], w[i]
			n++
		}
	}
	s.n, *nearest = n, v
	return true
}

// nearestOnSegment returns the point nearest the origin, and how far along it is.
func nearestOnSegment(a, b geom.Vec) (geom.Vec, float64) {
	e := b.Sub(a)
	along, square := -a.Dot(e), e.Dot(e)
	switch {
	case !(along > 0):
		return a, 0
	case along >= square:
		return b, 1
	}
	// Cross products keep the result square to a long segment.
	return e.Cross(a.Cross(e)).Scale(float64(1 / square)), float64(along / square)
}

// nearestOnTriangle returns the point nearest the origin, and its weights. It
// does not look on the side bc.
func nearestOnTriangle(a, b, c geom.Vec) (v geom.Vec, wa, wb, wc float64) {
	ab, ac := b.Sub(a), c.Sub(a)
	n := ab.Cross(ac)
	if square := n.Dot(n); square > float64(1e-24*float64(ab.Dot(ab)*ac.Dot(ac))) {
		wb, wc = float64(ac.Cross(a).Dot(n)/square), float64(a.Cross(ab).Dot(n)/square)
		if wb >= 0 && wc >= 0 && wb+wc <= 1 {
			return n.Scale(float64(n.Dot(a) / square)), 1 - wb - wc, wb, wc
		}
	}
	p, t := nearestOnSegment(a, b)
	q, u := nearestOnSegment(a, c)
	if p.Dot(p) <= q.Dot(q) {
		return p, 1 - t, t, 0
	}
	return q, 1 - u, 0, u
}

// nearestOnTetrahedron looks inside, and on the three faces at the last corner.
func nearestOnTetrahedron(at *[4]geom.Vec) (v geom.Vec, w [4]float64) {
	top := at[3]
	m := geom.Mat{X: at[0].Sub(top), Y: at[1].Sub(top), Z: at[2].Sub(top)}
	x, y, z := m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)
	det := m.X.Dot(x)
	if float64(det*det) > float64(float64(1e-24*m.X.Dot(m.X))*float64(m.Y.Dot(m.Y)*m.Z.Dot(m.Z))) {
		w = [4]float64{float64(-top.Dot(x) / det), float64(-top.Dot(y) / det), float64(-top.Dot(z) / det)}
		if w[3] = 1 - w[0] - w[1] - w[2]; min(w[0], w[1], w[2], w[3]) >= 0 {
			return geom.Vec{}, w
		}
	}
	for i := range 3 {
		k := (i + 1) % 3
		if p, wt, wi, wk := nearestOnTriangle(top, at[i], at[k]); i == 0 || p.Dot(p) < v.Dot(v) {
			v, w = p, [4]float64{3: wt}
			w[i], w[k] = wi, wk
		}
	}
	return v, w
}

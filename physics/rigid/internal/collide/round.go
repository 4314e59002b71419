package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// ends returns the segment that a round shape is grown from.
func (s *Shape) ends(f *geom.Frame) (geom.Vec, geom.Vec) {
	return f.Pos.AddScaled(f.Rot.Y, -s.half.Y), f.Pos.AddScaled(f.Rot.Y, s.half.Y)
}

// collideRounds takes a ball or a capsule, and one that has no more features.
func collideRounds(a, b *Shape, bInA *geom.Frame, margin float64, m *Manifold) bool {
	onA, onB := geom.Vec{Y: min(max(bInA.Pos.Y, -a.half.Y), a.half.Y)}, bInA.Pos
	p, q := b.ends(bInA)
	if b.kind == kindCapsule {
		onA, onB = nearestBetween(a.half.Neg(), a.half, p, q)
	}
	between := onB.Sub(onA)
	gap := between.Len() - a.radius - b.radius
	if gap > margin {
		return false
	}
	// Cores that meet part at right angles to both.
	normal := geom.Vec{Y: 1}
	if between.Dot(between) > touching*touching {
		normal = between.Unit(normal)
	} else if a.kind == kindCapsule {
		normal = normal.Cross(bInA.Rot.Y).Unit(geom.Vec{X: 1})
	}
	m.single(normal, onA.AddScaled(normal, a.radius), gap, 0)
	if b.kind == kindCapsule && math.Abs(bInA.Rot.Y.Y) > aligned && math.Abs(normal.Y) < 0.1 {
		alongside(a, b.radius, p, q, margin, m)
	}
	return true
}

// alongside adds to the point of two capsules that are nearly parallel the ends of
// the stretch that they share.
func alongside(a *Shape, radius float64, p, q geom.Vec, margin float64, m *Manifold) {
	for i, end := range [2]geom.Vec{p, q} {
		y := min(max(end.Y, -a.half.Y), a.half.Y)
		t := float64((y - p.Y) / (q.Y - p.Y))
		core := p.AddScaled(q.Sub(p), t)
		between, onB := core.Sub(geom.Vec{Y: y}), core.AddScaled(m.Normal, -radius)
		gap := between.Len() - a.radius - radius
		if t >= 0 && t <= 1 && gap <= margin && between.Unit(m.Normal).Dot(m.Normal) > aligned && onB.Sub(m.Points[0].OnB).Len() > slop {
			m.Points[m.Count] = Point{onB.AddScaled(m.Normal, -gap), onB, uint32(i + 1)}
			m.Count++
		}
	}
}

// nearestBetween returns the nearest points of the segments pq and rs, neither of
// which is a point.
func nearestBetween(p, q, r, s geom.Vec) (geom.Vec, geom.Vec) {
	u, v, w := q.Sub(p), s.Sub(r), r.Sub(p)
	n := u.Cross(v)
	uu, vv := u.Dot(u), v.Dot(v)
	part := func(x, whole float64) float64 { return min(max(float64(x/whole), 0), 1) }
	onFirst := p
	if square := n.Dot(n); square > float64(1e-18*float64(uu*vv)) {
		onFirst = p.AddScaled(u, part(w.Cross(v).Dot(n), square))
	}
	onSecond := r.AddScaled(v, part(onFirst.Sub(r).Dot(v), vv))
	return p.AddScaled(u, part(onSecond.Sub(p).Dot(u), uu)), onSecond
}

// collideRound takes a hull and a round shape.
func (sc *Scratch) collideRound(a, b *Shape, bInA *geom.Frame, margin float64, m *Manifold) bool {
	p, q := b.ends(bInA)
	faces, top, most := a.hull.faces, 0, -math.MaxFloat64
	for i := range faces {
		gap := faces[i].gapTo(p, q, b.radius)
		if gap > margin {
			return false
		}
		top += (i - top) & -bit(gap > most)
		most = max(most, gap)
	}
	var best axis
	best.normal, best.separation, best.a = faces[top].normal, faces[top].gapTo(p, q, b.radius), top
	g, near := a.gapToCore(b, bInA, b.radius+margin)
	if !near {
		return false
	}
	if g.distance == 0 {
		return sc.collideSunk(a, b, bInA, margin, &best, m)
	}
	gap := g.distance - b.radius
	if gap > margin {
		return false
	}
	// A capsule that lies on a face needs a point at each end.
	for i := 0; b.kind == kindCapsule && i < len(a.hull.faces); i++ {
		if a.hull.faces[i].normal.Dot(g.normal) > aligned && sc.collideFace(a, i, b, bInA, margin, m) {
			if _, least := m.deepest(); m.Count > 1 && least < gap+preference {
				return true
			}
		}
	}
	if m.single(g.normal, g.onA, gap, idEdges); a != &sc.flat.shape { // a mesh knows which edges are real
		m.skim(best.normal, best.separation, b.radius)
	}
	return true
}

// gapTo returns how far a round shape with these ends is beyond the face's plane.
func (f *face) gapTo(p, q geom.Vec, radius float64) float64 {
	return min(f.normal.Dot(p), f.normal.Dot(q)) - f.offset - radius
}

// skim gives a face's normal to a round shape that is at a height over the face's
// plane and has yet to touch the edge ahead, as of the next tile of a floor. The
// edge's own normal would make a ramp of it. The gap stays the true one, so the
// point on A may be beside A.
func (m *Manifold) skim(up geom.Vec, height, radius float64) {
	if _, gap := m.deepest(); m.Count == 1 && gap > 0 && height > -min(slop, float64(radius/20)) {
		center := m.Points[0].OnB.AddScaled(m.Normal, radius)
		m.single(up, center.AddScaled(up, -radius-gap), gap, idEdges)
	}
}

func (s *Shape) gapToCore(round *Shape, at *geom.Frame, limit float64) (g gap, found bool) {
	if s.kind != kindCuboid || round.kind != kindBall {
		return distanceWithin(s.hull.verts, round.hull.verts, at, limit)
	}
	p, h := at.Pos, s.half
	g.onA, g.onB = geom.V(min(max(p.X, -h.X), h.X), min(max(p.Y, -h.Y), h.Y), min(max(p.Z, -h.Z), h.Z)), p
	if d := p.Sub(g.onA).Len(); d > touching {
		g.distance, g.normal = d, p.Sub(g.onA).Scale(float64(1/d))
	}
	return g, true
}

// collideSunk takes a round shape whose core is in the hull, and the best face.
func (sc *Scratch) collideSunk(a, b *Shape, bInA *geom.Frame, margin float64, face *axis, m *Manifold) bool {
	p, q := b.ends(bInA)
	best := axis{separation: face.separation + preference, a: -1}
	for i := 0; b.kind == kindCapsule && i < len(a.hull.edges); i++ {
		e := &a.hull.edges[i]
		if n, ok := across(a.hull.along(e), bInA.Rot.Y, e.out); ok {
			_, top := support(a.hull.verts, n)
			if gap := n.Dot(p) - top - b.radius; gap > best.separation && top-n.Dot(a.hull.verts[e.from]) < slop {
				best = axis{normal: n, separation: gap, a: i}
			}
		}
	}
	if best.a >= 0 {
		e := &a.hull.edges[best.a]
		onA, _ := nearestBetween(a.hull.verts[e.from], a.hull.verts[e.to], p, q)
		m.single(best.normal, onA, best.separation, idEdges)
	} else if !sc.collideFace(a, face.a, b, bInA, margin, m) {
		if face.normal.Dot(q) < face.normal.Dot(p) {
			p = q
		}
		m.single(face.normal, p.AddScaled(face.normal, -b.radius-face.separation), face.separation, idEdges)
	}
	return true
}

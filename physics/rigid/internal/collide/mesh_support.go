package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// bearing is the gap within which a spot may carry a shape before contacts are next found.
	bearing = slop
	// nearlyExposed is the sine by which the normal may be off, where a ridge crosses a face's rim.
	nearlyExposed = 0.4
	// beside is the distance within which one spot can do another's work.
	beside = 0.02
	// breadthWorth is the gap that a spot makes up for by being a whole span away from the others.
	breadthWorth = 0.004
)

// Bumps is the hint that has a face rest on the lowest points of a mesh, where those are
// not the ones that outline it. A thin shape always does.
const Bumps Hint = 6

// missesSupport reports whether an outline has left out a spot that the shape rests
// on. On a plane the outline carries all within it. On uneven ground it may be in
// the air, around the bumps that touch.
func missesSupport(spots []spot, made []Manifold) bool {
	for i := range spots {
		s := &spots[i]
		if s.group < 0 || s.gap > bearing {
			continue
		}
		m := &made[s.group]
		uneven, higher := false, false
		for _, p := range m.Points[:m.Count] {
			uneven = uneven || math.Abs(p.OnA.Sub(s.OnA).Dot(m.Normal)) > onEdge
			higher = higher || p.OnB.Sub(p.OnA).Dot(m.Normal) > s.gap+distinct
		}
		if uneven && higher && !hasPointBeside(made, s) {
			return true
		}
	}
	return false
}

// reserve notes the deepest point of a contact at a ridge whose normal is only a little off.
// Mostly the next triangle has that point too, but it may be as far off.
func (p *pool) reserve(mesh *meshData, t *triangle, m *Manifold) {
	at, gap := m.deepest()
	if !p.broad || gap > bearing || gap < -shallow || p.reserved == len(p.reserves) {
		return
	}
	if _, rise, _ := mesh.slopes(t, at, m.Normal); rise < nearlyExposed {
		p.reserves[p.reserved] = spot{Point{at, at.AddScaled(m.Normal, gap), idEdges ^ uint32(t.corners[0])}, m.Normal, gap, 0}
		p.reserved++
	}
}

// finish is reduce, with the reserves if one of them is missed.
func (p *pool) finish(out *[MaxManifolds]Manifold) int {
	n := p.reduce(out)
	for i := range p.reserves[:p.reserved] {
		if !hasPointBeside(out[:n], &p.reserves[i]) {
			p.count += copy(p.spots[p.count:], p.reserves[:p.reserved])
			return p.supports(out)
		}
	}
	return n
}

func hasPointBeside(made []Manifold, s *spot) bool {
	for i := range made {
		m := &made[i]
		for _, p := range m.Points[:m.Count] {
			if p.OnB.Sub(s.OnB).Len() < beside && p.OnB.Sub(p.OnA).Dot(m.Normal) < s.gap+distinct {
				return true
			}
		}
	}
	return false
}

// supports fills the manifolds with the lowest spots. Of those about as low it takes
// the furthest from the ones that it has. Several manifolds may share a normal.
func (p *pool) supports(out *[MaxManifolds]Manifold) (n int) {
	spots, apart := p.spots[:p.count], p.apart[:p.count]
	span := beside
	for i := range spots {
		span = max(span, spots[i].OnB.Sub(spots[0].OnB).Len())
	}
	for i := range apart {
		apart[i] = span
	}
	worth := float64(breadthWorth / span)
	for taken := 0; taken < MaxManifolds*len(out[0].Points); {
		best, least := -1, math.MaxFloat64
		for i := range spots {
			if cost := spots[i].gap - float64(worth*apart[i]); apart[i] > distinct && cost < least-1e-9 {
				best, least = i, cost
			}
		}
		if best < 0 {
			break
		}
		s := &spots[best]
		apart[best] = 0
		m, cos := mostAlike(out[:n], s.normal)
		if cos < alike && n < MaxManifolds {
			m, out[n] = &out[n], Manifold{Normal: s.normal}
			n++
		} else if cos < akin {
			continue
		}
		m.Points[m.Count] = Point{s.OnB.AddScaled(m.Normal, -s.gap), s.OnB, s.ID}
		m.Count++
		taken++
		for i := range spots {
			if spots[i].normal.Dot(s.normal) < akin {
				continue
			}
			d := spots[i].OnB.Sub(s.OnB).Len()
			if d < beside {
				d = 0
			}
			apart[i] = min(apart[i], d)
		}
	}
	return n
}

// mostAlike returns, of the manifolds that are not full, the one whose normal is most
// like a given one, and their cosine.
func mostAlike(made []Manifold, normal geom.Vec) (best *Manifold, cos float64) {
	cos = -2
	for i := range made {
		if m := &made[i]; m.Count < len(m.Points) && m.Normal.Dot(normal) > cos {
			best, cos = m, m.Normal.Dot(normal)
		}
	}
	return best, cos
}

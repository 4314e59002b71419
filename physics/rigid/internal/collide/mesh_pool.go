package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// alike is the cosine within which two normals make one manifold.
	alike = 0.9995
	// akin is the cosine within which they do when no manifold is left.
	akin = 0.9
	// distinct is the least that a point must add to a manifold's outline.
	distinct = 1e-3
)

// A pool gathers the contacts of many triangles.
type pool struct {
	spots [4 * maxVerts]spot
	count int
	broad bool                  // the shape has faces, which can rest on several bumps
	apart [4 * maxVerts]float64 // for supports: from each spot to the nearest that is taken

	reserves [16]spot
	reserved int
}

type spot struct {
	Point
	normal geom.Vec
	gap    float64
	group  int
}

// add takes a triangle's points. When full, it first keeps only the best.
func (p *pool) add(m *Manifold, triangle int32, room *[MaxManifolds]Manifold) {
	if p.count+m.Count > len(p.spots) {
		n := p.reduce(room)
		p.count = 0
		for i := range n {
			p.put(&room[i], 0)
		}
	}
	p.put(m, uint32(triangle+1)*0x9e3779b1)
}

// floor returns the gap of the deepest spot, which is endless if there is none.
func (p *pool) floor() (least float64) {
	if p.count == 0 {
		return -math.MaxFloat64
	}
	for i := range p.spots[:p.count] {
		least = min(least, p.spots[i].gap)
	}
	return least
}

func (p *pool) put(m *Manifold, salt uint32) {
	for _, pt := range m.Points[:m.Count] {
		pt.ID ^= salt
		p.spots[p.count] = spot{pt, m.Normal, pt.OnB.Sub(pt.OnA).Dot(m.Normal), 0}
		p.count++
	}
}

// reduce groups the spots about the deepest one's normal and those least like
// it, and makes a manifold of each group.
func (p *pool) reduce(out *[MaxManifolds]Manifold) (n int) {
	spots := p.spots[:p.count]
	if len(spots) == 0 {
		return 0
	}
	var seeds [MaxManifolds]geom.Vec
	for next := deepestOf(spots, 0); next != nil && n < MaxManifolds; n++ {
		seeds[n], next = next.normal, nil
		least := alike
		for i := range spots {
			s, best := &spots[i], -2.0
			for k, seed := range seeds[:n+1] {
				if cos := seed.Dot(s.normal); cos > best {
					s.group, best = k, cos
				}
			}
			if best < least {
				next, least = s, best
			}
			if best < akin {
				s.group = -1
			}
		}
	}
	for k := range n {
		outline(spots, k, &out[k])
	}
	if p.broad && missesSupport(spots, out[:n]) {
		return p.supports(out)
	}
	return n
}

func deepestOf(spots []spot, group int) (best *spot) {
	for i := range spots {
		if s := &spots[i]; s.group == group && (best == nil || s.gap < best.gap-1e-9) {
			best = s
		}
	}
	return best
}

// furthest returns the spot of a group with the highest score above a floor. An
// earlier one wins a near tie, so that rounding does not change the choice.
func furthest(spots []spot, group int, floor float64, score func(*spot) float64) (best *spot) {
	for i := range spots {
		if s := &spots[i]; s.group == group {
			if d := score(s); d > floor {
				best, floor = s, d+1e-7
			}
		}
	}
	return best
}

// outline picks up to four spots that span a group. They are the two ends of it
// and the furthest to each side, and the deepest if it is much below those.
func outline(spots []spot, group int, m *Manifold) {
	deep := deepestOf(spots, group)
	*m = Manifold{Normal: deep.normal}
	from := func(o *spot) func(*spot) float64 {
		return func(s *spot) float64 { return s.OnB.Sub(o.OnB).Cross(deep.normal).Len() }
	}
	picks := [4]*spot{deep}
	if a := furthest(spots, group, distinct, from(deep)); a != nil {
		b := furthest(spots, group, 0, from(a))
		side := b.OnB.Sub(a.OnB).Cross(deep.normal).Unit(geom.Vec{})
		picks = [4]*spot{
			a, b,
			furthest(spots, group, distinct, func(s *spot) float64 { return s.OnB.Sub(a.OnB).Dot(side) }),
			furthest(spots, group, distinct, func(s *spot) float64 { return a.OnB.Sub(s.OnB).Dot(side) }),
		}
	}
	lowest, spare, nearest := math.MaxFloat64, 0, math.MaxFloat64
	for i, s := range picks {
		d := -1.0
		if s != nil {
			lowest, d = min(lowest, s.gap), s.OnB.Sub(deep.OnB).Len()
		}
		if d < nearest {
			spare, nearest = i, d
		}
	}
	if deep.gap < lowest-distinct {
		picks[spare] = deep
	}
	for _, s := range picks {
		if s != nil {
			m.Points[m.Count] = s.Point
			m.Count++
		}
	}
}

package space

import (
	"slices"

	"github.com/molen-sim/molen/physics/rigid/internal/collide"
)

const (
	settlingSpeed = 1.0  // of a body's fastest point
	joltDepth     = 5e-4 // by which a point that no manifold had may turn out to be sunk
)

// countMishaps follows the remaking of n manifolds with a mesh or a terrain. The outline of a
// face is mostly enough to rest on. But a body that again and again sinks onto a bump inside
// it, or loses one, is trembling. The hint counts those mishaps, up to [collide.Bumps].
func (s *Space) countMishaps(c *contact, a, b *collider, n int32, sc *scratch) {
	if sc.hint >= collide.Bumps || c.Manifolds == 0 || a.def.Shape.Round() || b.def.Shape.Round() || !s.settling(a) || !s.settling(b) {
		return
	}
	if !s.jolted(c, sc, n) && !s.letDown(c, sc, n) {
		return
	}
	outlines, mishaps := sc.made, sc.hint
	sc.hint = collide.Bumps
	found := s.collide(a, b, sc)
	if !slices.EqualFunc(outlines[:n], sc.made[:found], sameManifold) {
		mishaps++
	}
	sc.made, sc.hint = outlines, mishaps
}

func sameManifold(m, n collide.Manifold) bool {
	return m.Normal == n.Normal && slices.Equal(m.Points[:m.Count], n.Points[:n.Count])
}

func (s *Space) settling(c *collider) bool {
	b := &s.bodies.at[c.body]
	return b.motion.Linear.Len()+float64(b.motion.Angular.Len()*b.reach) < settlingSpeed
}

// jolted reports whether a new point is sunk, and the contact had none near it.
func (s *Space) jolted(c *contact, sc *scratch, n int32) bool {
	for i := range sc.made[:n] {
		made := &sc.made[i]
		for _, p := range made.Points[:made.Count] {
			unforeseen, at := p.OnB.Sub(p.OnA).Dot(made.Normal) < -joltDepth, sc.frame.Undo(p.OnB)
			for k := int32(0); unforeseen && k < int32(c.Manifolds); k++ {
				m := s.manifoldOf(c, k)
				unforeseen = !slices.ContainsFunc(m.Points[:m.Count], func(old point) bool { return old.OnB.Sub(at).Len() < kinDistance })
			}
			if unforeseen {
				return true
			}
		}
	}
	return false
}

// letDown reports whether a point bore a load, and no new one is near it.
func (s *Space) letDown(c *contact, sc *scratch, n int32) bool {
	for k := range int32(c.Manifolds) {
		m := s.manifoldOf(c, k)
		for _, old := range m.Points[:m.Count] {
			lost, at := old.Impulse > 0, sc.frame.Apply(old.OnB)
			for i := int32(0); lost && i < n; i++ {
				made := &sc.made[i]
				lost = !slices.ContainsFunc(made.Points[:made.Count], func(p collide.Point) bool { return p.OnB.Sub(at).Len() < kinDistance })
			}
			if lost {
				return true
			}
		}
	}
	return false
}

package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// castGap is how far short a cast stops, so that the gap still has a direction.
	castGap = 1e-5
	// grazing is the cosine below which a move is along a surface, not into it.
	grazing = 1e-6
	// maxAdvances bounds the steps toward one convex target.
	maxAdvances = 48
	// maxSwept is the most triangles that one moving shape is tested against.
	maxSwept = 1 << 15
)

// A cast is a convex shape moving in a line, in the frame of its target.
type cast struct {
	shape *Shape
	from  geom.Frame
	dir   geom.Vec
	hit   Hit // Distance is the limit until there is one
	found bool
}

// Cast returns where a shape moving in a line first touches a target. If they
// start in touch or overlap, that is a hit at 0 only if it moves further in.
func (sc *Scratch) Cast(mover *Shape, from *geom.Frame, unitDir geom.Vec, maxDist float64, target *Shape, at *geom.Frame) (Hit, bool) {
	if mover = mover.convex(); mover == nil || !(maxDist >= 0) {
		return Hit{}, false
	}
	c := cast{shape: mover, from: from.Within(at), dir: at.Rot.Undo(unitDir)}
	c.hit.Distance = min(maxDist, float64(2*(c.from.Pos.Len()+mover.reach+target.reach)))
	if target.Hollow() {
		inTouch := sc.castInTouch(&c, target)
		sc.Work += c.againstMesh(target.mesh, inTouch)
	} else if _, inTouch := c.advance(target.skeleton(), target.radius); inTouch {
		sc.castInTouch(&c, target)
	}
	if !c.found {
		return Hit{}, false
	}
	return Hit{c.hit.Distance, at.Apply(c.hit.Point), at.Rot.Apply(c.hit.Normal)}, true
}

// convex returns the shape itself, a mesh's hull, or nil for terrain.
func (s *Shape) convex() *Shape {
	if s.Hollow() {
		return s.mesh.wrap
	}
	return s
}

// castInTouch reports whether the two start in touch, and records a hit at 0 if
// the move is against a contact.
func (sc *Scratch) castInTouch(c *cast, target *Shape) bool {
	var hint Hint
	var found [MaxManifolds]Manifold
	n, most := sc.Collide(target, c.shape, &c.from, 4*castGap, &hint, &found), -grazing
	for i := range n {
		if m := &found[i]; m.Normal.Dot(c.dir) < most {
			at, _ := m.deepest()
			c.hit, c.found, most = Hit{0, at, m.Normal}, true, m.Normal.Dot(c.dir)
		}
	}
	return n > 0
}

// advance moves up to the plane that parts the shape from a convex target, again
// and again, and records a hit if that brings them together.
func (c *cast) advance(target skeleton, radius float64) (hit, inTouch bool) {
	var last Hit
	f := c.from
	for step := range maxAdvances {
		g := gapBetween(target, c.shape.skeleton(), &f)
		apart := g.distance - radius - c.shape.radius
		if step == 0 && apart <= 2*castGap {
			return false, true
		}
		if g.distance > 0 {
			last.Point, last.Normal = g.onA.AddScaled(g.normal, radius), g.normal
		}
		closing := -last.Normal.Dot(c.dir)
		if closing <= grazing {
			return false, false
		}
		if apart <= 2*castGap {
			break
		}
		if last.Distance += float64((apart - castGap) / closing); last.Distance > c.hit.Distance {
			return false, false
		}
		f.Pos = c.from.Pos.AddScaled(c.dir, last.Distance)
	}
	c.hit, c.found = last, true
	return true, false
}

func (c *cast) againstMesh(m *meshData, inTouch bool) (work int64) {
	var t triangle
	center := c.from.Apply(c.shape.center)
	if c.found || m.buried(center, &t) {
		return 0
	}
	box := c.shape.Bounds(&c.from)
	p, budget := pathOfBox(&box, 2*castGap, c.dir, c.hit.Distance), maxSwept
	m.walk(&p, func(id int32) bool {
		if m.load(id, &t); !p.meets(&t) {
			return true
		}
		_, up := m.side(&t, center.Sub(t.at[0]))
		clearance, closing := c.shape.lowest(&c.from, up)-up.Dot(t.at[0]), -up.Dot(c.dir)
		if clearance-float64(max(closing, 0)*p.limit) > 2*castGap || closing <= grazing && clearance > -slop {
			return true
		}
		before, found := c.hit, c.found
		// What starts sunk in a surface runs into its inner edges, which are not there.
		if hit, _ := c.advance(t.skeleton(), 0); hit && inTouch && math.Abs(c.hit.Normal.Dot(up)) < 1-grazing && !m.exposed(&t, c.hit.Point, c.hit.Normal) {
			if c.hit.Normal = up; closing <= grazing {
				c.hit, c.found = before, found
			}
		}
		p.limit = c.hit.Distance
		budget--
		return budget > 0
	})
	return p.work + int64(maxSwept-budget)*workPerContact
}

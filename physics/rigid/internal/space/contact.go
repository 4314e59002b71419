package space

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

const (
	// reuseDistance is how far any point may have moved, one collider against the
	// other, for their manifold to be used again.
	reuseDistance = 0.004
	// kinDistance is how near an old point must be to hand its impulse to a new one
	// that is between other features.
	kinDistance = 0.02
	maxImpulse  = 1e30
)

// A contact is the memory of two colliders whose boxes meet. A is the first end of
// its pair, and the larger.
type contact struct {
	contactHead
	first manifold
	more  int32 // the slot of the other manifolds, with a hollow shape
}

type contactHead struct {
	Made      geom.Pose `json:"made"` // of B in A's frame, when the manifolds were
	Hint      uint32    `json:"hint"`
	Manifolds uint8     `json:"manifolds"`
	Reusable  bool      `json:"reusable"`
	Touching  bool      `json:"touching"` // as the events have said
	Sensor    bool      `json:"sensor"`
	Swapped   bool      `json:"swapped"` // the events name B first
}

type manifold struct {
	Normal geom.Vec `json:"normal"` // in A's frame
	Slide  geom.Vec `json:"slide"`
	Twist  float64  `json:"twist"`
	Count  uint8    `json:"count"`
	Points [4]point `json:"points"` // those past Count are zero
}

type point struct {
	OnA     geom.Vec `json:"onA"` // each in its own collider's frame
	OnB     geom.Vec `json:"onB"`
	Impulse float64  `json:"impulse"`
	ID      uint32   `json:"id"`
}

func (s *Space) manifoldOf(c *contact, i int32) *manifold {
	if i == 0 {
		return &c.first
	}
	return &s.extras.at[c.more][i-1]
}

func (s *Space) addContact(p *pair) {
	a, b := &s.colliders.at[p.ends[0]], &s.colliders.at[p.ends[1]]
	if a.reach < b.reach || a.reach == b.reach && a.rank > b.rank {
		p.ends, p.next, p.prev = [2]int32{p.ends[1], p.ends[0]}, [2]int32{p.next[1], p.next[0]}, [2]int32{p.prev[1], p.prev[0]}
	}
	p.contact = s.contacts.add()
}

func (s *Space) addExtras(p *pair) {
	if c := &s.contacts.at[p.contact]; c.more == 0 {
		c.more = s.extras.add()
	}
}

func (s *Space) dropContact(p *pair) {
	if p.contact == 0 {
		return
	}
	c := &s.contacts.at[p.contact]
	if c.Touching {
		s.events = append(s.events, s.eventOf(p))
	}
	if c.more != 0 {
		s.extras.remove(c.more)
	}
	s.contacts.remove(p.contact)
	p.contact = 0
}

// touch brings a pair's manifolds up to date, and hands them to the solver.
func (s *Space) touch(live *livePair, scratch *scratch) {
	a, b, c := &s.colliders.at[live.ends[0]], &s.colliders.at[live.ends[1]], &s.contacts.at[live.contact]
	if live.count == 0 {
		c.Manifolds = 0
		return
	}
	var now geom.Pose // set in place: see [geom.Mat.SetRotation]
	now.Rot = a.rot.Conj().Mul(b.rot)
	now.Pos = a.frame.Rot.Undo(b.frame.Pos.Sub(a.frame.Pos))
	// An edited save may hold more manifolds than the pair has places for.
	if !c.Reusable || int32(c.Manifolds) > live.count || !near(&now, &c.Made, b.reach) {
		s.remake(c, a, b, &now, live.count, scratch)
	}
	if c.Manifolds > 0 {
		live.points = max(c.first.Count, 1)
	}
	bodyA, bodyB := &s.bodies.at[a.body], &s.bodies.at[b.body]
	for i := range live.count {
		out := &s.solver.Contacts[live.first+i]
		if i >= int32(c.Manifolds) {
			out.Count = 0
			continue
		}
		m := s.manifoldOf(c, i)
		normal := a.frame.Rot.Apply(m.Normal)
		out.A, out.B, out.Count, out.Normal = bodyA.index, bodyB.index, int32(m.Count), solver.Narrow(normal)
		out.Friction = float32(float64((a.def.Friction + b.def.Friction) / 2))
		out.Restitution = float32(float64((a.def.Restitution + b.def.Restitution) / 2))
		out.Slide, out.Twist, out.Pushed = solver.Narrow(m.Slide), float32(m.Twist), false
		fromA, fromB := a.frame.Pos.Sub(bodyA.center), b.frame.Pos.Sub(bodyB.center)
		between := b.frame.Pos.Sub(a.frame.Pos)
		for k := range m.Points[:m.Count] {
			pt := &m.Points[k]
			onA, onB := a.frame.Rot.Apply(pt.OnA), b.frame.Rot.Apply(pt.OnB)
			to := &out.Points[k]
			// Both are pushed at B's point, so that no torque comes of the gap.
			to.FromA, to.FromB = solver.Narrow(fromA.Add(between).Add(onB)), solver.Narrow(fromB.Add(onB))
			to.Separation, to.Impulse = float32(between.Add(onB).Sub(onA).Dot(normal)), float32(pt.Impulse)
			if bodyA.index == 0 {
				to.FromA = solver.F3{}
			} else if bodyB.index == 0 {
				to.FromB = solver.F3{}
			}
		}
	}
}

// near reports whether no point within reach of a pose's origin has moved far.
func near(now, then *geom.Pose, reach float64) bool {
	shift, cos := now.Pos.Sub(then.Pos), now.Rot.Dot(then.Rot)
	const limit = reuseDistance * reuseDistance
	return shift.Dot(shift) < limit && float64((1-float64(cos*cos))*float64(reach*reach)) < limit/4
}

func (s *Space) remake(c *contact, a, b *collider, now *geom.Pose, places int32, scratch *scratch) {
	scratch.frame.Pos, scratch.hint = now.Pos, collide.Hint(c.Hint)
	scratch.frame.Rot.SetRotation(now.Rot)
	n := min(s.collide(a, b, scratch), places)
	if a.hollow || b.hollow {
		s.countMishaps(c, a, b, n, scratch)
	}
	old := scratch.old[:c.Manifolds]
	for i := range old {
		old[i].copyUsed(s.manifoldOf(c, int32(i)))
	}
	for i := range n {
		made, m := &scratch.made[i], s.manifoldOf(c, i)
		for k := made.Count; k < int(m.Count); k++ {
			m.Points[k] = point{}
		}
		m.Normal, m.Slide, m.Twist, m.Count = made.Normal, geom.Vec{}, 0, uint8(made.Count)
		for k := range made.Points[:made.Count] {
			pt, to := &made.Points[k], &m.Points[k]
			to.OnA, to.OnB, to.Impulse, to.ID = pt.OnA, scratch.frame.Rot.Undo(pt.OnB.Sub(now.Pos)), 0, pt.ID
		}
		for k := range old {
			if old[k].Count > 0 && old[k].Normal.Dot(m.Normal) > 0.9 {
				m.inherit(&old[k])
				break
			}
		}
	}
	// A round shape's point stays put while its surface turns under it.
	c.Made.Pos, c.Made.Rot = now.Pos, now.Rot
	c.Hint, c.Manifolds, c.Reusable = uint32(scratch.hint), uint8(n), !a.round && !b.round
}

// collide fills scratch.made, given scratch.frame and scratch.hint.
func (s *Space) collide(a, b *collider, scratch *scratch) int32 {
	shapeA, shapeB := a.def.Shape, b.def.Shape
	if !shapeA.Rimmed() && !shapeB.Rimmed() {
		return int32(scratch.Collide(shapeA, shapeB, &scratch.frame, margin, &scratch.hint, &scratch.made))
	}
	spin := s.solver.Bodies[s.bodies.at[b.body].index].Angular.Sub(s.solver.Bodies[s.bodies.at[a.body].index].Angular)
	return int32(scratch.CollideTurning(shapeA, shapeB, &scratch.frame, a.frame.Rot.Undo(spin).Scale(s.dt), margin, &scratch.hint, &scratch.made))
}

// copyUsed leaves out the points past Count, which are most of a ball's manifold.
func (m *manifold) copyUsed(from *manifold) {
	m.Normal, m.Slide, m.Twist, m.Count = from.Normal, from.Slide, from.Twist, from.Count
	for k := range from.Points[:from.Count] {
		m.Points[k] = from.Points[k]
	}
}

// inherit takes the impulses of an old manifold, which it uses up.
func (m *manifold) inherit(old *manifold) {
	m.Slide, m.Twist = old.Slide, old.Twist
	var given, taken [4]bool
	for _, byFeature := range [2]bool{true, false} {
		for i := range m.Points[:m.Count] {
			for k := range old.Points[:old.Count] {
				to, from := &m.Points[i], &old.Points[k]
				if given[i] || taken[k] {
					continue
				}
				if gap := to.OnB.Sub(from.OnB); byFeature && to.ID == from.ID || !byFeature && gap.Dot(gap) < kinDistance*kinDistance {
					to.Impulse, given[i], taken[k] = from.Impulse, true, true
				}
			}
		}
	}
	old.Count = 0
}

// remember keeps the solver's impulses, to start the next step from.
func (s *Space) remember(live *livePair) {
	c := &s.contacts.at[live.contact]
	for i := range int32(c.Manifolds) {
		m, solved := s.manifoldOf(c, i), &s.solver.Contacts[live.first+i]
		m.Slide, m.Twist = geom.V(bounded(solved.Slide.X), bounded(solved.Slide.Y), bounded(solved.Slide.Z)), bounded(solved.Twist)
		for k := range m.Points[:m.Count] {
			m.Points[k].Impulse = bounded(solved.Points[k].Impulse)
		}
	}
}

// bounded drops an impulse that has overflowed, or is about to underflow.
func bounded(impulse float32) float64 {
	if size := math.Abs(float64(impulse)); size > 1e-25 && size < maxImpulse {
		return float64(impulse)
	}
	return 0
}

// scratch is one thread's working space.
type scratch struct {
	collide.Scratch
	frame geom.Frame
	hint  collide.Hint
	sweep collide.Sweep
	made  [collide.MaxManifolds]collide.Manifold
	old   [collide.MaxManifolds]manifold
}

// deepest returns where two shapes are closest, if that is within a distance.
func (sc *scratch) deepest(a, b *collider, within float64) (Touch, bool) {
	sc.frame, sc.hint = b.frame.Within(&a.frame), 0
	best := Touch{Separation: math.MaxFloat64}
	for i := range sc.Collide(a.def.Shape, b.def.Shape, &sc.frame, within, &sc.hint, &sc.made) {
		if t := touchOf(&sc.made[i], &a.frame); t.Separation < best.Separation {
			best = t
		}
	}
	return best, best.Separation <= within
}

func touchOf(m *collide.Manifold, a *geom.Frame) Touch {
	t := Touch{Normal: a.Rot.Apply(m.Normal), Separation: math.MaxFloat64}
	for _, p := range m.Points[:m.Count] {
		if gap := p.OnB.Sub(p.OnA).Dot(m.Normal); gap < t.Separation {
			t.Point, t.Separation = a.Apply(p.OnA), gap
		}
	}
	return t
}

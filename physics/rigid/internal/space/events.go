package space

import "github.com/molen-sim/molen/physics/internal/geom"

// An Event says that two colliders began or ceased to touch. It has their names,
// since one of them may be gone.
type Event struct {
	A, B          string // the older first; after a removal, in string order
	Began, Sensor bool
	Normal, Point geom.Vec // of solids that began; the normal points from B toward A
}

// eventOf returns a pair's ending, which names its colliders as its beginning did.
func (s *Space) eventOf(p *pair) Event {
	a, b, c := &s.colliders.at[p.ends[0]], &s.colliders.at[p.ends[1]], &s.contacts.at[p.contact]
	if c.Swapped {
		a, b = b, a
	}
	return Event{A: a.name, B: b.name, Sensor: c.Sensor}
}

// watch follows the solver. Two solids begin to touch when they are within the
// slop or push each other, and cease when they are a margin apart, so that a
// trembling contact gives one event.
func (s *Space) watch(live livePair) {
	p := &s.pairs.at[live.pair]
	a, b, c := &s.colliders.at[p.ends[0]], &s.colliders.at[p.ends[1]], &s.contacts.at[p.contact]
	sensor := a.def.Sensor || b.def.Sensor
	var where Touch
	touching := c.Touching && c.Manifolds > 0
	switch {
	case live.count > 0 && !touching:
		where, touching = s.firstPush(live, c, a)
	case live.count > 0:
	case sensor:
		_, touching = s.scratch[0].deepest(a, b, 0)
	default:
		where, touching = s.scratch[0].deepest(a, b, margin)
	}
	if p.met && !touching {
		if touching = true; !c.Touching {
			where = s.meetingOf(p)
		}
	}
	if touching == c.Touching {
		return
	}
	if c.Touching = touching; touching {
		c.Sensor, c.Swapped = sensor, a.rank > b.rank
	}
	e := s.eventOf(p)
	if e.Began, e.Normal, e.Point = touching, where.Normal, where.Point; a.rank < b.rank {
		e.Normal = geom.Vec{}.Sub(e.Normal)
	}
	s.events = append(s.events, e)
}

func (s *Space) firstPush(live livePair, c *contact, a *collider) (Touch, bool) {
	for i := range int32(c.Manifolds) {
		solved, deepest := &s.solver.Contacts[live.first+i], 0
		for k, p := range solved.Points[:solved.Count] {
			if p.Separation < solved.Points[deepest].Separation {
				deepest = k
			}
		}
		if m := s.manifoldOf(c, i); solved.Pushed || solved.Points[deepest].Separation < slop {
			return Touch{Normal: a.frame.Rot.Apply(m.Normal), Point: a.frame.Apply(m.Points[deepest].OnA)}, true
		}
	}
	return Touch{}, false
}

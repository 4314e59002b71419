package space

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// A character keeps a gap from what it walks into, and a dynamic body that it shoves
// is gone before contacts are found. So the character says what it has met.

// A meeting is two colliders that count as touching in the next step.
type meeting struct {
	walker, other int32
	point, normal geom.Vec // on the other, and out of it
}

// Meet makes the next step report a character's collider as touching another. Call it
// once all bodies are where the game wants them.
func (s *Space) Meet(walker kernel.ID, t Touch) {
	m := meeting{s.colliderOf[walker], s.colliderOf[t.Collider], t.Point, t.Normal}
	a, b := &s.colliders.at[m.walker], &s.colliders.at[m.other]
	if !watched(a, b) || !s.eligible(a, b) || s.jointed(a.body, b.body) {
		return
	}
	if sensor := a.def.Sensor || b.def.Sensor; sensor || s.bodies.at[b.body].def.Kind != Dynamic {
		// What stays in touch is found without help, when the glide to there is over.
		within := margin
		if sensor {
			within = 0
		}
		_, stays := s.scratch[0].deepest(a, b, within)
		if stays && !s.contacts.at[s.pairs.at[s.pairOf(m.walker, m.other)].contact].Touching {
			return
		}
	}
	s.meetings = append(s.meetings, m)
}

// Hold keeps a character's collider touching the dynamic bodies that it has kept up with.
func (s *Space) Hold(walker kernel.ID) {
	slot := s.colliderOf[walker]
	a := &s.colliders.at[slot]
	if body := &s.bodies.at[a.body]; a.def.Sensor || body.pose == body.memory.Last {
		return
	}
	for at := a.pairs; at != 0; {
		p := &s.pairs.at[at]
		side := p.side(slot)
		at = p.next[side]
		b := &s.colliders.at[p.ends[1-side]]
		if !s.contacts.at[p.contact].Touching || !b.present || b.def.Sensor || s.bodies.at[b.body].def.Kind != Dynamic {
			continue
		}
		if _, near := s.scratch[0].deepest(a, b, margin); near {
			s.Meet(walker, Touch{Collider: b.id})
		}
	}
}

// Carry keeps a character from pushing the dynamic body that it rides, for the next
// step. To the solver a character is infinitely heavy, and would hold a lift down.
func (s *Space) Carry(walker, platform kernel.ID) {
	s.riders = append(s.riders, [2]int32{s.bodyOf[walker], s.bodyOf[platform]})
}

// carries reports whether one of two bodies rides the other.
func (s *Space) carries(a, b int32) bool {
	if s.bodies.at[b].def.Kind == Kinematic {
		a, b = b, a
	}
	return s.bodies.at[a].def.Kind == Kinematic && slices.Contains(s.riders, [2]int32{a, b})
}

// pairOf returns the pair of two colliders, or 0. It walks the list of the first.
func (s *Space) pairOf(a, b int32) int32 {
	for at := s.colliders.at[a].pairs; at != 0; {
		p := &s.pairs.at[at]
		side := p.side(a)
		if p.ends[1-side] == b {
			return at
		}
		at = p.next[side]
	}
	return 0
}

// pairMeetings gives each meeting a pair, however far apart the boxes are.
func (s *Space) pairMeetings() {
	for _, m := range s.meetings {
		slot := s.pairOf(m.walker, m.other)
		if slot == 0 {
			slot = s.addPair(m.walker, m.other)
		}
		s.activate(slot)
		s.pairs.at[slot].met = true
	}
}

// meetingOf returns where the ends of a pair met, with the normal out of the first.
func (s *Space) meetingOf(p *pair) Touch {
	m := s.meetings[slices.IndexFunc(s.meetings, func(m meeting) bool {
		return p.ends == [2]int32{m.walker, m.other} || p.ends == [2]int32{m.other, m.walker}
	})]
	if p.ends[0] == m.walker {
		m.normal = m.normal.Neg()
	}
	return Touch{Point: m.point, Normal: plainVec(m.normal)}
}

// endMeetings forgets what Meet and Carry have said.
func (s *Space) endMeetings() {
	for _, m := range s.meetings {
		s.pairs.at[s.pairOf(m.walker, m.other)].met = false
	}
	s.meetings, s.riders = s.meetings[:0], s.riders[:0]
}

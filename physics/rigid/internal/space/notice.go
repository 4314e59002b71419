package space

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// notice begins a step: it brings the memory in line with the picture, and wakes
// whatever a difference may have disturbed. The order in which it meets them
// depends on history, so it only gathers the bodies to wake, and sorts its events.
func (s *Space) notice() error {
	if s.restructured {
		if err := s.CheckJoints(); err != nil {
			return err
		}
		s.noticeJoints()
		s.noticeColliders()
		slices.SortFunc(s.events, func(a, b Event) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	}
	for _, slot := range s.dirty {
		if b := &s.bodies.at[slot]; b.present {
			s.noticeBody(slot, b)
		}
	}
	if s.dirty = s.dirty[:0]; s.restructured {
		s.dropBodies()
		s.rekey()
	}
	s.restructured = false
	return nil
}

func (s *Space) noticeColliders() {
	for i := range s.colliders.at {
		c := &s.colliders.at[i]
		if c.id.IsZero() || c.present && c.known && c.remembered == c.digest {
			continue
		}
		s.stirNeighbours(int32(i))
		if c.present {
			s.markMoved(int32(i))
		}
	}
	for i := range s.colliders.at {
		c := &s.colliders.at[i]
		if c.id.IsZero() || c.present && c.known && c.remembered == c.digest {
			continue
		}
		for at := c.pairs; at != 0; {
			slot, p := at, &s.pairs.at[at]
			if at = p.next[p.side(int32(i))]; !s.eligible(&s.colliders.at[p.ends[0]], &s.colliders.at[p.ends[1]]) {
				s.dropPair(slot)
			} else if p.contact != 0 {
				s.contacts.at[p.contact].Reusable = false
			}
		}
		if c.known, c.remembered = true, c.digest; !c.present {
			delete(s.colliderOf, c.id)
			s.colliders.remove(int32(i))
			s.renumber()
		}
	}
}

func (s *Space) noticeBody(slot int32, b *body) {
	changed, moved := !b.known || b.memory.Digest != b.digest, b.memory.Last != b.pose
	glides := b.def.Kind == Kinematic && b.known && !b.jumps
	if changed || moved && !glides {
		s.disturb(b)
	}
	if !glides {
		b.memory.Last = b.pose
	}
	b.dirty, b.known, b.memory.Digest = false, true, b.digest
	switch still := b.motion.Linear == (geom.Vec{}) && b.motion.Angular == (geom.Vec{}); {
	case b.def.Kind == Fixed:
	case !b.motion.Asleep && !changed:
		s.list(slot)
	case changed || moved || !still:
		b.motion.Rest, s.waking = 0, append(s.waking, slot)
	}
}

// disturb wakes what a body was touching and, if it cannot do so by touch, what
// it is near now.
func (s *Space) disturb(b *body) {
	for at := b.colliders; at != 0; at = s.colliders.at[at].next {
		s.stirNeighbours(at)
		if b.def.Kind == Dynamic {
			continue
		}
		c := &s.colliders.at[at]
		s.found = s.tree.AppendOverlaps(s.found[:0], &c.box)
		for _, near := range s.found {
			if other := &s.colliders.at[near]; other.box.Overlaps(&c.box) && s.eligible(c, other) {
				s.waking = append(s.waking, other.body)
			}
		}
	}
	s.stirJoined(b)
}

func (s *Space) stirNeighbours(slot int32) {
	for at := s.colliders.at[slot].pairs; at != 0; {
		p := &s.pairs.at[at]
		side := p.side(slot)
		if at = p.next[side]; p.contact != 0 {
			s.waking = append(s.waking, s.colliders.at[p.ends[1-side]].body)
		}
	}
}

func (s *Space) dropBodies() {
	gone := func(slot int32) bool { return !s.bodies.at[slot].present }
	s.awake, s.waking, s.awakeMixed = slices.DeleteFunc(s.awake, gone), slices.DeleteFunc(s.waking, gone), true
	for i := range s.bodies.at {
		if b := &s.bodies.at[i]; !b.present && !b.id.IsZero() {
			delete(s.bodyOf, b.id)
			s.bodies.remove(int32(i))
			s.renumber()
		}
	}
}

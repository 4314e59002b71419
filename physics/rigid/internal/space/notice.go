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
	if err := s.CheckJoints(); err != nil {
		return err
	}
	s.noticeJoints()
	s.noticeColliders()
	slices.SortFunc(s.events, func(a, b Event) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	gone := s.dirty[:0]
	for _, slot := range s.dirty {
		if b := s.bodies.edit(slot); b.present {
			s.noticeBody(slot, b)
		} else {
			gone = append(gone, slot)
		}
	}
	s.dropBodies(gone)
	s.dirty = s.dirty[:0]
	if s.reranked {
		s.rekey()
	}
	return nil
}

func (s *Space) noticeColliders() {
	changed := s.dirtyColliders[:0]
	for _, slot := range s.dirtyColliders {
		c := s.colliders.edit(slot)
		if c.dirty = false; c.present && c.known && c.remembered == c.digest {
			continue
		}
		changed = append(changed, slot)
		s.stirNeighbours(slot)
		if c.present {
			s.markMoved(slot)
		}
	}
	for _, slot := range changed {
		c := &s.colliders.at[slot]
		for at := c.pairs; at != 0; {
			pair, p := at, s.editPair(at)
			if at = p.next[p.side(slot)]; !s.eligible(&s.colliders.at[p.ends[0]], &s.colliders.at[p.ends[1]]) {
				s.dropPair(pair)
				continue
			}
			s.activate(pair) // it may have passed to a body that is awake already
			if p.contact != 0 {
				s.contacts.at[p.contact].Reusable = false
			}
		}
		if c.known, c.remembered = true, c.digest; !c.present {
			delete(s.colliderOf, c.id)
			s.colliders.remove(slot)
			s.renumber()
		}
	}
	s.dirtyColliders = s.dirtyColliders[:0]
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

func (s *Space) dropBodies(slots []int32) {
	if len(slots) == 0 {
		return
	}
	gone := func(slot int32) bool { return !s.bodies.at[slot].present }
	s.awake, s.waking = slices.DeleteFunc(s.awake, gone), slices.DeleteFunc(s.waking, gone)
	for _, slot := range slots {
		delete(s.bodyOf, s.bodies.at[slot].id)
		s.bodies.remove(slot)
	}
	s.renumber()
}

package space

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid/internal/pages"
)

// CopyTo makes a snapshot of the space. Into an earlier one, it copies only what has changed.
func (s *Space) CopyTo(to *Snapshot) {
	s.touchIfFaulted()
	to.copyFrom(&s.Snapshot)
}

// Restore puts the space back as it was in a snapshot of it.
func (s *Space) Restore(from *Snapshot) {
	s.endMeetings() // a fault may have come before their step
	s.touchIfFaulted()
	if s.roster != from.roster {
		reindex(s.bodyOf, &s.bodies, &from.bodies, func(b *body) kernel.ID { return b.id })
		reindex(s.colliderOf, &s.colliders, &from.colliders, func(c *collider) kernel.ID { return c.id })
		reindex(s.jointOf, &s.joints, &from.joints, func(j *joint) kernel.ID { return j.id })
		reindex(s.linkOf, &s.links, &from.links, func(l *link) kernel.ID { return l.id })
	}
	s.copyFrom(from)
	s.unsettled.clear()
	s.forget()
}

func (s *Snapshot) stamps() [8]*pages.Stamps {
	return [...]*pages.Stamps{
		&s.bodies.stamps, &s.colliders.stamps, &s.joints.stamps, &s.links.stamps,
		&s.pairs.stamps, &s.contacts.stamps, &s.extras.stamps, s.tree.Stamps(),
	}
}

// beginStep touches the bodies that the step may find asleep, and so take off its list.
func (s *Space) beginStep() {
	s.touchIfFaulted()
	s.stepping = true
	for _, slot := range s.awake {
		s.bodies.stamps.Touch(slot)
	}
}

// touchStepped ends a step. It touches the bodies that are awake with their colliders and
// joints, and the active pairs with their contacts, so that the step can write to those freely.
func (s *Space) touchStepped() {
	s.stepping = false
	if 2*len(s.awake) > max(len(s.bodies.at), len(s.colliders.at)) { // hardly a page would be spared
		for _, stamps := range [...]*pages.Stamps{
			&s.bodies.stamps, &s.colliders.stamps, &s.joints.stamps, &s.pairs.stamps, &s.contacts.stamps, &s.extras.stamps,
		} {
			stamps.TouchAll()
		}
		return
	}
	for _, slot := range s.awake {
		b := s.bodies.edit(slot)
		s.touchColliders(b)
		for at := b.joints; at != 0; {
			j := s.joints.edit(at)
			at = j.next[j.side(slot)]
		}
	}
	for _, entry := range s.active {
		s.editPair(entry.pair)
	}
}

func (s *Space) touchColliders(b *body) {
	for at := b.colliders; at != 0; {
		at = s.colliders.edit(at).next
	}
}

// editPair touches the contact too, which counts in the checksum under its pair's page.
func (s *Space) editPair(slot int32) *pair {
	p := s.pairs.edit(slot)
	if p.contact == 0 {
		return p
	}
	s.contacts.stamps.Touch(p.contact)
	if len(s.extras.at) > 1 {
		s.extras.stamps.Touch(s.contacts.at[p.contact].more)
	}
	return p
}

// touchIfFaulted makes up for a step that did not reach its end.
func (s *Space) touchIfFaulted() {
	if !s.stepping {
		return
	}
	s.stepping = false
	for _, stamps := range s.stamps() {
		stamps.TouchAll()
	}
}

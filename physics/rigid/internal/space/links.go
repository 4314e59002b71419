package space

import "github.com/molen-sim/molen/kernel"

// A Relation is a way in which one entity depends on another, which need not exist.
type Relation uint8

// The relations.
const (
	ChildOf  Relation = iota
	JoinedTo          // its joint leads there; [Space.PutJoint] sees to these
)

// A link is an entity that has a relation to another, or to which others have one. Links
// tell whom a change can affect. They are in the picture so that a restore brings them back.
type link struct {
	id kernel.ID
	by [2]tie // by Relation
}

type tie struct {
	to         int32
	next, prev int32 // among those with the same to
	first      int32 // of those whose to is this one
}

// Link says to whom an entity has a relation: with the zero ID, to nobody.
func (s *Space) Link(id kernel.ID, by Relation, to kernel.ID) {
	slot := s.linkOf[id]
	old := s.links.at[slot].by[by]
	if s.links.at[old.to].id == to {
		return
	}
	edit := func(slot int32) *tie { return &s.links.edit(slot).by[by] }
	if old.to != 0 {
		if old.next != 0 {
			edit(old.next).prev = old.prev
		}
		if old.prev != 0 {
			edit(old.prev).next = old.next
		} else {
			edit(old.to).first = old.next
		}
		own := edit(slot)
		own.to, own.next, own.prev = 0, 0, 0
	}
	if !to.IsZero() {
		slot = s.linkFor(id)
		head := s.linkFor(to)
		own := edit(slot)
		own.to, own.next = head, edit(head).first
		if edit(head).first = slot; own.next != 0 {
			edit(own.next).prev = slot
		}
	}
	s.dropIdleLink(old.to)
	s.dropIdleLink(slot)
}

// AppendLinked appends, in no stated order, the entities that have a relation to one.
func (s *Space) AppendLinked(ids []kernel.ID, by Relation, to kernel.ID) []kernel.ID {
	for at := s.links.at[s.linkOf[to]].by[by].first; at != 0; at = s.links.at[at].by[by].next {
		ids = append(ids, s.links.at[at].id)
	}
	return ids
}

func (s *Space) linkFor(id kernel.ID) int32 {
	slot := s.linkOf[id]
	if slot == 0 {
		slot = s.links.add()
		s.links.at[slot].id, s.linkOf[id] = id, slot
		s.renumber()
	}
	return slot
}

func (s *Space) dropIdleLink(slot int32) {
	if l := &s.links.at[slot]; !l.id.IsZero() && l.by == [2]tie{} {
		delete(s.linkOf, l.id)
		s.links.remove(slot)
		s.renumber()
	}
}

func (s *Space) clearLinks() {
	for slot := range s.links.at {
		if !s.links.at[slot].id.IsZero() {
			s.links.at[slot].by = [2]tie{}
			s.dropIdleLink(int32(slot))
		}
	}
}

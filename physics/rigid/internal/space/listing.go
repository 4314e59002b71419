package space

import (
	"cmp"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// The roster is which bodies, colliders and joints there are. To change it:
//
//  1. [Space.Unlist] each entity that may have changed, or [Space.UnlistAll]. With a body
//     go its colliders and the joints that lead to it.
//  2. Put back the bodies that there are now, then the colliders, then the joints, and
//     [Space.Place] those bodies.
//  3. [Space.EndRoster]. A change that is given up before that must start again with UnlistAll.
//
// What comes back as it was keeps its leaf, its contacts and its sleep.

// An Entity is what a record is of.
type Entity struct {
	ID   kernel.ID
	Rank int32 // in creation order
	Name func(kernel.ID) string
}

// unsettled is what was unlisted or put since the last EndRoster.
type unsettled struct{ bodies, colliders, joints []int32 }

func (u *unsettled) clear() {
	u.bodies, u.colliders, u.joints = u.bodies[:0], u.colliders[:0], u.joints[:0]
}

// note lists a record for EndRoster, and for the next step to notice.
func (l *label) note(slot int32, unsettled, dirty *[]int32) {
	if !l.unsettled {
		l.unsettled, *unsettled = true, append(*unsettled, slot)
	}
	if !l.dirty {
		l.dirty, *dirty = true, append(*dirty, slot)
	}
}

func (s *Space) changeBody(slot int32) *body {
	b := s.bodies.edit(slot)
	b.note(slot, &s.unsettled.bodies, &s.dirty)
	return b
}

func (s *Space) changeCollider(slot int32) *collider {
	c := s.colliders.edit(slot)
	c.note(slot, &s.unsettled.colliders, &s.dirtyColliders)
	return c
}

func (s *Space) changeJoint(slot int32) *joint {
	j := s.joints.edit(slot)
	j.note(slot, &s.unsettled.joints, &s.dirtyJoints)
	return j
}

// slotFor finds or makes the record of an entity.
func slotFor[T any](s *Space, p *pool[T], index map[kernel.ID]int32, id kernel.ID, name func(kernel.ID) string, labelOf func(*T) *label) int32 {
	slot := index[id]
	if slot == 0 {
		slot = p.add()
		text := name(id)
		*labelOf(&p.at[slot]), index[id] = label{id: id, name: text, tag: xxh3.HashString(text)}, slot
		s.renumber()
	}
	return slot
}

func (b *body) labelled() *label     { return &b.label }
func (c *collider) labelled() *label { return &c.label }
func (j *joint) labelled() *label    { return &j.label }

// UnlistAll empties the roster, and drops the links.
func (s *Space) UnlistAll() {
	s.unsettled.clear()
	for slot := range records(&s.bodies, (*body).labelled) {
		b := &s.bodies.at[slot]
		b.present, b.unsettled, b.colliders, b.joints = false, false, 0, 0
		s.changeBody(slot)
	}
	for slot := range records(&s.colliders, (*collider).labelled) {
		c := &s.colliders.at[slot]
		c.present, c.unsettled, c.body = false, false, 0
		s.changeCollider(slot)
	}
	for slot := range records(&s.joints, (*joint).labelled) {
		j := &s.joints.at[slot]
		j.present, j.unsettled = false, false
		s.changeJoint(slot)
	}
	s.jointOrder, s.colliderCount = s.jointOrder[:0], 0
	s.clearLinks()
}

// records yields the slots that are in use.
func records[T any](p *pool[T], labelOf func(*T) *label) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for slot := range p.at {
			if !labelOf(&p.at[slot]).id.IsZero() && !yield(int32(slot)) {
				return
			}
		}
	}
}

// Unlist takes an entity's body and collider off the roster.
func (s *Space) Unlist(id kernel.ID) {
	if slot := s.bodyOf[id]; s.bodies.at[slot].present {
		s.changeBody(slot).present = false
	}
	slot := s.colliderOf[id]
	if !s.colliders.at[slot].present {
		return
	}
	c := s.changeCollider(slot)
	b := s.changeBody(c.body)
	if c.next != 0 {
		s.colliders.edit(c.next).prev = c.prev
	}
	if c.prev != 0 {
		s.colliders.edit(c.prev).next = c.next
	} else {
		b.colliders = c.next
	}
	c.present, c.body = false, 0
	s.colliderCount--
}

// PutBody lists a body.
func (s *Space) PutBody(e Entity, def BodyDef) {
	b := s.changeBody(slotFor(s, &s.bodies, s.bodyOf, e.ID, e.Name, (*body).labelled))
	s.awakeMixed = s.awakeMixed || b.listed && b.rank != e.Rank
	b.present, b.rank, b.def = true, e.Rank, def
	s.uses.noteBody(&def)
}

// PutCollider lists a collider of a listed body. The digest stands for all of def
// but its pose.
func (s *Space) PutCollider(e Entity, owner kernel.ID, def *ColliderDef, digest uint64) {
	slot, at := slotFor(s, &s.colliders, s.colliderOf, e.ID, e.Name, (*collider).labelled), s.bodyOf[owner]
	c, b, p, q := s.changeCollider(slot), s.changeBody(at), def.Local.Pos, def.Local.Rot
	digest = mixAll(mix(digest, b.tag), float64(b.def.Kind), p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W)
	if c.digest != digest { // EndRoster places it anew
		s.uproot(c)
	}
	s.reranked = s.reranked || c.pairs != 0 && c.rank != e.Rank
	c.present, c.rank, c.body, c.digest = true, e.Rank, at, digest
	c.define(def)
	s.uses.noteCollider(def)
	s.attach(slot, b)
	s.colliderCount++
}

func (s *Space) attach(slot int32, b *body) {
	c := s.colliders.edit(slot)
	if c.next, c.prev, b.colliders = b.colliders, 0, slot; c.next != 0 {
		s.colliders.edit(c.next).prev = slot
	}
}

func (s *Space) uproot(c *collider) {
	if c.inTree {
		s.tree.Remove(c.leaf)
		c.inTree = false
	}
}

// EndRoster takes what was not put back out of the picture, and works out what follows from the rest.
func (s *Space) EndRoster() {
	for _, slot := range s.unsettled.colliders {
		c := s.colliders.edit(slot)
		if c.unsettled = false; !c.present {
			s.uproot(c)
		} else if escaped := c.place(&s.bodies.at[c.body].pose); escaped || !c.inTree {
			s.refit(slot, geom.Vec{})
		}
	}
	for _, slot := range s.unsettled.bodies {
		b := s.bodies.edit(slot)
		if b.unsettled = false; b.present {
			s.settle(b)
		}
	}
	for _, slot := range s.unsettled.joints {
		s.settleJoint(slot)
	}
	s.unsettled.clear()
}

// settle puts a body's colliders in order, the newest first: its digest, and the rounding
// of its mass, depend on that.
func (s *Space) settle(b *body) {
	s.found = s.found[:0]
	for at := b.colliders; at != 0; at = s.colliders.at[at].next {
		s.found = append(s.found, at)
	}
	slices.SortFunc(s.found, func(a, b int32) int { return cmp.Compare(s.colliders.at[a].rank, s.colliders.at[b].rank) })
	b.colliders, b.digest = 0, b.def.digest()
	for _, slot := range s.found {
		c := &s.colliders.at[slot]
		s.attach(slot, b)
		b.digest = mix(b.digest, mix(c.digest, c.tag))
	}
	if b.weighed != b.digest {
		b.weighed, b.massProperties = b.digest, s.weigh(b)
	}
}

// Rerank gives every record a new rank. It goes before any other change to the roster.
func (s *Space) Rerank(rank func(kernel.ID) int32) {
	rerank(&s.bodies, (*body).labelled, rank)
	rerank(&s.colliders, (*collider).labelled, rank)
	rerank(&s.joints, (*joint).labelled, rank)
	slices.SortFunc(s.jointOrder, func(a, b int32) int { return cmp.Compare(s.joints.at[a].rank, s.joints.at[b].rank) })
	s.reranked, s.awakeMixed = true, true
}

func rerank[T any](p *pool[T], labelOf func(*T) *label, rank func(kernel.ID) int32) {
	for slot := range records(p, labelOf) {
		l := labelOf(p.edit(slot))
		l.rank = rank(l.id)
	}
}

// Slots returns a bound for the places of bodies.
func (s *Space) Slots() int { return len(s.bodies.at) }

// Find returns the place of an entity's body, if it is listed.
func (s *Space) Find(id kernel.ID) (i int, ok bool) {
	slot := s.bodyOf[id]
	return int(slot), s.bodies.at[slot].present
}

// At returns the body in a place. Its def is nil if none is listed there.
func (s *Space) At(i int) (kernel.ID, *BodyDef) {
	if b := &s.bodies.at[i]; b.present {
		return b.id, &b.def
	}
	return kernel.ID{}, nil
}

// Owner returns the body of an entity's collider, or else the entity.
func (s *Space) Owner(id kernel.ID) kernel.ID {
	if c := &s.colliders.at[s.colliderOf[id]]; c.present {
		return s.bodies.at[c.body].id
	}
	return id
}

// CountColliders returns how many an entity's body has.
func (s *Space) CountColliders(id kernel.ID) (n int) {
	for at := s.bodies.at[s.bodyOf[id]].colliders; at != 0; at = s.colliders.at[at].next {
		n++
	}
	return n
}

// bodiesInOrder returns the listed bodies in creation order.
func (s *Space) bodiesInOrder() []int32 {
	var slots []int32
	for slot := range s.bodies.at {
		if s.bodies.at[slot].present {
			slots = append(slots, int32(slot))
		}
	}
	slices.SortFunc(slots, func(a, b int32) int { return cmp.Compare(s.bodies.at[a].rank, s.bodies.at[b].rank) })
	return slots
}

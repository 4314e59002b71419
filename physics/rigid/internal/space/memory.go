package space

import (
	"cmp"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/value"
)

// A form gives a record's JSON and its checksum bytes from one description.
type form[T any] struct{ shape *shape.Shape }

func formOf[T any]() form[T] {
	s, err := shape.Compile(reflect.TypeFor[T](), shape.Special{IsOpt: func(reflect.Type) bool { return false }})
	if err != nil {
		panic(err)
	}
	return form[T]{s}
}

func (f form[T]) json(v *T) value.Value          { return f.shape.Encode(unsafe.Pointer(v), nil) }
func (f form[T]) read(v *T, d value.Value) error { return f.shape.Decode(unsafe.Pointer(v), d, nil) }
func (f form[T]) append(b []byte, v *T) []byte   { return f.shape.AppendExact(b, unsafe.Pointer(v), nil) }

var (
	bodyShape     = formOf[bodyMemory]()
	digestShape   = formOf[uint64]()
	jointShape    = formOf[jointMemory]()
	contactShape  = formOf[contactHead]()
	manifoldShape = formOf[manifold]()
)

// Checksum digests the memory. It adds up a digest of each record, so that the
// order of the slots cannot show.
func (s *Space) Checksum() uint64 {
	s.touchIfFaulted()
	return s.sums.bodies.Of(&s.bodies.stamps, len(s.bodies.at), s.digestBody) +
		s.sums.colliders.Of(&s.colliders.stamps, len(s.colliders.at), s.digestCollider) +
		s.sums.joints.Of(&s.joints.stamps, len(s.joints.at), s.digestJoint) +
		s.sums.pairs.Of(&s.pairs.stamps, len(s.pairs.at), s.digestContact)
}

func (s *Space) beginDigest(kind byte, tag uint64) []byte {
	return binary.LittleEndian.AppendUint64(append(s.encoded[:0], kind), tag)
}

func (s *Space) endDigest(b []byte) uint64 {
	s.encoded = b
	return xxh3.Hash(b)
}

func (s *Space) digestBody(slot int) uint64 {
	b := &s.bodies.at[slot]
	if !b.known {
		return 0
	}
	return s.endDigest(bodyShape.append(s.beginDigest('b', b.tag), &b.memory))
}

func (s *Space) digestCollider(slot int) uint64 {
	c := &s.colliders.at[slot]
	if !c.known {
		return 0
	}
	return mix(mix(c.tag, 'c'), c.remembered)
}

func (s *Space) digestJoint(slot int) uint64 {
	j := &s.joints.at[slot]
	if !j.known {
		return 0
	}
	return s.endDigest(j.appendMemory(s.beginDigest('j', j.tag)))
}

func (s *Space) digestContact(slot int) uint64 {
	p := &s.pairs.at[slot]
	if p.contact == 0 {
		return 0
	}
	c := &s.contacts.at[p.contact]
	b := contactShape.append(s.beginDigest('p', mix(mix(1, s.colliders.at[p.ends[0]].tag), s.colliders.at[p.ends[1]].tag)), &c.contactHead)
	for k := range int32(c.Manifolds) {
		b = manifoldShape.append(b, s.manifoldOf(c, k))
	}
	return s.endDigest(b)
}

func sorted(members []value.Member) value.Value {
	slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Key, b.Key) })
	return value.Object(members...)
}

// Save returns the memory by the entities' names, so that a difference in it names
// the body, or the two colliders of a contact.
func (s *Space) Save() value.Value {
	if s.saved.Defined() {
		return s.saved
	}
	var bodies, colliders, joints, contacts []value.Member
	for i := range s.bodies.at {
		if b := &s.bodies.at[i]; b.known {
			bodies = append(bodies, value.M(b.name, bodyShape.json(&b.memory)))
		}
	}
	for i := range s.colliders.at {
		c := &s.colliders.at[i]
		if c.known {
			colliders = append(colliders, value.M(c.name, digestShape.json(&c.remembered)))
		}
		if with := s.saveContacts(int32(i)); len(with) > 0 {
			contacts = append(contacts, value.M(c.name, sorted(with)))
		}
	}
	for i := range s.joints.at {
		if j := &s.joints.at[i]; j.known {
			joints = append(joints, value.M(j.name, j.saveMemory()))
		}
	}
	s.saved = value.Object(value.M("bodies", sorted(bodies)), value.M("colliders", sorted(colliders)),
		value.M("contacts", sorted(contacts)), value.M("joints", sorted(joints)))
	return s.saved
}

func (s *Space) saveContacts(slot int32) (with []value.Member) {
	for at := s.colliders.at[slot].pairs; at != 0; {
		p := &s.pairs.at[at]
		if at = p.next[p.side(slot)]; p.ends[0] != slot || p.contact == 0 {
			continue
		}
		c := &s.contacts.at[p.contact]
		manifolds := value.ArrayOf(int(c.Manifolds), func(i int) value.Value { return manifoldShape.json(s.manifoldOf(c, int32(i))) })
		with = append(with, value.M(s.colliders.at[p.ends[1]].name, contactShape.json(&c.contactHead).With(value.M("manifolds", manifolds))))
	}
	return with
}

// Load checks what Save gave, and returns the function that makes it the memory.
// That leaves the picture empty.
func (s *Space) Load(doc value.Value, idOf func(name string) kernel.ID) (commit func(), err error) {
	l := loader{New(s.gravity, s.sleeps), idOf}
	l.rosters = s.rosters
	l.renumber()
	for _, part := range []struct {
		key  string
		read func(name string, doc value.Value) error
	}{{"bodies", l.body}, {"colliders", l.collider}, {"contacts", l.contactsOf}, {"joints", l.joint}} {
		if err := eachMember(doc.Get(part.key), part.read); err != nil {
			return nil, value.Within(err, part.key)
		}
	}
	return func() {
		s.endMeetings()
		for i, stamps := range l.stamps() {
			stamps.Succeed(s.stamps()[i])
		}
		s.Snapshot, s.bodyOf, s.colliderOf, s.jointOf, s.linkOf = l.Snapshot, l.bodyOf, l.colliderOf, l.jointOf, l.linkOf
		s.renumber()
		s.forget()
	}, nil
}

func eachMember(doc value.Value, read func(name string, doc value.Value) error) error {
	if doc.Kind() != value.KindObject {
		return value.Mismatch("an object", doc)
	}
	for name, member := range doc.Members() {
		if name == "" {
			return errors.New("an entity's name is empty")
		}
		if err := read(name, member); err != nil {
			return value.Within(err, name)
		}
	}
	return nil
}

type loader struct {
	*Space
	idOf func(name string) kernel.ID
}

func named(name string) func(kernel.ID) string { return func(kernel.ID) string { return name } }

func (l loader) body(name string, doc value.Value) error {
	slot := slotFor(l.Space, &l.bodies, l.bodyOf, l.idOf(name), named(name), (*body).labelled)
	b := &l.bodies.at[slot]
	b.known = true
	if err := bodyShape.read(&b.memory, doc); err != nil {
		return err
	}
	return checkPose(&b.memory.Last)
}

func (l loader) collider(name string, doc value.Value) error {
	slot := slotFor(l.Space, &l.colliders, l.colliderOf, l.idOf(name), named(name), (*collider).labelled)
	l.colliders.at[slot].known = true
	return digestShape.read(&l.colliders.at[slot].remembered, doc)
}

func (l loader) joint(name string, doc value.Value) error {
	slot := slotFor(l.Space, &l.joints, l.jointOf, l.idOf(name), named(name), (*joint).labelled)
	j := &l.joints.at[slot]
	err := j.loadMemory(doc)
	j.known, j.heldID = true, l.idOf(j.memory.Other)
	return err
}

func (l loader) contactsOf(first string, doc value.Value) error {
	return eachMember(doc, func(second string, doc value.Value) error {
		a, b, manifolds := l.colliderOf[l.idOf(first)], l.colliderOf[l.idOf(second)], doc.Get("manifolds")
		if a == 0 || b == 0 || a == b || l.paired(a, b) {
			return errors.New("a contact must be the only one of two listed colliders")
		}
		if manifolds.Kind() != value.KindArray || manifolds.Len() > collide.MaxManifolds {
			return value.Within(value.Mismatch("an array of at most 4", manifolds), "manifolds")
		}
		slot := l.addPair(a, b)
		p := &l.pairs.at[slot]
		if p.contact = l.contacts.add(); manifolds.Len() > 1 {
			l.addExtras(p)
		}
		c := &l.contacts.at[p.contact]
		err := contactShape.read(&c.contactHead, doc.With(value.M("manifolds", value.Int(manifolds.Len()))))
		for i, doc := range manifolds.Elements() {
			m := l.manifoldOf(c, int32(i))
			if err = cmp.Or(err, value.Within(manifoldShape.read(m, doc), "manifolds")); m.Count < 1 || int(m.Count) > len(m.Points) {
				err = cmp.Or(err, errors.New("a manifold has 1 to 4 points"))
			} else {
				clear(m.Points[m.Count:]) // a step never looks at these again
			}
		}
		return err
	})
}

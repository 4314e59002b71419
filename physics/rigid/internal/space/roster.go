package space

import (
	"errors"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
)

// Kind says what moves a body.
type Kind uint8

// The kinds.
const (
	Fixed     Kind = iota // nothing
	Kinematic             // the game, by setting its pose
	Dynamic               // the solver
)

// A BodyDef is what does not change as a body moves.
type BodyDef struct {
	Kind                                        Kind
	CCD, LockRot                                bool
	GravityScale, LinearDamping, AngularDamping float64
	Scale                                       float64 // only for the caller to see it change
}

// A ColliderDef is a shape on a body.
type ColliderDef struct {
	Layer, Mask                    uint16
	Sensor, Events                 bool
	Shape                          *collide.Shape
	Friction, Restitution, Density float64
	Local                          geom.Pose
}

// Motion is how a body is moving.
type Motion struct {
	Linear, Angular geom.Vec
	Rest            float64 // for how many seconds it has been nearly still
	Asleep          bool
}

// A label ties a record to an entity, which may be gone by now.
type label struct {
	id      kernel.ID
	name    string
	tag     uint64 // of the name
	rank    int32  // in creation order
	present bool   // in the picture
	known   bool   // in the memory
}

type body struct {
	index  int32 // in the solver, or 0
	listed bool  // in awake
	dirty  bool
	jumps  bool // a kinematic one that gets no velocity from a change of pose

	fast, escaped, gliding bool  // within a step
	carrier                int32 // within a step: the dynamic body that this character rides

	colliders, joints int32 // the heads of their lists
	def               BodyDef
	pose              geom.Pose
	center            geom.Vec // of mass, in the world, during a step
	motion            Motion
	force, torque     geom.Vec
	goal              geom.Pose // of a kinematic one, while it is gliding
	massProperties

	digest, weighed uint64 // of def and colliders: now, and when the mass was worked out
	memory          bodyMemory
	label
}

type bodyMemory struct {
	Last   geom.Pose `json:"last"`
	Digest uint64    `json:"digest"`
}

type collider struct {
	body, next, pairs, leaf int32
	inTree, moved, escaped  bool
	centered, hollow, round bool     // Local is the identity; as the shape says
	box, fat                geom.Box // box reaches half a margin past the shape
	frame                   geom.Frame
	rot                     geom.Quat
	reach                   float64
	def                     ColliderDef
	digest, remembered      uint64
	label
}

// fatMargin trades the work of moving leaves against that of idle pairs.
const fatMargin = 0.04

func mix(digest, n uint64) uint64 {
	digest = (digest ^ n) * 0x9e3779b97f4a7c15
	return digest ^ digest>>29
}

func mixAll(digest uint64, numbers ...float64) uint64 {
	for _, x := range numbers {
		digest = mix(digest, math.Float64bits(x))
	}
	return digest
}

func flag(b bool) float64 {
	if b {
		return 1
	}
	return 0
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

// BeginRoster starts a list of all that exists: the bodies, then the colliders,
// then the joints, each in creation order. [Space.EndRoster] ends it.
func (s *Space) BeginRoster() {
	for i := range s.bodies.at {
		b := &s.bodies.at[i]
		b.present, b.colliders, b.joints = false, 0, 0
	}
	for i := range s.colliders.at {
		s.colliders.at[i].present = false
	}
	for i := range s.joints.at {
		s.joints.at[i].present = false
	}
	s.bodyOrder, s.jointOrder, s.colliderCount, s.restructured = s.bodyOrder[:0], s.jointOrder[:0], 0, true
}

// PutBody lists a body. The caller must also [Space.Place] it.
func (s *Space) PutBody(id kernel.ID, name func(kernel.ID) string, def BodyDef) {
	slot := slotFor(s, &s.bodies, s.bodyOf, id, name, (*body).labelled)
	b := &s.bodies.at[slot]
	b.present, b.rank, b.def = true, int32(len(s.bodyOrder)), def
	b.digest = mixAll(1, float64(def.Kind), flag(def.CCD), flag(def.LockRot), def.GravityScale, def.LinearDamping, def.AngularDamping)
	s.bodyOrder = append(s.bodyOrder, slot)
}

// PutCollider lists a collider of a listed body. The digest stands for all of def
// but its pose.
func (s *Space) PutCollider(id, owner kernel.ID, name func(kernel.ID) string, def *ColliderDef, digest uint64) {
	slot := slotFor(s, &s.colliders, s.colliderOf, id, name, (*collider).labelled)
	c, at := &s.colliders.at[slot], s.bodyOf[owner]
	b, p, q := &s.bodies.at[at], def.Local.Pos, def.Local.Rot
	digest = mixAll(mix(digest, b.tag), float64(b.def.Kind), p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W)
	if c.digest != digest { // EndRoster places it anew
		s.uproot(c)
	}
	c.present, c.rank, c.def, c.digest, c.centered = true, s.colliderCount, *def, digest, def.Local == geom.Pose{Rot: geom.NoTurn()}
	c.hollow, c.round, c.reach = def.Shape.Hollow(), def.Shape.Curved(), def.Shape.Reach()
	c.body, c.next, b.colliders, b.digest = at, b.colliders, slot, mix(b.digest, mix(digest, c.tag))
	s.colliderCount++
}

func (s *Space) uproot(c *collider) {
	if c.inTree {
		s.tree.Remove(c.leaf)
		c.inTree = false
	}
}

// EndRoster takes what was not listed out of the picture.
func (s *Space) EndRoster() {
	for i := range s.colliders.at {
		if c := &s.colliders.at[i]; !c.present {
			s.uproot(c)
			c.body = 0
		} else if !c.inTree {
			c.place(&s.bodies.at[c.body].pose)
			s.refit(int32(i), geom.Vec{})
		}
	}
	for _, slot := range s.bodyOrder {
		b := &s.bodies.at[slot]
		if b.weighed != b.digest {
			b.weighed, b.massProperties = b.digest, s.weigh(b)
		}
		s.markDirty(slot)
	}
}

func (s *Space) markDirty(slot int32) {
	if b := &s.bodies.at[slot]; !b.dirty {
		b.dirty, s.dirty = true, append(s.dirty, slot)
	}
}

// Count returns how many bodies were listed.
func (s *Space) Count() int { return len(s.bodyOrder) }

// At returns a listed body by its place in creation order.
func (s *Space) At(i int) (kernel.ID, *BodyDef) {
	b := &s.bodies.at[s.bodyOrder[i]]
	return b.id, &b.def
}

// Find returns an entity's place among the listed bodies.
func (s *Space) Find(id kernel.ID) (i int, ok bool) {
	b := &s.bodies.at[s.bodyOf[id]]
	return int(b.rank), b.present
}

// Place says where a listed body is, and how it moves. If it jumps, a kinematic
// one gets there without passing through what lies between.
func (s *Space) Place(i int, pose geom.Pose, motion Motion, jumps bool) {
	slot := s.bodyOrder[i]
	b := &s.bodies.at[slot]
	pose, motion = plainPose(pose), motion.plain()
	if b.jumps = jumps; b.motion != motion {
		b.motion = motion
		s.markDirty(slot)
	}
	if b.pose != pose {
		s.markDirty(slot)
		s.moveTo(b, pose)
	}
}

func (s *Space) moveTo(b *body, pose geom.Pose) {
	b.pose = pose
	for at := b.colliders; at != 0; at = s.colliders.at[at].next {
		if c := &s.colliders.at[at]; c.place(&pose) || !c.inTree {
			s.refit(at, geom.Vec{})
		}
	}
}

// place follows the body, and reports whether the collider has left its fat box.
func (c *collider) place(body *geom.Pose) bool {
	pos, rot := body.Pos, body.Rot
	if !c.centered {
		pos, rot = body.Apply(c.def.Local.Pos), rot.Mul(c.def.Local.Rot)
	}
	c.frame.Pos, c.rot = pos, rot
	c.frame.Rot.SetRotation(rot)
	low, high := c.def.Shape.Corners(&c.frame)
	pad := geom.V(margin/2, margin/2, margin/2)
	c.box.Min, c.box.Max = low.Sub(pad), high.Add(pad)
	return !c.fat.Holds(&c.box)
}

// refit gives a collider a new fat box, which reaches ahead of it.
func (s *Space) refit(slot int32, ahead geom.Vec) {
	c := &s.colliders.at[slot]
	later := geom.Box{Min: c.box.Min.Add(ahead), Max: c.box.Max.Add(ahead)}
	later = later.Union(&c.box)
	if c.fat = later.Grown(fatMargin); c.inTree {
		s.tree.Move(c.leaf, &c.fat)
	} else {
		c.leaf, c.inTree = s.tree.Insert(&c.fat, slot), true
	}
	s.markMoved(slot)
}

func (s *Space) markMoved(slot int32) {
	if c := &s.colliders.at[slot]; !c.moved {
		c.moved, s.moved = true, append(s.moved, slot)
	}
}

// plain turns −0, and what would soon be a slow denormal, into 0. Numbers that
// compare equal then have equal bits, whether they come from a step or a load.
func plain(x float64) float64 {
	if math.Abs(x) < 1e-18 {
		return 0
	}
	return x
}

func plainVec(v geom.Vec) geom.Vec { return geom.V(plain(v.X), plain(v.Y), plain(v.Z)) }

func plainQuat(q geom.Quat) geom.Quat {
	return geom.Quat{X: plain(q.X), Y: plain(q.Y), Z: plain(q.Z), W: plain(q.W)}
}

func plainPose(p geom.Pose) geom.Pose { return geom.Pose{Pos: plainVec(p.Pos), Rot: plainQuat(p.Rot)} }

func (m Motion) plain() Motion {
	return Motion{plainVec(m.Linear), plainVec(m.Angular), plain(m.Rest), m.Asleep}
}

func checkPose(p *geom.Pose) error {
	if at := p.Pos.Abs(); max(at.X, at.Y, at.Z) > MaxCoordinate || math.Abs(p.Rot.Dot(p.Rot)-1) > 1e-6 {
		return errors.New("a pose must be within 1e9 of the origin, and its rotation of length 1")
	}
	return nil
}

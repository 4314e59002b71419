package space

import (
	"errors"
	"math"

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
	CCD, LockRot, Gyroscopic                    bool
	GravityScale, LinearDamping, AngularDamping float64
	Scale                                       float64 // only for the caller to see it change
}

// A ColliderDef is a shape on a body.
type ColliderDef struct {
	Layer, Mask                    uint16
	Sensor, Events                 bool
	Shape                          *collide.Shape
	Friction, Restitution, Density float64
	RollingResistance              float64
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

	dirty     bool // for the next step to notice
	unsettled bool // for EndRoster
}

// What a pair reads of a body comes first, up to its kind, to share a cache line.
type body struct {
	index  int32 // in the solver, or 0
	listed bool  // in awake
	jumps  bool  // a kinematic one that gets no velocity from a change of pose

	fast, escaped, gliding bool // within a step

	colliders, joints int32    // the heads of their lists
	center            geom.Vec // of mass, in the world, during a step
	def               BodyDef
	pose              geom.Pose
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

// A collider's fields are in the order that lookahead.go fetches them by.
type collider struct {
	fat, box                      geom.Box // box reaches half a margin past the shape
	body, next, prev, pairs, leaf int32
	inTree, moved, escaped        bool
	centered, hollow, round       bool // Local is the identity; as the shape says
	def                           ColliderDef
	frame                         geom.Frame
	rot                           geom.Quat
	reach                         float64
	digest, remembered            uint64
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

func (def *BodyDef) digest() uint64 {
	digest := mixAll(1, float64(def.Kind), flag(def.CCD), flag(def.LockRot), def.GravityScale, def.LinearDamping, def.AngularDamping)
	if def.Gyroscopic { // only then, so that older saves have the same digests
		digest = mix(digest, 'g')
	}
	return digest
}

func (c *collider) define(def *ColliderDef) {
	c.def, c.centered = *def, def.Local == geom.Pose{Rot: geom.NoTurn()}
	c.hollow, c.round, c.reach = def.Shape.Hollow(), def.Shape.Curved(), def.Shape.Reach()
}

func (s *Space) markDirty(slot int32) {
	if b := s.bodies.edit(slot); !b.dirty {
		b.dirty, s.dirty = true, append(s.dirty, slot)
	}
}

// Place says where a listed body is, and how it moves. If it jumps, a kinematic
// one gets there without passing through what lies between.
func (s *Space) Place(i int, pose geom.Pose, motion Motion, jumps bool) {
	slot := int32(i)
	b := &s.bodies.at[slot]
	pose, motion = plainPose(pose), motion.plain()
	if b.jumps != jumps {
		s.bodies.edit(slot).jumps = jumps
	}
	if b.motion != motion {
		b.motion = motion
		s.markDirty(slot)
	}
	if b.pose != pose {
		s.markDirty(slot)
		s.touchColliders(b)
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
	if c := s.colliders.edit(slot); !c.moved {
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

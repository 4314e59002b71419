package space

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

// A JointDef ties the body B, which has the joint, to the body A.
type JointDef struct {
	Kind                   solver.JointKind
	Other                  kernel.ID
	AnchorA, AnchorB, Axis geom.Vec // the axis has length 1, and is in A's frame
	Limited                bool
	Lower, Upper           float64
	MotorSpeed, MotorForce float64
}

type joint struct {
	ends, next, prev [2]int32 // bodies, A first: zero if either is missing
	def              JointDef
	other            string
	heldID           kernel.ID // of memory.Other
	axis             geom.Quat // from +X to the axis
	digest           uint64
	memory           jointMemory
	label
}

type jointMemory struct {
	Other     string               `json:"other"`
	Kind      uint8                `json:"kind"`
	Digest    uint64               `json:"digest"`
	Holding   bool                 `json:"holding"`   // both bodies exist
	Reference geom.Quat            `json:"reference"` // of A in B's frame, when it took hold
	Impulses  solver.JointImpulses `json:"impulses"`
}

func (j *joint) define(def JointDef) {
	j.def, j.axis = def, geom.QuatOf(dmath.Arc(dmath.Vec3{1, 0, 0}, def.Axis.Array()))
	j.digest = mixAll(1, flag(def.Limited), def.Lower, def.Upper, def.MotorSpeed, def.MotorForce)
	for _, v := range [...]geom.Vec{def.AnchorA, def.AnchorB, def.Axis} {
		j.digest = mixAll(j.digest, v.X, v.Y, v.Z)
	}
}

// takeHold starts the memory of a joint that is new, or has gained or lost a body.
func (s *Space) takeHold(j *joint, holding bool) {
	j.memory = jointMemory{Other: j.other, Kind: uint8(j.def.Kind), Holding: holding}
	if holding {
		j.memory.Reference = s.bodies.at[j.ends[1]].pose.Rot.Conj().Mul(s.bodies.at[j.ends[0]].pose.Rot)
	}
}

func (j *joint) side(body int32) int {
	if j.ends[0] == body {
		return 0
	}
	return 1
}

// jointed reports whether a joint ties two bodies, which then do not collide. It
// walks both lists at once.
func (s *Space) jointed(a, b int32) bool {
	for p, q := s.bodies.at[a].joints, s.bodies.at[b].joints; p != 0 && q != 0; {
		ofA, ofB := &s.joints.at[p], &s.joints.at[q]
		if ofA.ends[0]^ofA.ends[1] == a^b || ofB.ends[0]^ofB.ends[1] == a^b {
			return true
		}
		p, q = ofA.next[ofA.side(a)], ofB.next[ofB.side(b)]
	}
	return false
}

func (s *Space) stirJoined(b *body) {
	for at := b.joints; at != 0; {
		j := &s.joints.at[at]
		side := 0
		if &s.bodies.at[j.ends[0]] != b {
			side = 1
		}
		s.stirSleeper(j.ends[1-side])
		at = j.next[side]
	}
}

// gatherJoints hands the solver the joints that have an end awake.
func (s *Space) gatherJoints() {
	s.joined, s.solver.Joints = s.joined[:0], s.solver.Joints[:0]
	for _, slot := range s.jointOrder {
		j := &s.joints.at[slot]
		a, b, def := &s.bodies.at[j.ends[0]], &s.bodies.at[j.ends[1]], &j.def
		if a.index|b.index == 0 || max(a.def.Kind, b.def.Kind) != Dynamic {
			continue
		}
		s.stirSleeper(j.ends[0])
		s.stirSleeper(j.ends[1])
		onA, onB := a.pose.Apply(def.AnchorA), b.pose.Apply(def.AnchorB)
		s.joined, s.solver.Joints = append(s.joined, slot), append(s.solver.Joints, solver.Joint{
			Kind: def.Kind, A: a.index, B: b.index,
			FromA: onA.Sub(a.pose.Apply(a.localCenter)), FromB: onB.Sub(b.pose.Apply(b.localCenter)), Gap: onB.Sub(onA),
			FrameA: a.pose.Rot.Mul(j.axis), FrameB: b.pose.Rot.Mul(j.memory.Reference).Mul(j.axis),
			Limited: def.Limited, Lower: def.Lower, Upper: def.Upper, MotorSpeed: def.MotorSpeed, MotorForce: def.MotorForce,
			Impulses: j.memory.Impulses,
		})
	}
}

func (s *Space) rememberJoints() {
	for i, slot := range s.joined {
		m := &s.joints.at[slot].memory
		if m.Impulses = s.solver.Joints[i].Impulses; !jointShape.sound(m) {
			m.Impulses = solver.JointImpulses{}
		}
	}
}

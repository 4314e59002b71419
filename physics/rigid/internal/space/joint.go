package space

import (
	"iter"
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

// A JointDef ties the body B, which has the joint, to the body A.
type JointDef struct {
	solver.JointLaw
	Other                  kernel.ID
	AnchorA, AnchorB, Axis geom.Vec // the axis has length 1, and is in A's frame
	// These of a distance joint's numbers are the distance at which it took hold.
	OwnLower, OwnUpper, OwnPosition bool
}

type joint struct {
	ends, next, prev [2]int32 // bodies, A first: zero if either is missing
	def              JointDef
	other            string
	heldID           kernel.ID // of memory.Other
	axis             geom.Quat // from +X to the axis
	digest           uint64
	memory           jointMemory
	readings         jointReadings
	label
}

func (j *joint) define(def JointDef) {
	j.def, j.axis = def, geom.QuatOf(dmath.Arc(dmath.Vec3{1, 0, 0}, def.Axis.Array()))
	m := &def.Motor
	j.digest = mixAll(1, flag(def.Limited), def.Lower, def.Upper, m.Speed, m.MaxForce)
	for _, v := range [...]geom.Vec{def.AnchorA, def.AnchorB, def.Axis} {
		j.digest = mixAll(j.digest, v.X, v.Y, v.Z)
	}
	// A joint that needs none of these keeps the digest that its saves have.
	if def.Kind == solver.Distance || m.Kind >= solver.ServoMotor || def.BreakForce > 0 || def.BreakTorque > 0 {
		j.digest = mixAll(j.digest, float64(m.Kind), m.Position, m.Stiffness, m.Damping, def.BreakForce, def.BreakTorque,
			flag(def.OwnLower), flag(def.OwnUpper), flag(def.OwnPosition))
	}
}

// takeHold starts the memory of a joint that is new, or has gained or lost a body.
func (s *Space) takeHold(j *joint, holding bool) {
	j.memory, j.readings = jointMemory{Other: j.other, Kind: uint8(j.def.Kind), Holding: holding}, jointReadings{}
	if !holding {
		return
	}
	a, b := &s.bodies.at[j.ends[0]].pose, &s.bodies.at[j.ends[1]].pose
	j.memory.Reference = b.Rot.Conj().Mul(a.Rot)
	if j.def.Kind == solver.Distance {
		j.readings.Length = b.Apply(j.def.AnchorB).Sub(a.Apply(j.def.AnchorA)).Len()
	}
}

func (j *joint) side(body int32) int {
	if j.ends[0] == body {
		return 0
	}
	return 1
}

// jointed reports whether a joint keeps two bodies from colliding, as all do that hold
// more than a distance. It walks both lists at once.
func (s *Space) jointed(a, b int32) bool {
	for p, q := s.bodies.at[a].joints, s.bodies.at[b].joints; p != 0 && q != 0; {
		ofA, ofB := &s.joints.at[p], &s.joints.at[q]
		if ofA.pins(a, b) || ofB.pins(a, b) {
			return true
		}
		p, q = ofA.next[ofA.side(a)], ofB.next[ofB.side(b)]
	}
	return false
}

func (j *joint) pins(a, b int32) bool {
	return j.ends[0]^j.ends[1] == a^b && j.def.Kind != solver.Distance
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
		a, b := &s.bodies.at[j.ends[0]], &s.bodies.at[j.ends[1]]
		if a.index|b.index == 0 || max(a.def.Kind, b.def.Kind) != Dynamic {
			continue
		}
		s.stirSleeper(j.ends[0])
		s.stirSleeper(j.ends[1])
		s.joined, s.solver.Joints = append(s.joined, slot), append(s.solver.Joints, solver.Joint{})
		j.describe(&s.solver.Joints[len(s.joined)-1], a, b)
	}
}

func (j *joint) describe(out *solver.Joint, a, b *body) {
	def := &j.def
	onA, onB := a.pose.Rot.Rotate(def.AnchorA), b.pose.Rot.Rotate(def.AnchorB)
	out.A, out.B, out.JointLaw, out.Impulses = a.index, b.index, &def.JointLaw, j.memory.Impulses
	out.FromA, out.FromB, out.Gap = a.fromCenter(onA), b.fromCenter(onB), b.pose.Pos.Sub(a.pose.Pos).Add(onB.Sub(onA))
	if def.HasFrames() {
		out.FrameA, out.FrameB = a.pose.Rot.Mul(j.axis), b.pose.Rot.Mul(j.memory.Reference).Mul(j.axis)
	}
	if def.CountsTurns() {
		out.Angle = j.angleNear(out.FrameA.Conj().Mul(out.FrameB))
	}
	// The memory gives these anew in each step, and the digest was made without them.
	if def.OwnLower {
		def.Lower = j.readings.Length
	}
	if def.OwnUpper {
		def.Upper = j.readings.Length
	}
	if def.OwnPosition {
		def.Motor.Position = j.readings.Length
	}
}

// fromCenter takes a vector from the body's origin, and returns it from the centre of mass.
func (b *body) fromCenter(v geom.Vec) geom.Vec {
	if b.localCenter == (geom.Vec{}) {
		return v
	}
	return v.Sub(b.pose.Rot.Rotate(b.localCenter))
}

// angleNear returns a hinge's angle, with the whole turns that it had in the last step.
// If that is well outside limits that span less than a turn, the game has moved the body or
// the limits, and the hinge takes the short way back.
func (j *joint) angleNear(turn geom.Quat) float64 {
	const wellOutside = 0.5
	within, def := float64(2*dmath.Atan2(turn.X, turn.W)), &j.def
	angle := j.readings.Angle + dmath.WrapAngle(within-j.readings.Angle)
	if def.Limited && def.Upper-def.Lower < 2*math.Pi && max(def.Lower-angle, angle-def.Upper) > 0 {
		middle := float64(def.Lower/2) + float64(def.Upper/2)
		if j.readings.Angle == 0 || max(def.Lower-angle, angle-def.Upper) > wellOutside {
			return middle + dmath.WrapAngle(within-middle)
		}
	}
	return angle
}

func (s *Space) rememberJoints() {
	for i, slot := range s.joined {
		j, solved := &s.joints.at[slot], &s.solver.Joints[i]
		j.memory.Impulses, j.readings.Angle = solved.Impulses, solved.Angle
		j.readings.Force, j.readings.Torque = plainVec(solved.Force), plainVec(solved.Torque)
		if !solved.Running {
			continue
		}
		for _, end := range j.ends {
			if b := &s.bodies.at[end]; b.def.Kind == Dynamic {
				b.motion.Rest = -s.dt // the step will add that back
			}
		}
	}
}

// JointLoad returns the force and torque that an entity's joint put on its body in the
// last step that moved it.
func (s *Space) JointLoad(id kernel.ID) (force, torque geom.Vec) {
	r := &s.joints.at[s.jointOf[id]].readings
	return r.Force, r.Torque
}

// ForgetJoint makes the entity's next joint take hold anew, even if it is set before the next step.
func (s *Space) ForgetJoint(id kernel.ID) {
	s.takeHold(s.joints.edit(s.jointOf[id]), false)
	s.forget()
}

// BrokenJoints yields, in creation order, the entities whose joints broke in the step just made.
func (s *Space) BrokenJoints() iter.Seq[kernel.ID] {
	return func(yield func(kernel.ID) bool) {
		if !s.solver.BrokeJoints() {
			return
		}
		for i, slot := range s.joined {
			if s.solver.Joints[i].Broken && !yield(s.joints.at[slot].id) {
				return
			}
		}
	}
}

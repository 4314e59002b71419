package rigid

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// A JointType says what a joint leaves free.
type JointType uint8

// The types of joint.
const (
	FixedJoint     JointType = iota // nothing
	RevoluteJoint                   // turning about the axis
	SphericalJoint                  // all turning
	PrismaticJoint                  // sliding along the axis
	DistanceJoint                   // all that keeps the anchors their length apart, as a rod does
	RopeJoint                       // all that keeps them no further apart than that
	SpringJoint                     // everything, but it pulls and pushes them toward that
)

// Names returns the types as documents write them.
func (JointType) Names() []string {
	return []string{"fixed", "revolute", "spherical", "prismatic", "distance", "rope", "spring"}
}

// A Joint ties its entity's body to another. The two then do not collide, unless it is
// a distance, rope or spring joint.
type Joint struct {
	Type    JointType              `json:"type"`
	Other   kernel.ID              `json:"other" molen:"nonempty"`
	Anchor1 dmath.Vec3             `json:"anchor1"` // in the other body's frame
	Anchor2 dmath.Vec3             `json:"anchor2"` // in this body's frame
	Axis    kernel.Opt[dmath.Vec3] `json:"axis"`    // in the other body's frame; [0, 1, 0]
	Limits  kernel.Opt[dmath.Vec2] `json:"limits"`  // the least and the most, in radians or metres
	Motor   kernel.Opt[Motor]      `json:"motor"`

	Length    kernel.Opt[float64] `json:"length" molen:"min=0,added"`    // of a distance, rope or spring joint; as it takes hold
	Stiffness kernel.Opt[float64] `json:"stiffness" molen:"min=0,added"` // of a spring, which needs it: force for each metre
	Damping   kernel.Opt[float64] `json:"damping" molen:"min=0,added"`   // of a spring: force for each metre a second; 0

	BreakForce  kernel.Opt[float64] `json:"breakForce" molen:"positive,added"` // see [JointBreak]
	BreakTorque kernel.Opt[float64] `json:"breakTorque" molen:"positive,added"`
}

// A Motor drives a revolute, spherical or prismatic joint.
//
// Without TargetPos it holds TargetVel. With it, it goes there and stays, no faster than
// TargetVel unless that is 0. With Stiffness or Damping it is a spring instead, whose force is
// Stiffness·(TargetPos − position) + Damping·(TargetVel − speed).
type Motor struct {
	TargetVel float64             `json:"targetVel"`                 // in radians or metres a second
	MaxForce  float64             `json:"maxForce" molen:"positive"` // a torque, for a revolute joint
	TargetPos kernel.Opt[float64] `json:"targetPos" molen:"added"`   // an angle or a travel; not for a spherical joint
	Stiffness kernel.Opt[float64] `json:"stiffness" molen:"min=0,added"`
	Damping   kernel.Opt[float64] `json:"damping" molen:"min=0,added"`
}

// maxStiffness is rigid for any mass, and leaves room to multiply.
const maxStiffness = 1e30

func (e *engine) listJoint(id kernel.ID) error {
	def, err := Joints.View(e.world, id).define()
	if err == nil {
		e.space.PutJoint(e.entity(id), def)
	}
	return err
}

func (j *Joint) define() (space.JointDef, error) {
	limits, limited := j.Limits.Get()
	def := space.JointDef{
		JointLaw: solver.JointLaw{
			Kind: solver.Distance, Limited: limited, Lower: limits[0], Upper: limits[1],
			BreakForce: j.BreakForce.Or(0), BreakTorque: j.BreakTorque.Or(0),
		},
		Other: j.Other, AnchorA: geom.VecOf(j.Anchor1), AnchorB: geom.VecOf(j.Anchor2),
		Axis: geom.VecOf(j.Axis.Or(dmath.Vec3{0, 1, 0})).Unit(geom.Vec{}),
	}
	motor, _ := j.Motor.Get()
	_, positioned := motor.TargetPos.Get()
	_, stiff := j.Stiffness.Get()
	switch {
	case def.Axis == geom.Vec{}:
		return def, errors.New("its joint's axis has no direction")
	case def.Lower > def.Upper:
		return def, fmt.Errorf("its joint's limits %v are out of order", limits)
	case j.Type == SphericalJoint && def.Upper < 0:
		return def, fmt.Errorf("its joint's limits are %v; expected the second, the half angle of a cone, to be 0 or more", limits)
	case j.Type == SphericalJoint && (positioned || motor.Stiffness.Or(0) > 0):
		return def, errors.New("its joint's motor has a targetPos or a stiffness, which only that of a revolute or prismatic joint can")
	case j.Type == SpringJoint && !stiff:
		return def, errors.New("its joint is a spring, and needs a stiffness")
	case j.Type == SpringJoint && def.Upper < 0:
		return def, fmt.Errorf("its joint's limits are %v; expected the second, the spring's greatest length, to be 0 or more", limits)
	case !(max(def.AnchorA.Len(), def.AnchorB.Len()) <= maxOffset):
		return def, fmt.Errorf("its joint's anchors must be within %g of their bodies", maxOffset)
	case !(max(j.Length.Or(0), math.Abs(motor.TargetPos.Or(0))) <= maxOffset):
		return def, fmt.Errorf("its joint's length and its motor's targetPos must be within %g", maxOffset)
	case j.Type >= DistanceJoint:
		j.defineLength(&def)
	default:
		def.Kind = [...]solver.JointKind{FixedJoint: solver.Fixed, RevoluteJoint: solver.Revolute, SphericalJoint: solver.Spherical, PrismaticJoint: solver.Prismatic}[j.Type]
		def.Motor = motor.define()
	}
	return def, nil
}

// defineLength makes a rod and a rope of limits on the distance, and a spring of a motor.
func (j *Joint) defineLength(def *space.JointDef) {
	length, given := j.Length.Get()
	switch j.Type {
	case DistanceJoint:
		def.Limited, def.Lower, def.Upper, def.OwnLower, def.OwnUpper = true, length, length, !given, !given
	case RopeJoint:
		def.Limited, def.Lower, def.Upper, def.OwnUpper = true, -maxOffset, length, !given
	default:
		spring := Motor{MaxForce: math.MaxFloat64, TargetPos: kernel.Some(length), Stiffness: j.Stiffness, Damping: j.Damping}
		def.Motor, def.OwnPosition = spring.define(), !given
	}
}

func (m *Motor) define() solver.Motor {
	position, positioned := m.TargetPos.Get()
	stiffness, stiff := m.Stiffness.Get()
	damping, damped := m.Damping.Get()
	def := solver.Motor{
		Kind: solver.SpeedMotor, MaxForce: m.MaxForce, Speed: dmath.Clamp(m.TargetVel, -solver.MaxSpeed, solver.MaxSpeed), Position: position,
		Stiffness: dmath.Clamp(stiffness, 0, maxStiffness), Damping: dmath.Clamp(damping, 0, maxStiffness),
	}
	switch {
	case !(m.MaxForce > 0):
		return solver.Motor{}
	case stiff || damped:
		def.Kind = solver.SpringMotor
	case positioned:
		def.Kind, def.Speed = solver.ServoMotor, cmp.Or(math.Abs(def.Speed), solver.MaxSpeed)
	}
	return def
}

package rigid

import (
	"errors"
	"fmt"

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
)

// Names returns the types as documents write them.
func (JointType) Names() []string { return []string{"fixed", "revolute", "spherical", "prismatic"} }

// A Joint ties its entity's body to another. The two then do not collide.
type Joint struct {
	Type    JointType              `json:"type"`
	Other   kernel.ID              `json:"other" molen:"nonempty"`
	Anchor1 dmath.Vec3             `json:"anchor1"` // in the other body's frame
	Anchor2 dmath.Vec3             `json:"anchor2"` // in this body's frame
	Axis    kernel.Opt[dmath.Vec3] `json:"axis"`    // in the other body's frame; [0, 1, 0]
	Limits  kernel.Opt[dmath.Vec2] `json:"limits"`  // the least and the most, in radians or metres
	Motor   kernel.Opt[Motor]      `json:"motor"`
}

// A Motor drives a revolute or a prismatic joint.
type Motor struct {
	TargetVel float64 `json:"targetVel"`                 // in radians or metres a second
	MaxForce  float64 `json:"maxForce" molen:"positive"` // a torque, for a revolute joint
}

func (e *engine) listJoint(id kernel.ID) error {
	j := Joints.View(e.world, id)
	limits, limited := j.Limits.Get()
	motor, _ := j.Motor.Get()
	def := space.JointDef{
		Kind:  [...]solver.JointKind{FixedJoint: solver.Fixed, RevoluteJoint: solver.Revolute, SphericalJoint: solver.Spherical, PrismaticJoint: solver.Prismatic}[j.Type],
		Other: j.Other, AnchorA: geom.VecOf(j.Anchor1), AnchorB: geom.VecOf(j.Anchor2),
		Axis:    geom.VecOf(j.Axis.Or(dmath.Vec3{0, 1, 0})).Unit(geom.Vec{}),
		Limited: limited, Lower: limits[0], Upper: limits[1],
		MotorSpeed: dmath.Clamp(motor.TargetVel, -solver.MaxSpeed, solver.MaxSpeed), MotorForce: max(motor.MaxForce, 0),
	}
	switch {
	case def.Axis == geom.Vec{}:
		return errors.New("its joint's axis has no direction")
	case def.Lower > def.Upper:
		return fmt.Errorf("its joint's limits %v are out of order", limits)
	case def.Kind == solver.Spherical && def.Upper < 0:
		return fmt.Errorf("its joint's limits are %v; expected the second, the half angle of a cone, to be 0 or more", limits)
	case !(max(def.AnchorA.Len(), def.AnchorB.Len()) <= maxOffset):
		return fmt.Errorf("its joint's anchors must be within %g of their bodies", maxOffset)
	}
	e.space.PutJoint(e.entity(id), def)
	return nil
}

package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A JointLoad is what a joint does to its entity's body, along the world's axes. The other
// body gets the opposite.
type JointLoad struct {
	Force  dmath.Vec3 `json:"force"`  // at the anchor
	Torque dmath.Vec3 `json:"torque"` // about the anchor
}

// JointForce returns the mean load of an entity's joint over the last step that moved its
// bodies, limits and motor included. That is zero before the joint's first step. It reports
// false if the entity has no joint, and allocates nothing.
func JointForce(w *kernel.World, id kernel.ID) (load JointLoad, ok bool, err error) {
	e, err := engineOf(w)
	if err != nil || !Joints.Has(w, id) {
		return load, false, err
	}
	force, torque := e.space.JointLoad(id)
	return JointLoad{force.Array(), torque.Array()}, true, nil
}

var jointForceVerb = kernel.DefineVerb("physics.jointForce(id)",
	"Returns the force and torque that an entity's joint put on its body in the last step, or undefined if it has no joint.",
	func(w *kernel.World, id kernel.ID) (found kernel.Opt[JointLoad], err error) {
		load, ok, err := JointForce(w, id)
		if ok {
			found = kernel.Some(load)
		}
		return found, err
	})

// JointBreaks is the event of a joint that broke.
var JointBreaks = kernel.DefineEvent[JointBreak]("jointBreak")

// A JointBreak says that a joint's force passed its BreakForce, or its torque its
// BreakTorque. It let go at that moment, and its component is removed.
type JointBreak struct {
	ID     kernel.ID  `json:"id"` // the entity that had it
	Other  kernel.ID  `json:"other"`
	Force  dmath.Vec3 `json:"force"` // what it would have taken to hold
	Torque dmath.Vec3 `json:"torque"`
}

// breakJoints removes all that broke before it tells of any, so that a listener can set a new one.
func (e *engine) breakJoints() []JointBreak {
	var breaks []JointBreak
	for id := range e.space.BrokenJoints() {
		force, torque := e.space.JointLoad(id)
		breaks = append(breaks, JointBreak{id, Joints.View(e.world, id).Other, force.Array(), torque.Array()})
		e.space.ForgetJoint(id)
		Joints.Remove(e.world, id)
	}
	return breaks
}

package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// Joints that are solved one at a time let a heavy body stretch a light chain, and make
// limits fight each other until they gain energy. So each mechanism, a set of moving
// bodies that joints connect, is solved as a whole and exactly, twice in a sub-step:
// before the bodies move, to mend errors, and after, to take that speed back. Either
// pass finds the impulses that leave the least kinetic energy, and so cannot add any.
//
// A joint is one or two blocks of three rows (joint_measure.go). The blocks make a sparse
// symmetric matrix, whose order of elimination is kept while the joints stay the same
// (joint_order.go), and which is factored as L·D·Lᵀ (joint_factor.go). A limit or a motor
// is a row that is in the matrix only while it holds (joint_row.go): a pass guesses that
// from the last one, and solves again if it was wrong (joint_solve.go). Light bodies
// under great loads are kept from quivering in joint_steady.go, and stiff springs in
// joint_spring.go.

// A JointKind says what motion a joint leaves free.
type JointKind uint8

// The kinds of joint.
const (
	Fixed     JointKind = iota // none
	Revolute                   // turning about the axis
	Spherical                  // all turning
	Prismatic                  // sliding along the axis
	Distance                   // all, but for what limits and a motor do to the anchors' distance
)

// A Joint ties two bodies.
type Joint struct {
	A, B           int32
	FromA, FromB   geom.Vec  // from each centre of mass to its anchor, in the world's frame
	Gap            geom.Vec  // from A's anchor to B's
	FrameA, FrameB geom.Quat // equal in the reference pose; the axis is their +X. See [JointLaw.HasFrames]
	*JointLaw

	Impulses JointImpulses // in and out
	Angle    float64       // in and out: a hinge's, with its whole turns. See [JointLaw.CountsTurns]

	// Out: what it did to B at the anchor, as a mean over the step. Until then, the impulses so far.
	Force, Torque geom.Vec
	Broken        bool
	Running       bool // out: its motor has further to go
}

// A JointLaw is what does not change as a joint's bodies move.
type JointLaw struct {
	Kind JointKind
	// Limits are on B's angle, travel or distance. A spherical joint's is a cone of half-angle Upper.
	Limited                 bool
	Lower, Upper            float64
	Motor                   Motor
	BreakForce, BreakTorque float64 // 0 for never
}

// A Motor drives a joint's free motion.
type Motor struct {
	Kind               MotorKind
	MaxForce           float64
	Speed, Position    float64
	Stiffness, Damping float64
}

// A MotorKind says what a motor aims for.
type MotorKind uint8

// The kinds of motor.
const (
	NoMotor     MotorKind = iota
	SpeedMotor            // Speed
	ServoMotor            // Position, at no more than Speed
	SpringMotor           // Position by Stiffness, and Speed by Damping
)

// HasFrames reports whether the joint cares how its bodies are turned.
func (j *JointLaw) HasFrames() bool {
	return j.Kind != Distance && (j.Kind != Spherical || j.Limited || j.Motor.Kind != NoMotor)
}

// CountsTurns reports whether the joint is a hinge that needs to know its angle.
func (j *JointLaw) CountsTurns() bool {
	return j.Kind == Revolute && (j.Limited || j.Motor.Kind >= ServoMotor)
}

// JointImpulses are those of the last sub-step. They tell the next how hard the joint
// pulls, and whether it is at a limit.
type JointImpulses struct {
	Linear  geom.Vec `json:"linear"`  // in the world's frame; a prismatic joint's in FrameA
	Angular geom.Vec `json:"angular"` // in FrameA
	Motor   float64  `json:"motor"`
	Lower   float64  `json:"lower"`
	Upper   float64  `json:"upper"`
}

// A mechanism is the joints that connect some moving bodies. No other moves those.
type mechanism struct {
	nodes     []node
	links     []link
	blocks    []*block // in the order of elimination
	couplings []coupling
	hubs      []*hub
	ruled     []*block // those that have rows
	loops     bool     // its joints may repeat or contradict each other

	pace
	h         float64 // a sub-step
	broken    bool    // some joint is
	breakable bool
	plain     bool // it only ties points, of bodies that are even, and neither steadied nor hubs
	factored  bool
	hurried   bool // in this sub-step it mends an error at more than hurrySpeed
}

// A node is a body in a mechanism. One that cannot move has a node for each of its joints.
type node struct {
	linear, angular geom.Vec // its velocities, during a pass
	invMass         float64
	invInertia      geom.Mat // as it is turned now, and steadied
	trace           float64  // of the inverse inertia before it is steadied
	moved           geom.Vec
	turn            geom.Mat // since the step began
	load            float64  // the sum of impulse times arm
	springs         float64  // how many act on it
	body            int32
	even, steadied  bool // it has one inertia about all axes; extra is in use
	hub             *hub
	extra           geom.Mat // inertia
}

// A link is a joint during a step.
type link struct {
	joint   *Joint
	index   int32   // of the joint
	linear  block   // holds the anchors
	pull    float64 // the size of its linear impulse when it last mended, for which its bodies are steadied
	sway    float64 // the inverse of the pull at which they begin to need that
	angular *block  // nil unless the joint has frames
}

// A block is three rows: three ways in which B can move against A.
type block struct {
	nodes   [2]*node
	arms    [2]geom.Vec // from each centre of mass to where it acts
	impulse geom.Vec    // so far in this sub-step
	start   geom.Vec    // the impulse as the pass began
	errors  geom.Vec    // how far each row is from where it is locked
	give    float64
	spins   [2]geom.Mat // of each body, from a unit impulse of each row

	// A block with no rows is the commonest, and the fastest: it ties two points along
	// the world's axes.
	rows *rows
	pivot
}

// rows are the directions and rules of a block that is more than two points tied.
type rows struct {
	axes    geom.Mat // a column for each row
	angular bool     // they are to turn about, not to move along
	at      [3]row
}

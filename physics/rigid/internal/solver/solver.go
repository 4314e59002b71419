// Package solver moves bodies through one step under their contacts and joints.
//
// It is a soft step: each sub-step integrates velocities, applies the last impulses
// again, solves with springs that push overlaps apart, integrates positions, and
// solves once more without the springs, to take back the speed that they added.
//
// Contacts are coloured so that no two of a colour move the same body, and are solved
// eight at a time in float32. That arithmetic is described once, in package gen, which
// writes both the AVX2 kernels and their plain twins.
package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// MaxSpeed is the most that a body moves in a second.
const MaxSpeed = 1e4

// A Body is what the solver knows of one. A kinematic body has a velocity and no
// InvMass.
type Body struct {
	Linear, Angular               geom.Vec // in and out
	Accel, AngularAccel           geom.Vec // gravity, forces and torques, over mass
	InvMass                       float64
	InvInertia                    geom.Mat // in the world's frame
	LinearDamping, AngularDamping float64

	Moved  geom.Vec  // out: of the centre of mass
	Turned geom.Quat // out: the new rotation is Turned·old
}

// An F3 is a vector at the solver's precision.
type F3 struct{ X, Y, Z float32 }

// Narrow rounds a vector.
func Narrow(v geom.Vec) F3 { return F3{float32(v.X), float32(v.Y), float32(v.Z)} }

// Wide converts back.
func (f F3) Wide() geom.Vec { return geom.V(float64(f.X), float64(f.Y), float64(f.Z)) }

// A Point is where two bodies touch, or soon may.
type Point struct {
	FromA, FromB F3 // from each centre of mass, in the world's frame
	Separation   float32
	Impulse      float32 // in and out: of one sub-step
}

// A Contact is up to four points with one normal.
type Contact struct {
	A, B                  int32
	Count                 int32 // of points; with none it is skipped
	Normal                F3    // from A toward B
	Friction, Restitution float32
	Points                [4]Point

	Slide  F3      // in and out: friction's impulse at the centre of the points
	Twist  float32 // in and out: and about the normal
	Pushed bool    // out: some normal impulse acted
}

// A Solver is filled by its caller, in a canonical order. It keeps nothing between
// steps but its buffers.
type Solver struct {
	Bodies   []Body // the first is the immovable world, all zero
	Contacts []Contact
	Joints   []Joint

	Rollers    []Roller
	Gyroscopes []Gyroscope
	AnyElastic bool // a contact may be [Elastic]

	shared
	colouring
	kernels   *kernels
	subStep   float64
	groups    []group
	laneOf    []int // by contact, if there are rollers
	groupPass pass[group]
	batchPass pass[batch]
	joints    jointScratch
	footing   footing
	touched   []touch // by body
}

// A velocity is one row of an 8×8 transpose.
type velocity struct {
	linear  F3
	_       float32
	angular F3
	_       float32
}

// A shift is how far a body has come since the step began, also one such row.
type shift struct {
	moved F3
	_     float32
	axis  F3 // with w, the turn as a quaternion
	w     float32
}

func (s *shift) turned() geom.Quat {
	return geom.Quat{X: float64(s.axis.X), Y: float64(s.axis.Y), Z: float64(s.axis.Z), W: float64(s.w)}
}

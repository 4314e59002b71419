package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The components that a game writes, by the names that documents and scripts use.
var (
	Bodies        = kernel.Define[Body]("rigidbody")
	Joints        = kernel.Define[Joint]("joint")
	Forces        = kernel.Define[Force]("force")
	Impulses      = kernel.Define[Impulse]("impulse")
	SetVelocities = kernel.Define[SetVelocity]("setVelocity")
	Velocities    = kernel.Define[Velocity]("velocity")
)

// Components declares the components alone: they are checked, hashed and drawn, and
// nothing moves. [Plugin] includes it.
func Components() kernel.Plugin {
	return kernel.Plugin{
		Name:       "rigid components",
		Components: []kernel.Component{Colliders, Bodies, Joints, Forces, Impulses, SetVelocities, Velocities},
		Rules:      []kernel.EntityRule{{If: Colliders, Check: checkColliderScale}},
		Setup:      addDrawer,
	}
}

func checkColliderScale(components value.Value) error {
	scale := components.Get("transform").Get("scale")
	if x := scale.At(0).Float(); !scale.Defined() || x > 0 && x == scale.At(1).Float() && x == scale.At(2).Float() {
		return nil
	}
	return value.Within(value.Mismatch("three equal numbers above 0, as there is a collider3d", scale), "transform", "scale")
}

// A BodyKind says what moves a body.
type BodyKind uint8

// The kinds of body.
const (
	Dynamic           BodyKind = iota // gravity, contacts, joints and forces
	Fixed                             // nothing
	KinematicPosition                 // the game, through its transform; it pushes dynamic bodies
)

// Names returns the kinds as documents write them.
func (BodyKind) Names() []string { return []string{"dynamic", "fixed", "kinematicPosition"} }

// A Body makes an entity with a transform a rigid body. The zero Body is dynamic.
type Body struct {
	Kind           BodyKind            `json:"body"`
	GravityScale   kernel.Opt[float64] `json:"gravityScale"`                 // 1
	LinearDamping  kernel.Opt[float64] `json:"linearDamping" molen:"min=0"`  // per second; 0
	AngularDamping kernel.Opt[float64] `json:"angularDamping" molen:"min=0"` // per second; 0
	CCD            kernel.Opt[bool]    `json:"ccd"`                          // sweep it against moving bodies too
	LockRot        kernel.Opt[bool]    `json:"lockRot"`                      // nothing turns it
	// Gyroscopic keeps its angular momentum in flight, not its angular velocity. The field
	// lies in what was padding, so it is in the checksum only when it is present.
	Gyroscopic kernel.Opt[bool] `json:"gyroscopic"`
}

// A Force acts on a body's centre of mass in every tick, along the world's axes.
type Force struct {
	Linear kernel.Opt[dmath.Vec3] `json:"linear"`
	Torque kernel.Opt[dmath.Vec3] `json:"torque"`
}

// An Impulse acts once on a body's centre of mass, and is then removed.
type Impulse struct {
	V      kernel.Opt[dmath.Vec3] `json:"v"` // mass times velocity
	Torque kernel.Opt[dmath.Vec3] `json:"torque"`
}

// A SetVelocity replaces a dynamic body's velocities, and is then removed.
type SetVelocity struct {
	Linear  kernel.Opt[dmath.Vec3] `json:"linear"`
	Angular kernel.Opt[dmath.Vec3] `json:"angular"`
}

// A Velocity is what a body starts with. After that the plugin keeps it current.
type Velocity struct {
	Linear  dmath.Vec3 `json:"linear"`
	Angular dmath.Vec3 `json:"angular"` // in radians a second
}

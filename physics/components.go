package physics

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// The components of the movement systems. Each is inert without its system.
var (
	KinematicBodies = kernel.Define[KinematicBody]("kinematicBody")
	Characters      = kernel.Define[Character]("character")
	MoveIntents     = kernel.Define[MoveIntent]("moveIntent")
	PlatformSolids  = kernel.Define[PlatformSolid]("platformSolid")
	PlatformBodies  = kernel.Define[PlatformBody]("platformBody")
	PlatformIntents = kernel.Define[PlatformIntent]("platformIntent")
)

// Collisions is the event "collision".
var Collisions = kernel.DefineEvent[Collision]("collision")

// A Collision says that the moving body A ran into B.
type Collision struct {
	A      kernel.ID              `json:"a"`
	B      kernel.ID              `json:"b"`
	Normal dmath.Vec3             `json:"normal"`               // points from B toward A
	Cell   kernel.Opt[dmath.Vec2] `json:"cell" molen:"added"`   // the one that was hit, if B stands for [Tiles]
	Sensor kernel.Opt[bool]       `json:"sensor" molen:"added"` // true if B is a sensor, which A has entered; Normal is then zero
}

// CollisionEnds is the event "collisionEnd". Sensors have the same two events among rigid bodies.
var CollisionEnds = kernel.DefineEvent[CollisionEnd]("collisionEnd")

// A CollisionEnd says that A has left the sensor B. Either may be gone.
type CollisionEnd struct {
	A      kernel.ID `json:"a"`
	B      kernel.ID `json:"b"`
	Sensor bool      `json:"sensor"` // always true
}

// A KinematicBody moves an entity that has a [Collider] of the shape [Circle] or [Box].
type KinematicBody struct {
	Vel    dmath.Vec3          `json:"vel"`                              // in units a second
	Slide  bool                `json:"slide"`                            // go on along what it hits, rather than stop
	Bounce kernel.Opt[float64] `json:"bounce" molen:"added,min=0,max=1"` // the share of its speed into a surface that it leaves with
}

// A Character walks, jumps and falls as its [MoveIntent] says.
type Character struct {
	Speed     float64 `json:"speed"`
	JumpSpeed float64 `json:"jumpSpeed"`
	Gravity   float64 `json:"gravity"` // positive pulls down
	VY        float64 `json:"vy"`      // the system keeps this and Grounded
	Grounded  bool    `json:"grounded"`
}

// A MoveIntent is the input of a [Character].
type MoveIntent struct {
	Dir  dmath.Vec2 `json:"dir"`  // x and z; a length above 1 counts as 1
	Jump bool       `json:"jump"` // stays set until the game clears it
}

// A PlatformSolid is a box in the XY plane that stops a [PlatformBody].
type PlatformSolid struct {
	HalfExtents dmath.Vec2             `json:"halfExtents" molen:"positive"`
	OneWay      kernel.Opt[bool]       `json:"oneWay"`                          // it stops only what falls on it
	Sensor      kernel.Opt[bool]       `json:"sensor" molen:"added"`            // it stops nothing, and reports what enters and leaves
	Slope       kernel.Opt[dmath.Vec2] `json:"slope" molen:"added,min=0,max=1"` // the height of its top at the left and the right, as shares of the box's
	Vel         kernel.Opt[dmath.Vec2] `json:"vel" molen:"added"`               // the system moves it, and it carries its riders
	Last        kernel.Opt[dmath.Vec2] `json:"last" molen:"added"`              // with Vel, the system keeps here where it last carried them to
}

// A PlatformBody is a box in the XY plane that runs, jumps and falls as its
// [PlatformIntent] says. The system keeps Vel, Grounded, Grace and Buffered.
type PlatformBody struct {
	HalfExtents  dmath.Vec2             `json:"halfExtents" molen:"positive"`
	Vel          kernel.Opt[dmath.Vec2] `json:"vel"`
	Speed        kernel.Opt[float64]    `json:"speed" molen:"positive"`        // 7 if absent
	Acceleration kernel.Opt[float64]    `json:"acceleration" molen:"positive"` // 45
	Gravity      kernel.Opt[float64]    `json:"gravity" molen:"positive"`      // 28
	JumpSpeed    kernel.Opt[float64]    `json:"jumpSpeed" molen:"positive"`    // 11
	Grounded     kernel.Opt[bool]       `json:"grounded"`
	CoyoteTicks  kernel.Opt[float64]    `json:"coyoteTicks" molen:"integer,min=0"` // 3: how long it can jump after leaving the ground
	BufferTicks  kernel.Opt[float64]    `json:"bufferTicks" molen:"integer,min=0"` // 4: how long a jump waits for the ground
	Grace        kernel.Opt[float64]    `json:"grace" molen:"integer,min=0"`       // counts CoyoteTicks down
	Buffered     kernel.Opt[float64]    `json:"buffered" molen:"integer,min=0"`    // counts BufferTicks down
	Bounce       kernel.Opt[float64]    `json:"bounce" molen:"added,min=0,max=1"`  // the share of its speed into a surface that it leaves with
}

// A PlatformIntent is the input of a [PlatformBody].
type PlatformIntent struct {
	Move     float64          `json:"move" molen:"min=-1,max=1"`
	Jump     kernel.Opt[bool] `json:"jump"`     // a press, which the system clears
	JumpHeld kernel.Opt[bool] `json:"jumpHeld"` // false cuts a jump short
}

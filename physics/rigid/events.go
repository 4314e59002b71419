package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// The events, for pairs in which a collider is a sensor or asks for events.
var (
	Collisions    = kernel.DefineEvent[Collision]("collision")
	CollisionEnds = kernel.DefineEvent[CollisionEnd]("collisionEnd")
)

// A Collision says that two colliders began to touch. A is the older entity.
type Collision struct {
	A      kernel.ID              `json:"a"`
	B      kernel.ID              `json:"b"`
	Sensor bool                   `json:"sensor"` // one of them is; then there is no normal or point
	Normal kernel.Opt[dmath.Vec3] `json:"normal"` // from B toward A
	Point  kernel.Opt[dmath.Vec3] `json:"point"`
}

// A CollisionEnd says that two colliders ceased to touch. Either may be gone.
type CollisionEnd struct {
	A      kernel.ID `json:"a"`
	B      kernel.ID `json:"b"`
	Sensor bool      `json:"sensor"`
}

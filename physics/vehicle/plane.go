package vehicle

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// The components of aircraft, by the names that documents and scripts use.
var (
	Planes      = kernel.Define[Plane]("plane")
	PlaneInputs = kernel.Define[PlaneInput]("planeInput")
	PlaneStates = kernel.Define[PlaneState]("planeState")
	Winds       = kernel.Define[Wind]("wind")
)

// The events of aircraft.
var (
	PlaneTouchdowns = kernel.DefineEvent[PlaneImpact]("planeTouchdown")
	PlaneCrashes    = kernel.DefineEvent[PlaneImpact]("planeCrash")
)

// A PlaneInput is what the pilot asks for. What is absent is 0, with the gear down.
type PlaneInput struct {
	Throttle kernel.Opt[float64] `json:"throttle" molen:"min=0,max=1"`
	Pitch    kernel.Opt[float64] `json:"pitch" molen:"min=-1,max=1"` // 1 raises the nose
	Roll     kernel.Opt[float64] `json:"roll" molen:"min=-1,max=1"`  // 1 lowers the right wing
	Yaw      kernel.Opt[float64] `json:"yaw" molen:"min=-1,max=1"`   // 1 turns right, on the ground too
	Flaps    kernel.Opt[float64] `json:"flaps" molen:"min=0,max=1"`
	Brake    kernel.Opt[float64] `json:"brake" molen:"min=0,max=1"`
	Gear     kernel.Opt[bool]    `json:"gear"` // false retracts it
}

// A PlaneState is, with its transform, all the state of an aircraft. The plugin
// adds it. The zero PlaneState is at rest, with the gear down.
type PlaneState struct {
	Velocity dmath.Vec3 `json:"velocity"` // over the ground
	Spin     dmath.Vec3 `json:"spin"`     // in radians a second, about its own axes

	// Where the parts have got to, in the units of the input.
	Engine   float64 `json:"engine" molen:"min=0,max=1"`
	Elevator float64 `json:"elevator" molen:"min=-1,max=1"`
	Aileron  float64 `json:"aileron" molen:"min=-1,max=1"`
	Rudder   float64 `json:"rudder" molen:"min=-1,max=1"`
	Flaps    float64 `json:"flaps" molen:"min=0,max=1"`
	GearUp   float64 `json:"gearUp" molen:"min=0,max=1"`

	Airspeed float64       `json:"airspeed"`
	Attack   float64       `json:"attack"`                    // the angle of attack
	Stall    float64       `json:"stall" molen:"min=0,max=1"` // how much of the flow has left the wing
	Wheels   uint8         `json:"wheels" molen:"max=3"`      // how many are on the ground
	Tread    [3]dmath.Vec2 `json:"tread"`                     // how far each tyre is bent, along and across
	Crashed  bool          `json:"crashed"`
}

// A PlaneImpact says that an aircraft met the ground, and how fast.
type PlaneImpact struct {
	Entity kernel.ID `json:"entity"`
	Speed  float64   `json:"speed"`
}

var planeComponents = []kernel.Component{Planes, PlaneInputs, PlaneStates, Winds}

var planeVerbs = []*kernel.Verb{
	kernel.DefineVerb("vehicle.fly(id, input)", "Replaces an aircraft's input: throttle, pitch, roll, yaw, flaps, brake and gear.",
		func(w *kernel.World, id kernel.ID, input PlaneInput) error {
			if !Planes.Has(w, id) {
				return fmt.Errorf("entity %q has no plane", w.Name(id))
			}
			return PlaneInputs.Set(w, id, input)
		}),
}

// probePlane starts on its wheels, so that a few ticks reach the wing and the gear.
const probePlane = `{"transform": {"pos": [40, 1.15, 0], "rot": [-0.02, 0.1, 0.01, 0.99]},
	"plane": {"preset": "trainer", "assist": true}, "wind": {"velocity": [-3, 0.4, -27], "gust": 2},
	"planeInput": {"throttle": 0.9, "pitch": 0.7, "roll": -0.3, "yaw": 0.2, "flaps": 0.5, "brake": 0.1}}`

package vehicle

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
)

// The components of cars, by the names that documents and scripts use.
var (
	Cars        = kernel.Define[Car]("car")
	CarInputs   = kernel.Define[CarInput]("carInput")
	CarStates   = kernel.Define[CarState]("carState")
	CarContacts = kernel.Define[Contacts]("carContacts")
	Surfaces    = kernel.Define[Surface]("surface")
)

// A CarInput is what the driver asks for. What is absent is 0, and each number is held to its range.
type CarInput struct {
	Steer kernel.Opt[float64] `json:"steer"` // -1 to 1, which is to the right
	// Throttle is -1 to 1. Below 0 it brakes, and with automatic gears then reverses.
	Throttle  kernel.Opt[float64] `json:"throttle"`
	Brake     kernel.Opt[float64] `json:"brake"`     // 0 to 1
	Handbrake kernel.Opt[float64] `json:"handbrake"` // 0 to 1
	Gear      kernel.Opt[int32]   `json:"gear"`      // -1 is reverse and 0 neutral; absent is automatic
}

// A CarState is, with its transform and its body's motion, all the state of a car.
// The plugin adds it. docs/systems/vehicles.md explains the fields.
type CarState struct {
	Speed      float64 `json:"speed"`
	Steer      float64 `json:"steer"`
	SteerAngle float64 `json:"steerAngle"`

	RPM    float64 `json:"rpm"`
	Gear   int32   `json:"gear"`
	Shift  float64 `json:"shift"`
	Clutch float64 `json:"clutch"`

	Accel   float64    `json:"accel"`
	Linear  dmath.Vec3 `json:"linear"`
	Angular dmath.Vec3 `json:"angular"`
	Force   dmath.Vec3 `json:"force"`
	Torque  dmath.Vec3 `json:"torque"`

	Wheels [4]WheelState `json:"wheels"`
}

// A WheelState is one wheel of a [CarState].
type WheelState = struct {
	Speed       float64 `json:"speed"` // of the tread
	Load        float64 `json:"load"`
	Compression float64 `json:"compression"`
	Skid        float64 `json:"skid"`  // how fast it slides, once past its grip
	Along       float64 `json:"along"` // how far the tread is stretched
	Across      float64 `json:"across"`
}

func (in *CarInput) held() road.Input {
	if in == nil {
		return road.Input{}
	}
	lever := func(v kernel.Opt[float64], least float64) float64 { return dmath.Clamp(v.Or(0), least, 1) }
	gear, manual := in.Gear.Get()
	return road.Input{
		Steer: lever(in.Steer, -1), Throttle: lever(in.Throttle, -1), Brake: lever(in.Brake, 0), Handbrake: lever(in.Handbrake, 0),
		Gear: gear, Manual: manual,
	}
}

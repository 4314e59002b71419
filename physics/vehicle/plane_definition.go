package vehicle

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle/internal/flight"
	"github.com/molen-sim/molen/value"
)

// A Plane defines a fixed-wing aircraft: a preset, and what differs from it.
// docs/systems/aircraft.md gives each field's meaning and range.
type Plane struct {
	Preset PlanePreset `json:"preset"`

	Mass     kernel.Opt[float64] `json:"mass"`
	WingArea kernel.Opt[float64] `json:"wingArea"`
	Span     kernel.Opt[float64] `json:"span"`
	Length   kernel.Opt[float64] `json:"length"`

	Lift       kernel.Opt[float64] `json:"lift"`      // the coefficient at no angle of attack
	LiftSlope  kernel.Opt[float64] `json:"liftSlope"` // its rise for each radian
	MaxLift    kernel.Opt[float64] `json:"maxLift"`   // where the wing stalls
	FlapLift   kernel.Opt[float64] `json:"flapLift"`
	Drag       kernel.Opt[float64] `json:"drag"` // the coefficient at no lift
	FlapDrag   kernel.Opt[float64] `json:"flapDrag"`
	GearDrag   kernel.Opt[float64] `json:"gearDrag"`
	Efficiency kernel.Opt[float64] `json:"efficiency"` // Oswald's factor

	Thrust      kernel.Opt[float64] `json:"thrust"`      // at a standstill
	ThrustSpeed kernel.Opt[float64] `json:"thrustSpeed"` // the airspeed at which none is left

	Trim     kernel.Opt[float64] `json:"trim"`     // the angle of attack with the stick centred
	Elevator kernel.Opt[float64] `json:"elevator"` // what full stick adds to it
	Aileron  kernel.Opt[float64] `json:"aileron"`  // a wing tip's speed in a full roll, over the airspeed
	Rudder   kernel.Opt[float64] `json:"rudder"`   // the sideslip at full rudder
	Assist   kernel.Opt[bool]    `json:"assist"`   // the stick asks for a bank and a climb

	GearHeight kernel.Opt[float64] `json:"gearHeight"` // from the wheels' lowest point to the centre of mass
	Retracts   kernel.Opt[bool]    `json:"retracts"`
	Braking    kernel.Opt[float64] `json:"braking"` // a share of the weight on the main wheels
	CrashSpeed kernel.Opt[float64] `json:"crashSpeed"`

	Gravity    kernel.Opt[float64] `json:"gravity"`
	AirDensity kernel.Opt[float64] `json:"airDensity"`
}

// A PlanePreset is a complete definition to start from.
type PlanePreset uint8

// The presets.
const (
	Trainer   PlanePreset = iota // a light aircraft with a propeller and fixed gear
	Sailplane                    // long wings, gear that retracts and no engine
)

// Names returns the presets as documents write them.
func (PlanePreset) Names() []string { return []string{"trainer", "sailplane"} }

var planePresets = [...]flight.Spec{
	Trainer: {
		Mass: 1000, WingArea: 16, Span: 11, Length: 8,
		Lift: 0.3, LiftSlope: 4.8, MaxLift: 1.5, FlapLift: 0.5, Drag: 0.027, FlapDrag: 0.06, GearDrag: 0.006, Efficiency: 0.75,
		Thrust: 3200, ThrustSpeed: 110, Trim: 0.06, Elevator: 0.35, Aileron: 0.12, Rudder: 0.25,
		GearHeight: 1.2, Braking: 0.55, CrashSpeed: 5, Gravity: 9.81, AirDensity: 1.225,
	},
	Sailplane: {
		Mass: 380, WingArea: 11, Span: 15, Length: 7,
		Lift: 0.4, LiftSlope: 5.6, MaxLift: 1.4, FlapLift: 0.2, Drag: 0.011, FlapDrag: 0.06, GearDrag: 0.003, Efficiency: 0.9,
		ThrustSpeed: 80, Trim: 0.07, Elevator: 0.25, Aileron: 0.16, Rudder: 0.25,
		GearHeight: 0.8, Retracts: true, Braking: 0.45, CrashSpeed: 4, Gravity: 9.81, AirDensity: 1.225,
	},
}

// Validate says whether the definition can fly. The error names the field.
func (p Plane) Validate() error {
	_, err := p.spec()
	return err
}

// spec lays the definition over its preset, and checks the result.
func (p *Plane) spec() (flight.Spec, error) {
	if int(p.Preset) >= len(planePresets) {
		return flight.Spec{}, value.Within(value.Mismatch("trainer or sailplane", value.Number(float64(p.Preset))), "preset")
	}
	s := planePresets[p.Preset]
	var err error
	take := func(name string, to *float64, given kernel.Opt[float64], least, most float64) {
		if *to = given.Or(*to); err == nil && !(*to >= least && *to <= most) {
			err = outOfRange(given.Present(), *to, least, most, name)
		}
	}
	// A range may depend on the fields above it.
	take("mass", &s.Mass, p.Mass, 0.1, 1e6)
	take("wingArea", &s.WingArea, p.WingArea, float64(s.Mass/2000), s.Mass)
	take("span", &s.Span, p.Span, dmath.Sqrt(s.WingArea), dmath.Sqrt(float64(60*s.WingArea)))
	take("length", &s.Length, p.Length, float64(s.Span/4), float64(s.Span*3))
	take("gearHeight", &s.GearHeight, p.GearHeight, 0.1, min(float64(s.Span/4), float64(s.Length/6)))
	take("lift", &s.Lift, p.Lift, 0, 1)
	take("liftSlope", &s.LiftSlope, p.LiftSlope, 1, 7)
	take("maxLift", &s.MaxLift, p.MaxLift, s.Lift+float64(0.1*s.LiftSlope), s.Lift+float64(0.7*s.LiftSlope))
	take("flapLift", &s.FlapLift, p.FlapLift, 0, 2)
	take("drag", &s.Drag, p.Drag, 0.001, 1)
	take("flapDrag", &s.FlapDrag, p.FlapDrag, 0, 1)
	take("gearDrag", &s.GearDrag, p.GearDrag, 0, 1)
	take("efficiency", &s.Efficiency, p.Efficiency, 0.1, 1)
	take("thrust", &s.Thrust, p.Thrust, 0, float64(100*s.Mass))
	take("thrustSpeed", &s.ThrustSpeed, p.ThrustSpeed, 1, 1e6)
	take("trim", &s.Trim, p.Trim, -0.1, s.StallAngle())
	take("elevator", &s.Elevator, p.Elevator, 0.01, 1)
	take("aileron", &s.Aileron, p.Aileron, 0, 0.5)
	take("rudder", &s.Rudder, p.Rudder, 0, 0.5)
	take("braking", &s.Braking, p.Braking, 0, 0.8)
	take("crashSpeed", &s.CrashSpeed, p.CrashSpeed, 0.1, 100)
	take("gravity", &s.Gravity, p.Gravity, 0, 30)
	take("airDensity", &s.AirDensity, p.AirDensity, 0.01, 10)
	s.Retracts, s.Assist = p.Retracts.Or(s.Retracts), p.Assist.Or(false)
	return s, err
}

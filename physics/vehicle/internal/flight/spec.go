package flight

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// A Spec is a checked definition. docs/systems/aircraft.md explains each field.
type Spec struct {
	Mass, WingArea, Span, Length       float64
	Lift, LiftSlope, MaxLift, FlapLift float64
	Drag, FlapDrag, GearDrag           float64
	Efficiency                         float64
	Thrust, ThrustSpeed                float64
	Trim, Elevator, Aileron, Rudder    float64
	GearHeight, Braking, CrashSpeed    float64
	Gravity, AirDensity                float64
	Retracts, Assist                   bool
}

// StallAngle is the angle of attack of the most lift, with or without flaps.
func (s *Spec) StallAngle() float64 { return float64((s.MaxLift - s.Lift) / s.LiftSlope) }

func (s *Spec) chord() float64 { return float64(s.WingArea / s.Span) }

// inducedDrag is the drag coefficient that a lift coefficient of 1 costs.
func (s *Spec) inducedDrag() float64 {
	return float64(s.chord() / float64(float64(dmath.Pi*s.Efficiency)*s.Span))
}

// inertia has the proportions of a light aircraft. Deriving it, and the gear's
// springs, from the size keeps the gear stable for every definition.
func (s *Spec) inertia() geom.Vec {
	along, across := float64(0.17*s.Length), float64(0.11*s.Span)
	pitch, roll := float64(along*along), float64(across*across)
	return geom.V(pitch, pitch+roll, roll).Scale(s.Mass)
}

// The points that can touch the ground are the wheels, the tail skid, and then
// those that a blow breaks.
const (
	Wheels = 3
	Points = 9

	noseWheel = 0
	tailSkid  = Wheels
)

// Points returns them, in the aircraft's frame.
func (s *Spec) Points() [Points]geom.Vec {
	at := func(x, y, z float64) geom.Vec {
		return geom.V(float64(x*s.Span), float64(y*s.GearHeight), float64(z*s.Length))
	}
	return [Points]geom.Vec{
		at(0, -1, 0.24), at(0.13, -1, -0.06), at(-0.13, -1, -0.06),
		at(0, -0.1, -0.6),
		at(0, -0.2, 0.35), at(0.5, 0.3, 0), at(-0.5, 0.3, 0), at(0, -0.45, 0), at(0, 1.2, -0.5), // nose, tips, belly, fin
	}
}

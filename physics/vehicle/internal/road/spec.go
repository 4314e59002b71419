// Package road is the mechanics of a car: steering, drivetrain, suspension and
// tyres. It takes a body's motion and the ground under each wheel, and returns the
// force on the body. Both models and both host modes go through [Car.Step].
package road

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	earth      = 9.81 // the gravity that brakes and tyres are sized for
	radsPerRPM = dmath.Pi / 30
)

// A Spec is a complete definition. docs/systems/vehicles.md gives each field's meaning.
type Spec struct {
	Mass, Wheelbase, Track, CenterHeight, FrontWeight float64
	Size                                              dmath.Vec3
	WheelRadius, Grip, RearGrip, Rolling              float64
	SpringRate, Damping, AntiRoll                     float64
	MaxSteer, SteerTime, Brakes, BrakeBias            float64
	Torque                                            []dmath.Vec2
	EngineInertia                                     float64
	Gears                                             []float64
	Reverse, FinalDrive, ShiftTime                    float64
	FrontDrive, DiffLock, CenterLock                  float64
	Drag, Downforce, Gravity                          float64
	ABS, TractionControl, SteerAssist                 bool
}

// A Car is a Spec with all that follows from it. It never changes.
type Car struct {
	Spec
	Wheels  int      // 4, or 2 for a single track
	Reach   float64  // of a wheel's ray
	Inertia geom.Vec // of the chassis' box, about its own axes
	corners [4]corner

	tanLock, idle, redline, peakTorque float64
}

// A corner is what is fixed about one wheel.
type corner struct {
	mount                 geom.Vec // from the centre of mass
	front                 bool
	mass                  float64 // the part of the car that it carries
	rim                   float64 // its inertia, as a mass at the tread
	drive, brake, grip    float64
	spring, damper        float64
	tread, hush, perMetre float64 // the tread's stiffness, its damping, and how fast rolling relaxes it
}

const (
	treadFrequency = 35 // in radians a second: as stiff as a sub-step can bear
	treadDamping   = 0.4
	// Cornering force for each unit of load and radian of slip. The stiffer rear
	// makes a car run straight.
	frontStiffness, rearStiffness = 18, 26
	rimShare                      = 0.03
)

// New prepares a valid Spec.
func New(s *Spec, wheels int) *Car {
	c := &Car{Spec: *s, Wheels: wheels, tanLock: dmath.Tan(s.MaxSteer)}
	c.idle, c.redline = s.Torque[0][0], s.Torque[len(s.Torque)-1][0]
	for _, point := range s.Torque {
		c.peakTorque = max(c.peakTorque, point[1])
	}
	x, y, z := square(s.Size[0]), square(s.Size[1]), square(s.Size[2])
	c.Inertia = geom.V(y+z, x+z, x+y).Scale(float64(s.Mass / 12))
	bounce := float64(2 * dmath.Pi * s.SpringRate)
	c.Reach = s.CenterHeight + float64(s.Gravity/square(bounce))
	part := float64(2 / float64(wheels))
	for i := range wheels {
		k := &c.corners[i]
		k.front = i < wheels/2
		weight, drive, brake, stiffness := s.FrontWeight, s.FrontDrive, s.BrakeBias, float64(frontStiffness)
		k.grip, k.mount.Z = s.Grip, float64(s.Wheelbase*(1-weight))
		if !k.front {
			k.grip, k.mount.Z = float64(s.Grip*s.RearGrip), -float64(s.Wheelbase*weight)
			weight, drive, brake, stiffness = 1-weight, 1-drive, 1-brake, rearStiffness
		}
		if wheels == 4 {
			k.mount.X = float64(s.Track * (0.5 - float64(i%2)))
		}
		k.mass, k.drive = float64(float64(s.Mass*weight)*part), float64(drive*part)
		k.rim, k.brake = float64(k.mass*rimShare), float64(float64(s.Brakes*brake)*float64(float64(s.Mass*earth)*part))
		k.spring, k.damper = float64(k.mass*square(bounce)), float64(float64(k.mass*bounce)*(s.Damping+s.Damping))
		k.tread, k.hush = float64(k.mass*(treadFrequency*treadFrequency)), float64(k.mass*(2*treadDamping*treadFrequency))
		k.perMetre = float64(treadFrequency * treadFrequency / float64(float64(stiffness*earth)*max(s.Grip, 1)))
	}
	return c
}

// Mount returns where a wheel's ray starts, from the centre of mass.
func (c *Car) Mount(wheel int) geom.Vec { return c.corners[wheel].mount }

func square(x float64) float64 { return float64(x * x) }

// within is a clamp to ±most that the compiler inlines.
func within(x, most float64) float64 {
	if x > most {
		return most
	}
	if x < -most {
		return -most
	}
	return x
}

func toward(x, goal, step float64) float64 { return x + within(goal-x, step) }

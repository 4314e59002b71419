// Package flight moves one fixed-wing aircraft through the air and over the
// ground. It knows nothing of worlds. In an aircraft's own frame +Z is forward,
// +Y is up, and so -X is right.
//
//   - flight.go: a step; spec.go: what an aircraft is
//   - wing.go: lift, drag, stall and the control surfaces
//   - gear.go: wheels, and what else can touch the ground
//   - assist.go: a stick that asks for a bank and a climb
package flight

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	subStepsPerSecond = 240 // at least; so the tick rate hardly changes a flight
	maxSpeed          = 1000
	maxSpin           = 20

	// How much of its travel each moves in a second.
	surfaceRate = 5
	engineRate  = 1.5
	flapRate    = 0.5
	gearRate    = 0.5
)

// Controls are what the pilot asks for, or where the parts have got to.
type Controls struct {
	Throttle, Flaps, GearUp float64 // 0 to 1
	Pitch, Roll, Yaw        float64 // -1 to 1: nose up, right wing down, nose right
}

// A Craft is an aircraft during one tick.
type Craft struct {
	Spec Spec

	// State, which Step changes.
	Pos, Velocity geom.Vec // of the centre of mass
	Rot           geom.Quat
	Spin          geom.Vec // in its own frame
	Parts         Controls
	Stall         float64            // how much of the flow has left the wing, 0 to 1
	Tread         [Wheels]dmath.Vec2 // how far each tyre is bent, along and across
	Crashed       bool

	// What the pilot does, and the surroundings.
	Stick  Controls
	Brake  float64
	Wind   geom.Vec
	Height float64         // of the centre, above what is below it
	Ground [Points]Surface // near each of Spec.Points

	// What Step found.
	Airspeed, Attack float64
	Rolling          int     // wheels on the ground
	Impact           float64 // the greatest speed at which a point moved into the ground
}

// A load is a force in the world's frame, and a torque in the aircraft's.
type load struct {
	force, torque geom.Vec
	damping       geom.Vec // torque against each radian a second
}

// Step moves the aircraft for dt seconds, at most 1, or until it crashes.
func (c *Craft) Step(dt float64) {
	n := dmath.ClampInt(dmath.Ceil(float64(dt*subStepsPerSecond)-1e-6), 1, subStepsPerSecond)
	h := float64(dt / float64(n))
	c.Impact = 0
	c.Velocity, c.Spin = c.Velocity.Limit(maxSpeed), c.Spin.Limit(maxSpin)
	for range n {
		frame := c.Rot.Mat()
		air := frame.Undo(c.Velocity.Sub(c.Wind))
		c.Airspeed, c.Attack = air.Len(), 0
		if c.Airspeed > 0.01 {
			c.Attack = dmath.Atan2(-air.Y, air.Z)
		}
		c.actuate(&frame, h)
		l := c.fly(&frame, air, h)
		if c.touch(&frame, &l, h); c.Crashed {
			c.Velocity, c.Spin, c.Parts.Throttle, c.Airspeed = geom.Vec{}, geom.Vec{}, 0, 0
			return
		}
		c.advance(&l, h)
	}
}

// actuate moves the parts toward what the pilot asks for.
func (c *Craft) actuate(frame *geom.Mat, h float64) {
	want, p := c.Stick, &c.Parts
	if c.Spec.Assist {
		want = c.assist(frame)
	}
	if !c.Spec.Retracts || c.Rolling > 0 {
		want.GearUp = 0
	}
	p.Throttle = dmath.Approach(p.Throttle, want.Throttle, float64(engineRate*h))
	p.Flaps = dmath.Approach(p.Flaps, want.Flaps, float64(flapRate*h))
	p.GearUp = dmath.Approach(p.GearUp, want.GearUp, float64(gearRate*h))
	p.Pitch = dmath.Approach(p.Pitch, want.Pitch, float64(surfaceRate*h))
	p.Roll = dmath.Approach(p.Roll, want.Roll, float64(surfaceRate*h))
	p.Yaw = dmath.Approach(p.Yaw, want.Yaw, float64(surfaceRate*h))
}

// advance integrates. Damping is implicit, so no airspeed makes it overshoot.
func (c *Craft) advance(l *load, h float64) {
	c.Velocity = c.Velocity.AddScaled(l.force, float64(h/c.Spec.Mass))
	c.Velocity.Y -= float64(c.Spec.Gravity * h)
	c.Velocity = c.Velocity.Limit(maxSpeed)
	c.Pos = c.Pos.AddScaled(c.Velocity, h)

	turn := func(spin, inertia, torque, damping float64) float64 {
		return float64((float64(spin*inertia) + float64(torque*h)) / (inertia + float64(damping*h)))
	}
	inertia := c.Spec.inertia()
	c.Spin = geom.V(
		turn(c.Spin.X, inertia.X, l.torque.X, l.damping.X),
		turn(c.Spin.Y, inertia.Y, l.torque.Y, l.damping.Y),
		turn(c.Spin.Z, inertia.Z, l.torque.Z, l.damping.Z),
	).Limit(maxSpin)
	half := c.Spin.Scale(float64(h / 2))
	c.Rot = c.Rot.Mul(geom.Quat{X: half.X, Y: half.Y, Z: half.Z, W: 1}).Unit()
}

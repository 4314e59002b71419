package flight

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	assistBank   = 0.8  // radians, at full stick
	assistSlope  = 0.16 // climb over airspeed, at full stick
	stallMargin  = 0.04 // radians
	flareSink    = 0.7  // metres a second, as the wheels touch
	flareRate    = 0.4  // and how many more for each metre of height
	climbUrgency = 1.6  // per second
)

// assist reads the stick as a bank and a climb, and returns the controls that fly
// them. On the ground it steers with the roll too, and keeps the wings level.
func (c *Craft) assist(frame *geom.Mat) Controls {
	s, want := &c.Spec, c.Stick
	room := max(c.Height-s.GearHeight, 0)
	highest := s.StallAngle() - stallMargin

	// Near the ground a steep bank would put a wing tip into it.
	bank := float64(float64(want.Roll*assistBank) * min(float64(float64(2*room)/s.Span), 1))
	off := bank - dmath.Atan2(frame.X.Y, frame.Y.Y)
	want.Roll = dmath.Clamp(float64(3*off)-float64(0.4*c.Spin.Z), -1, 1)
	if c.Rolling > 0 {
		want.Yaw = dmath.Clamp(want.Yaw+c.Stick.Roll, -1, 1)
		most := float64((highest + float64(2*(highest-c.Attack)) - s.Trim) / s.Elevator)
		want.Pitch = max(min(want.Pitch, most), 0)
		return want
	}

	speed := max(c.Airspeed, 1)
	// The rudder overcomes the damping of the turn that this bank makes, so it does not slip.
	slip := float64(float64(float64(s.Gravity*frame.X.Y)*s.Span) / float64(speed*speed))
	want.Yaw = dmath.Clamp(want.Yaw+float64(float64(slip*(yawDamping/2/yawStiffness))/max(s.Rudder, 0.01)), -1, 1)

	climb := max(float64(float64(want.Pitch*assistSlope)*speed), -flareSink-float64(flareRate*room))
	pull := float64((s.Gravity + float64(climbUrgency*(climb-c.Velocity.Y))) / max(frame.Y.Y, 0.5))
	perPull := float64(float64(2*s.Mass) / float64(float64(s.AirDensity*s.WingArea)*float64(speed*speed))) // lift coefficient
	attack := float64((float64(pull*perPull) - s.Lift - float64(s.FlapLift*c.Parts.Flaps)) / s.LiftSlope)
	held := dmath.Clamp(attack, -highest, highest)
	// The elevator also has to overcome the damping of the turn that this lift makes.
	pull += float64(float64(float64(held-attack)*s.LiftSlope) / perPull)
	turn := float64((pull - float64(s.Gravity*frame.Y.Y)) / speed)
	damped := float64(float64(float64(max(turn, 0)*s.Length)/speed) * (pitchDamping / 2.0 / pitchStiffness))
	want.Pitch = dmath.Clamp(float64((held+float64(0.7*(held-c.Attack))+damped-s.Trim)/s.Elevator), -1, 1)
	return want
}

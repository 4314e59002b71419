package flight

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// Coefficients that all aircraft share. The arm of those of pitch is the length, and
// not the chord: with less damping a sailplane's swoops would grow. Those of damping
// are for a rate of turn times half the arm, over the airspeed.
const (
	pitchStiffness, pitchDamping = 0.165, 0.5
	yawStiffness, yawDamping     = 0.12, 0.25
	dihedral, rollDamping        = 0.06, 0.47
	sideForce                    = 0.5

	plateLift, plateDrag = 1.8, 1.4 // of a wing that the flow has left
	stallDrop            = 0.011    // the moment that lowers a stalled nose
	stallWidth           = 0.06     // radians from the first separation to the last
	stallHold            = 0.04     // how much lower the flow returns than it left
	stallSeconds         = 0.2
)

// fly returns the load of the air and the engine. air is the aircraft's velocity
// through the air, in its own frame.
func (c *Craft) fly(frame *geom.Mat, air geom.Vec, h float64) (l load) {
	s := &c.Spec
	c.separate(h)
	thrust := float64(float64(s.Thrust*c.Parts.Throttle) * dmath.Clamp(1-float64(air.Z/s.ThrustSpeed), 0, 1))

	// Flow along the span makes no lift.
	across := geom.V(0, air.Z, -air.Y)
	flow := across.Len()
	var sin, cos float64
	if flow > 0.01 {
		sin, cos = float64(-air.Y/flow), float64(air.Z/flow)
	}
	lift, drag := c.coefficients(sin, cos)
	halfRhoS := float64(float64(s.AirDensity*s.WingArea) / 2)
	perSpeed := float64(halfRhoS * c.Airspeed)
	force := across.Scale(float64(float64(halfRhoS*flow)*lift)).AddScaled(air, -float64(perSpeed*drag))
	force.X -= float64(float64(perSpeed*sideForce) * air.X)
	// In one sub-step the air can at most bring the aircraft to its own speed.
	force = force.Limit(float64(float64(s.Mass*c.Airspeed) / h))
	force.Z += thrust

	l.force = frame.Apply(force)
	l.torque, l.damping = c.moments(air, perSpeed)
	return l
}

// separate lets the flow leave the wing past the stall angle, and return below
// it. Both take time, so a stall is state.
func (c *Craft) separate(h float64) {
	var goal float64
	if c.Airspeed > 1 {
		past := dmath.Abs(c.Attack) - c.Spec.StallAngle() + float64(stallHold*c.Stall)
		goal = dmath.Clamp(float64(past/stallWidth), 0, 1)
	}
	c.Stall = dmath.Approach(c.Stall, goal, float64(h/stallSeconds))
}

// coefficients blends a wing with a flat plate, given the angle of attack's sine and cosine.
func (c *Craft) coefficients(sin, cos float64) (lift, drag float64) {
	s, p := &c.Spec, &c.Parts
	most := s.StallAngle()
	attached := s.Lift + float64(s.LiftSlope*dmath.Clamp(c.Attack, -most, most)) + float64(s.FlapLift*p.Flaps)
	lift = dmath.Lerp(attached, float64(float64(plateLift*sin)*cos), c.Stall)
	drag = s.Drag + float64(s.FlapDrag*p.Flaps) + float64(s.GearDrag*(1-p.GearUp)) +
		float64(s.inducedDrag()*float64(lift*lift)) + float64(float64(plateDrag*c.Stall)*float64(sin*sin))
	return lift, drag
}

// moments turns the nose toward the angles of attack and of sideslip that the
// elevator and the rudder ask for. perSpeed is dynamic pressure times wing area,
// over the airspeed.
func (c *Craft) moments(air geom.Vec, perSpeed float64) (torque, damping geom.Vec) {
	s, p, speed := &c.Spec, &c.Parts, c.Airspeed
	byLength, bySpan := float64(perSpeed*s.Length), float64(perSpeed*s.Span)
	ahead := max(air.Z, 0) // surfaces work only in a flow from the front

	asked := s.Trim + float64(s.Elevator*p.Pitch)
	up := float64(pitchStiffness*dmath.Sin(asked-c.Attack)) - float64(float64(stallDrop*c.Stall)*dmath.Sign(c.Attack))
	right := float64(yawStiffness * (float64(float64(s.Rudder*p.Yaw)*ahead) - air.X))
	aileron := float64(float64(s.Aileron*p.Roll) * (1 - float64(0.8*c.Stall)))
	roll := float64(float64(rollDamping*aileron)*ahead) + float64(dihedral*air.X)
	torque = geom.V(-float64(float64(byLength*speed)*up), -float64(bySpan*right), float64(bySpan*roll))

	spanArm := float64(float64(bySpan*s.Span) / 2)
	return torque, geom.V(
		float64(float64(byLength*s.Length)*(pitchDamping/2)),
		float64(spanArm*yawDamping),
		float64(float64(spanArm*rollDamping)*(1-float64(0.6*c.Stall))),
	)
}

package flight

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// Springs and dampers, for each kilogram that a point bears.
	strutStiffness, strutDamping = 200, 20
	treadStiffness, treadDamping = 600, 25

	strutHeight  = 1.2  // a shorter strut is stiffer, so as to sag by the same share
	travel       = 0.25 // of a strut, as a share of the gear's height
	grip         = 0.8
	rollingDrag  = 0.02
	relaxation   = 1.5 // metres of rolling in which a tyre straightens
	steerAngle   = 0.5 // of the nose wheel, at a standstill
	steerSpeed   = 6   // at which that is halved
	noseShare    = 0.2
	mainShare    = 0.4
	skidShare    = 0.05
	skidFriction = 0.5
)

// A Surface is the plane of the ground near a point. The zero Surface is none.
type Surface struct{ Point, Normal, Velocity geom.Vec }

// touch adds the load of the ground, or finds that the aircraft has crashed.
func (c *Craft) touch(frame *geom.Mat, l *load, h float64) {
	c.Rolling = 0
	bent := c.Tread
	c.Tread = [Wheels]dmath.Vec2{}
	if c.Ground == [Points]Surface{} {
		return
	}
	stiffer := max(float64(strutHeight/c.Spec.GearHeight), 1)
	for i, point := range c.Spec.Points() {
		g, wheel := &c.Ground[i], i < Wheels
		arm := frame.Apply(point)
		depth := g.Point.Sub(c.Pos.Add(arm)).Dot(g.Normal)
		if depth <= 0 || wheel && c.Parts.GearUp > 0 {
			continue
		}
		v := c.Velocity.Add(frame.Apply(c.Spin.Cross(point))).Sub(g.Velocity)
		closing := -v.Dot(g.Normal)
		blow := closing
		if i > tailSkid {
			blow = v.Len()
		}
		if c.Impact = max(c.Impact, blow); blow > c.Spec.CrashSpeed {
			c.Pos, c.Crashed = c.Pos.AddScaled(g.Normal, depth), true
			return
		}
		depth = c.bottomOut(g, depth)
		mass := float64(c.Spec.Mass * share(i))
		spring, damper := float64(float64(strutStiffness*stiffer)*depth), float64(float64(strutDamping*dmath.Sqrt(stiffer))*closing)
		weight := float64(mass * max(spring+damper, 0))
		force := g.Normal.Scale(weight)
		if wheel {
			c.Rolling++
			c.Tread[i] = bent[i]
			force = force.Add(c.tyre(i, frame, v, weight, h))
		} else {
			slide := v.AddScaled(g.Normal, closing)
			force = force.Add(slide.Scale(-float64(mass * treadDamping)).Limit(float64(skidFriction * weight)))
		}
		l.force, l.torque = l.force.Add(force), l.torque.Add(point.Cross(frame.Undo(force)))
	}
}

// share is how much of the mass a point bears.
func share(point int) float64 {
	switch {
	case point == noseWheel:
		return noseShare
	case point < Wheels:
		return mainShare
	}
	return skidShare
}

// bottomOut lifts the aircraft by what a strut cannot take up, and returns the rest.
// So one that is placed in the ground rises out of it, and is not thrown.
func (c *Craft) bottomOut(g *Surface, depth float64) float64 {
	most := float64(travel * c.Spec.GearHeight)
	if depth <= most {
		return depth
	}
	c.Pos = c.Pos.AddScaled(g.Normal, depth-most)
	c.Velocity = c.Velocity.AddScaled(g.Normal, max(g.Velocity.Sub(c.Velocity).Dot(g.Normal), 0))
	return most
}

// tyre returns a wheel's force along the ground. The tread is a spring that slips
// at the limit of grip, so a parked aircraft does not creep.
func (c *Craft) tyre(i int, frame *geom.Mat, v geom.Vec, weight, h float64) geom.Vec {
	normal, heading := c.Ground[i].Normal, frame.Z
	holding := float64(rollingDrag)
	if i == noseWheel {
		steer := float64(float64(c.Parts.Yaw*(steerAngle*steerSpeed)) / (steerSpeed + float64(v.Dot(v)/steerSpeed)))
		heading = heading.AddScaled(frame.X, -steer)
	} else {
		holding += float64(c.Brake * c.Spec.Braking)
	}
	left := normal.Cross(heading).Unit(frame.X)
	ahead := left.Cross(normal)
	speed, slip := v.Dot(ahead), v.Dot(left)

	mass := float64(c.Spec.Mass * share(i))
	stiffness := float64(mass * treadStiffness)
	pull := func(bend *float64, speed, most float64) float64 {
		reach := float64(most / stiffness)
		*bend = dmath.Clamp(*bend+float64(speed*h), -reach, reach)
		return -dmath.Clamp(float64(stiffness**bend)+float64(float64(mass*treadDamping)*speed), -most, most)
	}
	tread, most := &c.Tread[i], float64(grip*weight)
	tread[1] = float64(tread[1] / (1 + float64(float64(dmath.Abs(speed)*h)/relaxation)))
	force := ahead.Scale(pull(&tread[0], speed, float64(holding*weight)))
	return force.AddScaled(left, pull(&tread[1], slip, most)).Limit(most)
}

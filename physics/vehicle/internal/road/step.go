package road

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	subStepRate = 120
	maxSubSteps = 256
	bumpStop    = 0.3 // of the centre's height: from there a spring is stiffer
	maxLoad     = 12  // in the wheel's own weights
)

// A patch is where a tyre meets the road, for the length of a tick.
type patch struct{ arm, along, across geom.Vec }

// Step runs a car for a tick, and returns the mean force and torque on its centre of
// mass, without gravity. Sub-steps move a copy of the body's velocity, so a car handles
// alike at any tick rate, whoever moves the chassis.
func (c *Car) Step(s *State, in Input, b *Body, ground *[4]Contact, dt float64) (force, torque geom.Vec) {
	s.Speed = b.Linear.Dot(b.Axes.Z)
	c.selectGear(s, &in)
	var patches [4]patch
	c.place(s, b, ground, &patches, c.steer(s, &in, b, max(ground[0].Grip, ground[1].Grip), dt))
	steps := c.subSteps(b, dt)
	part := float64(1 / float64(steps))
	h, perKg := float64(dt*part), float64(1/c.Mass)
	rate := float64(1 / h)
	linear, angular := b.Linear, b.Angular
	var store [4]tyre
	tyres := store[:c.Wheels]
	for step := range steps {
		for i := range tyres {
			t, p, g, w, k := &tyres[i], &patches[i], &ground[i], &s.Wheels[i], &c.corners[i]
			v := linear.Add(angular.Cross(p.arm)).Sub(g.Velocity)
			w.Load = c.load(s, i, b, g, -v.Dot(g.Normal))
			t.along, t.across, t.limit = v.Dot(p.along), v.Dot(p.across), float64(w.Load*float64(k.grip*g.Grip))
		}
		for i := range tyres {
			t, g, w, k := &tyres[i], &ground[i], &s.Wheels[i], &c.corners[i]
			t.prepare(k, w, float64(h*c.lightness(s, i)), h, rate)
			t.brake = c.braking(k, t, &in) + float64(w.Load*(c.Rolling+g.Rolling))
		}
		c.share(c.drive(s, &in, tyres, h), tyres)
		var pull, twist geom.Vec
		for i := range tyres {
			p, g, w := &patches[i], &ground[i], &s.Wheels[i]
			x, y := tyres[i].finish(&c.corners[i], w, h)
			f := p.along.Scale(x).AddScaled(p.across, y)
			if c.Wheels == 4 {
				f = f.AddScaled(g.Normal, w.Load)
			}
			pull, twist, g.Force = pull.Add(f), twist.Add(p.arm.Cross(f)), g.Force.AddScaled(f, part)
		}
		s.Accel = settled(s.Accel + float64((float64(pull.Dot(b.Axes.Z)*perKg)-s.Accel)*min(1, float64(h*12))))
		pull = pull.Add(c.air(b, linear, h))
		force, torque = force.AddScaled(pull, part), torque.AddScaled(twist, part)
		if step < steps-1 {
			linear = linear.AddScaled(c.felt(b).AddScaled(pull, perKg), h)
			angular = angular.AddScaled(b.InvInertia.Apply(twist), h)
			c.compress(s, ground, &patches, linear, angular, h)
		}
	}
	return force, torque
}

// felt is the gravity that the forces of Step work against. A single track is held up by other means.
func (c *Car) felt(b *Body) geom.Vec {
	if c.Wheels == 4 {
		return b.Gravity
	}
	return b.Gravity.AddScaled(b.Axes.Y, -b.Gravity.Dot(b.Axes.Y))
}

// subSteps takes more for a chassis that is easy to turn, on which springs act faster.
func (c *Car) subSteps(b *Body, dt float64) int {
	ease := func(axis geom.Vec, arm float64) float64 {
		return float64(axis.Dot(b.InvInertia.Apply(axis)) * (square(c.CenterHeight) + float64(square(arm)/4)))
	}
	nimble := ease(b.Axes.Y, c.Wheelbase)
	if c.Wheels == 4 {
		nimble = max(nimble, ease(b.Axes.X, c.Wheelbase), ease(b.Axes.Z, c.Track))
	}
	nimble = max(1, float64(float64(nimble*c.Mass)/5), float64(c.SpringRate/4))
	return dmath.ClampInt(math.Ceil(float64(float64(dt*subStepRate)*nimble)-1e-9), 1, maxSubSteps)
}

// place lays each tyre on its ground. The inner front wheel turns further, so that
// all four roll about one point.
func (c *Car) place(s *State, b *Body, ground *[4]Contact, patches *[4]patch, tan float64) {
	for i := range c.Wheels {
		k, g, p := &c.corners[i], &ground[i], &patches[i]
		heading := b.Axes.Z
		if k.front {
			heading = heading.Scale(1+float64(float64(tan*k.mount.X)/c.Wheelbase)).AddScaled(b.Axes.X, -tan)
		}
		if !g.Touching {
			*g = Contact{Distance: c.Reach, Normal: b.Axes.Y}
		}
		p.along = heading.AddScaled(g.Normal, -heading.Dot(g.Normal)).Unit(b.Axes.Z)
		p.across, p.arm, g.Force = g.Normal.Cross(p.along), b.Axes.Z.Scale(k.mount.Z), geom.Vec{}
		if c.Wheels == 4 {
			p.arm = p.arm.Add(b.Offset).AddScaled(b.Axes.X, k.mount.X).AddScaled(b.Axes.Y, -g.Distance)
			s.Wheels[i].Compression = c.CenterHeight - g.Distance
		}
	}
}

func (c *Car) compress(s *State, ground *[4]Contact, patches *[4]patch, linear, angular geom.Vec, h float64) {
	for i := range c.Wheels {
		if g := &ground[i]; g.Touching && c.Wheels == 4 {
			s.Wheels[i].Compression -= float64(h * linear.Add(angular.Cross(patches[i].arm)).Sub(g.Velocity).Dot(g.Normal))
		}
	}
}

// load is how hard a wheel presses on the ground: by its spring, or for a single
// track by the balance of forces.
func (c *Car) load(s *State, i int, b *Body, g *Contact, closing float64) float64 {
	k := &c.corners[i]
	if !g.Touching {
		return 0
	}
	if c.Wheels == 2 {
		press := float64(float64(c.Downforce*square(s.Speed))/c.Mass) - b.Gravity.Dot(g.Normal)
		moved := float64(float64(c.Mass*s.Accel) * float64(c.CenterHeight/c.Wheelbase))
		if k.front {
			moved = -moved
		}
		return max(0, min(float64(k.mass*press)+moved, float64(c.Mass*press)))
	}
	x, weight := s.Wheels[i].Compression, float64(k.mass*c.Gravity)
	x += float64(c.AntiRoll*(x-s.Wheels[i^1].Compression)) + float64(3*max(0, x-float64(bumpStop*c.CenterHeight)))
	return max(0, min(weight+float64(k.spring*x)+float64(k.damper*closing), float64(maxLoad*weight)))
}

// lightness is an axle's mean load over one wheel's. The tyre that carries more is
// stiffer, so both reach their grip at the same slip.
func (c *Car) lightness(s *State, i int) float64 {
	own, other := s.Wheels[i].Load, s.Wheels[i^1].Load
	if c.Wheels == 2 || own == other {
		return 1
	}
	return float64((own + other) / max(own+own, float64(other/4)))
}

func (c *Car) braking(k *corner, t *tyre, in *Input) float64 {
	force := float64(in.Brake * k.brake)
	if c.ABS {
		force = min(force, t.spare)
	}
	if !k.front {
		force += float64(in.Handbrake * float64(float64(k.mass*k.grip)*(handbrakeGrip*earth)))
	}
	return force
}

// air is drag, which can stop a car but not turn it back, and downforce.
func (c *Car) air(b *Body, v geom.Vec, h float64) geom.Vec {
	force := v.Scale(-min(float64(c.Drag*v.Len()), float64(c.Mass/h)))
	if c.Wheels == 4 {
		force = force.AddScaled(b.Axes.Y, -float64(c.Downforce*square(v.Dot(b.Axes.Z))))
	}
	return force
}

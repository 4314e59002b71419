package vehicle

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
)

// release takes the last tick's force off a body that is no longer a car, or it would push for ever.
func (s *carSystem) release() {
	s.ids = s.retired.AppendIDs(s.ids[:0])
	for _, id := range s.ids {
		if *rigid.Forces.View(s.world, id) == CarStates.View(s.world, id).push() {
			s.world.Remove(id, rigid.Forces.Name())
		}
	}
}

func (c *CarState) push() rigid.Force {
	return rigid.Force{Linear: kernel.Some(c.Force), Torque: kernel.Some(c.Torque)}
}

// weighed returns the car's body, once its collider's density gives it the car's mass.
func (s *carSystem) weighed(c *listedCar) (rigid.BodyState, error) {
	w := s.world
	body, _, err := rigid.BodyOf(w, c.id)
	right := func() bool { return dmath.Abs(body.Mass-c.Mass) < float64(c.Mass*1e-6) }
	if err != nil || right() {
		return body, err
	}
	// The mass is a straight line in the density, whatever its children weigh: two points give it.
	collider, _ := rigid.Colliders.Get(w, c.id)
	density, mass := collider.Density.Or(1), body.Mass
	try := func(density float64) {
		collider.Density = kernel.Some(dmath.Clamp(density, 1e-6, 1e6))
		if err = rigid.Colliders.Set(w, c.id, collider); err == nil {
			body, _, err = rigid.BodyOf(w, c.id)
		}
	}
	try(float64(density * float64(c.Mass/mass)))
	if err == nil && !right() && body.Mass != mass {
		try(density + float64((collider.Density.Or(1)-density)*float64((c.Mass-mass)/(body.Mass-mass))))
	}
	if err == nil && !right() {
		err = fmt.Errorf("car.mass is %v, which no density of its own collider3d gives: the nearest is %.6g", c.Mass, body.Mass)
	}
	return body, err
}

// driveBody casts the wheels' rays, and leaves the car's force for the rigid engine.
func (s *carSystem) driveBody(c *listedCar, dt float64) error {
	w, b := s.world, &s.body
	body, err := s.weighed(c)
	if err != nil {
		return err
	}
	at := kernel.Transforms.View(w, c.id)
	b.Axes = road.Axes(geom.QuatOf(at.Rotation()))
	center := geom.VecOf(at.Pos).AddScaled(b.Axes.Y, c.CenterHeight)
	b.Linear, b.Angular, b.Offset = geom.VecOf(body.Linear), geom.VecOf(body.Angular), center.Sub(geom.VecOf(body.Center))
	b.InvInertia = geom.Mat{X: geom.VecOf(body.InverseInertia[0]), Y: geom.VecOf(body.InverseInertia[1]), Z: geom.VecOf(body.InverseInertia[2])}

	var hits [4]rigid.Hit
	if err := s.cast(c, center, &hits); err != nil {
		return err
	}
	state, err := s.step(c, dt)
	if err != nil {
		return err
	}
	force := state.push()
	if to := s.newForce.Amend(c.id); to != nil {
		*to = force
	} else if err := rigid.Forces.Set(w, c.id, force); err != nil {
		return err
	}
	return s.pushBack(c, &hits, dt)
}

func (s *carSystem) cast(c *listedCar, center geom.Vec, hits *[4]rigid.Hit) (err error) {
	w, axes := s.world, &s.body.Axes
	s.self[0] = c.id
	filter := rigid.Filter{Mask: rigid.Colliders.View(w, c.id).Mask, Exclude: s.self[:], SkipSensors: true}
	ray := rigid.Ray{Dir: axes.Y.Neg().Array(), MaxDist: c.Reach}
	painted := Surfaces.Count(w) > 0
	for i := range hits {
		hit, g := &hits[i], &s.ground[i]
		rayStart(c.design, i, center, axes).Store(&ray.Origin)
		if *hit, g.Touching, err = rigid.Raycast(w, ray, filter); err != nil {
			return err
		}
		g.Distance, g.Normal, g.Velocity, g.Grip, g.Rolling = hit.Distance, geom.VecOf(hit.Normal), geom.VecOf(hit.Velocity), 1, 0
		// A wall is no road, and a ray that starts inside something has found none.
		if g.Touching = g.Touching && hit.Distance > 0 && g.Normal.Dot(axes.Y) > 0.3; g.Touching && painted {
			s.paintCollider(g, hit)
			s.paintPatches(g, geom.VecOf(hit.Point))
		}
	}
	return nil
}

func rayStart(d design, wheel int, center geom.Vec, axes *geom.Mat) geom.Vec {
	mount := d.Mount(wheel)
	return center.AddScaled(axes.X, mount.X).AddScaled(axes.Z, mount.Z)
}

// pushBack puts the wheels' forces on the dynamic bodies that they stand on. A light
// one gets less, or a wheel would fire it away.
func (s *carSystem) pushBack(c *listedCar, hits *[4]rigid.Hit, dt float64) error {
	var fixed kernel.ID
	for i := range hits {
		hit, g := &hits[i], &s.ground[i]
		if !g.Touching || hit.Body == fixed {
			continue
		}
		if kind := rigid.Bodies.View(s.world, hit.Body); kind == nil || kind.Kind != rigid.Dynamic {
			fixed = hit.Body
			continue
		}
		under, _, err := rigid.BodyOf(s.world, hit.Body)
		if err == nil {
			err = rigid.ApplyImpulse(s.world, hit.Body, g.Force.Scale(-float64(dt*min(1, float64(under.Mass/c.Mass)))).Array(), hit.Point)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package vehicle

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
)

// driveTrack moves a single-track car over the terrain, or else level at its own height.
func (s *carSystem) driveTrack(c *listedCar, dt float64) error {
	w, b := s.world, &s.body
	at := kernel.Transforms.View(w, c.id)
	pos, rot := geom.VecOf(at.Pos), geom.QuatOf(at.Rotation())
	b.Linear, b.Angular = geom.Vec{}, geom.Vec{}
	if state := CarStates.View(w, c.id); state != nil {
		b.Linear, b.Angular = geom.VecOf(state.Linear), geom.VecOf(state.Angular)
	}
	up := geom.V(0, 1, 0)
	if s.terrain != nil {
		up = geom.VecOf(s.terrain.NormalAt(pos.X, pos.Z))
	}
	rot = upright(rot, up)
	b.Axes = road.Axes(rot)
	ease := float64(1 / c.Inertia.Y)
	b.InvInertia = geom.Mat{X: up.Scale(float64(up.X * ease)), Y: up.Scale(float64(up.Y * ease)), Z: up.Scale(float64(up.Z * ease))}
	b.Linear, b.Angular = b.Linear.AddScaled(up, -b.Linear.Dot(up)), up.Scale(b.Angular.Dot(up))
	for i := range c.Wheels {
		s.ground[i] = road.Contact{Touching: true, Normal: up, Grip: 1}
		s.paintPatches(&s.ground[i], pos.AddScaled(b.Axes.Z, c.Mount(i).Z))
	}
	state, err := s.step(c, dt)
	if err != nil {
		return err
	}
	pull := b.Gravity.AddScaled(up, -b.Gravity.Dot(up)).AddScaled(geom.VecOf(state.Force), float64(1/c.Mass))
	linear, angular := b.Linear.AddScaled(pull, dt), b.Angular.AddScaled(b.InvInertia.Apply(geom.VecOf(state.Torque)), dt)
	linear, angular = stilled(linear), stilled(angular)
	linear.Store(&state.Linear)
	angular.Store(&state.Angular)

	if pos = pos.AddScaled(b.Linear.Add(linear), float64(dt/2)); s.terrain != nil {
		pos.Y = s.terrain.HeightAt(pos.X, pos.Z)
	}
	turn := b.Angular.Add(angular).Scale(float64(dt / 4))
	at = s.newTransform.Amend(c.id)
	pos.Store(&at.Pos)
	at.Rot = kernel.Some(geom.Quat{X: turn.X, Y: turn.Y, Z: turn.Z, W: 1}.Mul(rot).Unit().Array())
	return nil
}

// upright tips a rotation by the least that makes its up the ground's.
func upright(rot geom.Quat, up geom.Vec) geom.Quat {
	roof := rot.Rotate(geom.V(0, 1, 0))
	if roof == up {
		return rot
	}
	axis, near := roof.Cross(up), 1+roof.Dot(up)
	if near < 1e-9 {
		axis = rot.Rotate(geom.V(0, 0, 1))
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: near}.Mul(rot).Unit()
}

// stilled ends a decay before it reaches the subnormal numbers, which are slow.
func stilled(v geom.Vec) geom.Vec {
	if v.Dot(v) < 1e-60 {
		return geom.Vec{}
	}
	return v
}

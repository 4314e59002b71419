package vehicle

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/flight"
)

// planeSight is how far below itself an aircraft looks for a collider.
const planeSight = 1000

// surveyTerrain finds the terrain, or else the level y = 0, where each point of the
// aircraft will be after this tick.
func (s *planeSystem) surveyTerrain(dt float64) {
	c := &s.craft
	terrain, _ := kernel.Lookup[*physics.Terrain](s.world)
	c.Height = c.Pos.Y
	if terrain != nil {
		c.Height -= terrain.HeightAt(c.Pos.X, c.Pos.Z)
	}
	next := c.Pos.AddScaled(c.Velocity, dt)
	for i, point := range c.Spec.Points() {
		c.Ground[i] = flight.Surface{Normal: geom.V(0, 1, 0)}
		if terrain == nil {
			continue
		}
		at := next.Add(c.Rot.Rotate(point))
		ground := geom.V(at.X, terrain.HeightAt(at.X, at.Z), at.Z)
		if at.Y-ground.Y > c.Spec.Span {
			c.Ground[i] = flight.Surface{}
			continue
		}
		// The terrain's own normal is smoothed over pixels, and would soften a blow.
		const step = 0.05
		normal := geom.V(ground.Y-terrain.HeightAt(at.X+step, at.Z), step, ground.Y-terrain.HeightAt(at.X, at.Z+step))
		c.Ground[i] = flight.Surface{Point: ground, Normal: normal.Unit(geom.V(0, 1, 0))}
	}
}

// surveyColliders casts a ray from the centre through where each point will be
// after this tick, so that a wall is found as the ground is, at any speed.
func (s *planeSystem) surveyColliders(id kernel.ID, dt float64) error {
	c := &s.craft
	s.self[0] = id
	filter := rigid.Filter{Exclude: s.self[:], SkipSensors: true}
	ray := rigid.Ray{Origin: c.Pos.Array(), Dir: dmath.Vec3{0, -1, 0}, MaxDist: planeSight}
	below, ok, err := rigid.Raycast(s.world, ray, filter)
	if err != nil {
		return err
	}
	if c.Height = planeSight; ok {
		c.Height = below.Distance
	}
	for i, point := range c.Spec.Points() {
		reach := c.Rot.Rotate(point).AddScaled(c.Velocity, dt)
		ray.Dir, ray.MaxDist = reach.Unit(geom.V(0, -1, 0)).Array(), float64(1.5*reach.Len())
		hit, ok, err := rigid.Raycast(s.world, ray, filter)
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		if hit.Distance == 0 { // the centre is inside: the way out is up
			hit.Normal = dmath.Vec3{0, 1, 0}
		}
		c.Ground[i] = flight.Surface{Point: geom.VecOf(hit.Point), Normal: geom.VecOf(hit.Normal), Velocity: geom.VecOf(hit.Velocity)}
	}
	return nil
}

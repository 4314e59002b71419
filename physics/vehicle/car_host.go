package vehicle

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
)

// Contacts is what a host's own physics knows of a hosted car. Before each tick the
// host writes this and the transform. After it, the host applies the Force and
// Torque of the [CarState] at the centre of mass, with its own gravity.
type Contacts struct {
	Linear  dmath.Vec3 `json:"linear"` // of the centre of mass
	Angular dmath.Vec3 `json:"angular"`
	Wheels  [4]Contact `json:"wheels"` // in the order of [WheelRays]; a single track reads two
}

// A Contact is what one wheel's ray found. The zero Contact is a miss.
type Contact struct {
	Distance kernel.Opt[float64]    `json:"distance" molen:"min=0"`
	Normal   kernel.Opt[dmath.Vec3] `json:"normal"`                    // straight up if absent
	Velocity kernel.Opt[dmath.Vec3] `json:"velocity"`                  // of the ground
	Grip     kernel.Opt[float64]    `json:"grip" molen:"min=0,max=10"` // 1
}

// A WheelRay is where a wheel looks for the ground, in the world.
type WheelRay struct {
	Origin  dmath.Vec3 `json:"origin"`
	Dir     dmath.Vec3 `json:"dir"`
	MaxDist float64    `json:"maxDist"`
}

// WheelRays appends a car's rays: front left, front right, rear left and rear right,
// or front and rear.
func WheelRays(w *kernel.World, id kernel.ID, rays []WheelRay) ([]WheelRay, error) {
	at := kernel.Transforms.View(w, id)
	if at == nil || !Cars.Has(w, id) {
		return rays, fmt.Errorf("entity %q is no car; expected a car and a transform", w.Name(id))
	}
	d, err := currentDesign(w, id)
	if err != nil {
		return rays, err
	}
	axes := road.Axes(geom.QuatOf(at.Rotation()))
	center := geom.VecOf(at.Pos).AddScaled(axes.Y, d.CenterHeight)
	for i := range d.Wheels {
		rays = append(rays, WheelRay{rayStart(d, i, center, &axes).Array(), axes.Y.Neg().Array(), d.Reach})
	}
	return rays, nil
}

// driveHosted works out a car's forces from the host's contacts, and moves nothing.
func (s *carSystem) driveHosted(c *listedCar, dt float64) error {
	w, b := s.world, &s.body
	host := CarContacts.View(w, c.id)
	if host == nil {
		host = new(Contacts)
	}
	rot := geom.QuatOf(kernel.Transforms.View(w, c.id).Rotation())
	*b = road.Body{Axes: road.Axes(rot), Linear: geom.VecOf(host.Linear), Angular: geom.VecOf(host.Angular)}
	ease := geom.V(0, float64(1/c.Inertia.Y), 0)
	if c.Wheels == 4 {
		ease.X, ease.Z = float64(1/c.Inertia.X), float64(1/c.Inertia.Z)
	}
	own, turn := geom.Diagonal(ease), rot.Mat()
	b.InvInertia.SetTurned(&own, &turn)
	for i := range c.Wheels {
		found := &host.Wheels[i]
		distance, hit := found.Distance.Get()
		s.ground[i] = road.Contact{
			Touching: hit && distance <= c.Reach, Distance: max(distance, 0), Grip: dmath.Clamp(found.Grip.Or(1), 0, maxGrip),
			Normal:   geom.VecOf(found.Normal.Or(dmath.Vec3{0, 1, 0})).Unit(b.Axes.Y),
			Velocity: geom.VecOf(found.Velocity.Or(dmath.Vec3{})).Limit(maxMotion),
		}
	}
	_, err := s.step(c, dt)
	return err
}

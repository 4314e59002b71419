package rigid

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	d "github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

var verbs = []*kernel.Verb{
	kernel.DefineVerb("physics.raycast(origin, dir, maxDist, options)",
		"Returns the nearest collider along a ray, or null. The options are mask, exclude, sensors and solid; a bare boolean means solid.",
		raycastVerb),
	kernel.DefineVerb("physics.castShape(shape, origin, dir, maxDist, options)",
		"Returns the first collider that a convex shape meets as it moves in a line, or null.",
		func(w *kernel.World, shape Shape, origin, dir dmath.Vec3, maxDist float64, options kernel.Opt[shapeOptions]) (*scriptHit, error) {
			o, _ := options.Get()
			return hitOrNull(CastShape(w, shape, kernel.Transform{Pos: origin, Rot: o.Rot}, dir, maxDist, filterOf(o.Mask, o.Exclude, o.Sensors)))
		}),
	kernel.DefineVerb("physics.overlapSphere(center, radius, options)",
		"Returns the ids of the colliders that a ball touches, in creation order.",
		func(w *kernel.World, center dmath.Vec3, radius float64, options kernel.Opt[sphereOptions]) ([]kernel.ID, error) {
			o, _ := options.Get()
			return OverlapSphere(w, center, radius, filterOf(o.Mask, o.Exclude, o.Sensors))
		}),
	kernel.DefineVerb("physics.overlapShape(shape, center, options)",
		"Returns the ids of the colliders that a convex shape touches, in creation order.",
		func(w *kernel.World, shape Shape, center dmath.Vec3, options kernel.Opt[shapeOptions]) ([]kernel.ID, error) {
			o, _ := options.Get()
			return OverlapShape(w, shape, kernel.Transform{Pos: center, Rot: o.Rot}, filterOf(o.Mask, o.Exclude, o.Sensors))
		}),
	kernel.DefineVerb("physics.velocityOf(id)",
		"Returns a body's velocities, or undefined if the entity is no body.",
		func(w *kernel.World, id kernel.ID) (velocity kernel.Opt[Velocity], err error) {
			body, ok, err := BodyOf(w, id)
			if ok {
				velocity = kernel.Some(body.Velocity)
			}
			return velocity, err
		}),
	jointForceVerb,
	kernel.DefineVerb("physics.contactsOf(id)",
		"Returns what touches a body now, with the points, the normal and the force of each contact.",
		ContactsOf),
	kernel.DefineVerb("physics.applyImpulse(id, impulse, point)",
		"Strikes a body at once, at a point in the world or else at its centre of mass.",
		func(w *kernel.World, id kernel.ID, impulse dmath.Vec3, point kernel.Opt[dmath.Vec3]) error {
			body, _, err := BodyOf(w, id)
			if err != nil {
				return err
			}
			return ApplyImpulse(w, id, impulse, point.Or(body.Center))
		}),
}

type sphereOptions struct {
	Mask    kernel.Opt[uint16]      `json:"mask"`
	Exclude kernel.Opt[[]kernel.ID] `json:"exclude"`
	Sensors kernel.Opt[bool]        `json:"sensors"`
}

type shapeOptions struct {
	Mask    kernel.Opt[uint16]      `json:"mask"`
	Exclude kernel.Opt[[]kernel.ID] `json:"exclude"`
	Sensors kernel.Opt[bool]        `json:"sensors"`
	Rot     kernel.Opt[dmath.Quat]  `json:"rot"`
}

func filterOf(mask kernel.Opt[uint16], exclude kernel.Opt[[]kernel.ID], sensors kernel.Opt[bool]) Filter {
	return Filter{Mask: mask, Exclude: exclude.Or(nil), SkipSensors: !sensors.Or(true)}
}

// rayOptions has no Go type, since a boolean may stand in its place.
var rayOptions = d.Object(
	d.Optional("mask", d.Integer(0, math.MaxUint16)), d.Optional("exclude", d.List(d.Text, 0)),
	d.Optional("sensors", d.Bool), d.Optional("solid", d.Bool),
)

func raycastVerb(w *kernel.World, origin, dir dmath.Vec3, maxDist float64, options value.Value) (*scriptHit, error) {
	solid := options.Get("solid")
	if options.Kind() == value.KindBool {
		solid = options
	} else if options.Defined() {
		if err := rayOptions.Check(options); err != nil {
			return nil, value.Within(err, "options")
		}
	}
	isFalse := func(v value.Value) bool { return v.Defined() && !v.Bool() }
	filter := Filter{SkipSensors: isFalse(options.Get("sensors"))}
	if mask, ok := options.Get("mask").Int(); ok {
		filter.Mask = kernel.Some(uint16(mask))
	}
	for _, name := range options.Get("exclude").Elements() {
		filter.Exclude = append(filter.Exclude, w.Find(name.Text()))
	}
	return hitOrNull(Raycast(w, Ray{origin, dir, maxDist, isFalse(solid)}, filter))
}

type scriptHit struct {
	ID       kernel.ID  `json:"id"`
	Distance float64    `json:"distance"`
	Point    dmath.Vec3 `json:"point"`
	Normal   dmath.Vec3 `json:"normal"`
}

func hitOrNull(hit Hit, ok bool, err error) (*scriptHit, error) {
	if !ok {
		return nil, err
	}
	return &scriptHit{hit.ID, hit.Distance, hit.Point, hit.Normal}, nil
}

package rigid

import (
	"errors"
	"fmt"
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
	"github.com/molen-sim/molen/value"
)

// longestRay crosses all the space that bodies can be in.
const longestRay = 4 * space.MaxCoordinate

// A Filter narrows a query. The zero Filter finds every collider that has a layer.
type Filter struct {
	Mask        kernel.Opt[uint16] // the layers to find; all
	Exclude     []kernel.ID        // colliders, or bodies with all their colliders
	SkipSensors bool
}

func (e *engine) filter(f Filter) space.Filter {
	_, charging := e.world.Charging()
	return space.Filter{Mask: f.Mask.Or(math.MaxUint16), Skip: f.Exclude, Sensors: !f.SkipSensors, Counting: charging}
}

// A Ray is a stretch of a line.
type Ray struct {
	Origin  dmath.Vec3
	Dir     dmath.Vec3 // of any length but 0
	MaxDist float64
	// Hollow makes a ray from inside a shape hit where it leaves, and not at 0.
	Hollow bool
}

// A Hit is where a ray or a moving shape first meets a collider.
type Hit struct {
	ID       kernel.ID // of the collider
	Body     kernel.ID // that the collider is part of
	Distance float64
	Point    dmath.Vec3 // on the collider
	Normal   dmath.Vec3 // out of the collider
	Friction float64    // of the collider
	Velocity dmath.Vec3 // of the body, at the point
}

// Raycast returns the nearest hit, and of equally near ones the oldest collider's.
// Like every query it sees all writes so far. It allocates nothing.
func Raycast(w *kernel.World, ray Ray, filter Filter) (hit Hit, ok bool, err error) {
	origin, dir, maxDist, err := checkPath(ray.Origin, ray.Dir, ray.MaxDist)
	if err != nil {
		return hit, false, err
	}
	e, err := engineOf(w)
	if err != nil {
		return hit, false, err
	}
	f := e.filter(filter)
	if found, ok := e.space.Raycast(origin, dir, maxDist, !ray.Hollow, &f); ok {
		return e.hitOf(&found), true, e.chargeQuery(&f)
	}
	return hit, false, e.chargeQuery(&f)
}

// CastShape moves a convex shape in a line, and returns the first hit. What the
// shape touches at the start is hit only if the shape moves further into it.
func CastShape(w *kernel.World, shape Shape, from kernel.Transform, dir dmath.Vec3, maxDist float64, filter Filter) (hit Hit, ok bool, err error) {
	_, unit, maxDist, err := checkPath(from.Pos, dir, maxDist)
	if err != nil {
		return hit, false, err
	}
	e, mover, frame, err := placeShape(w, shape, &from)
	if err != nil {
		return hit, false, err
	}
	f := e.filter(filter)
	if found, ok := e.space.Cast(mover, &frame, unit, maxDist, &f); ok {
		return e.hitOf(&found), true, e.chargeQuery(&f)
	}
	return hit, false, e.chargeQuery(&f)
}

// OverlapShape returns the colliders that a convex shape touches, in creation order.
func OverlapShape(w *kernel.World, shape Shape, at kernel.Transform, filter Filter) ([]kernel.ID, error) {
	e, placed, frame, err := placeShape(w, shape, &at)
	if err != nil {
		return nil, err
	}
	var ids []kernel.ID
	f := e.filter(filter)
	for _, touch := range e.space.AppendTouches(nil, placed, &frame, 0, &f) {
		if len(ids) == 0 || ids[len(ids)-1] != touch.Collider {
			ids = append(ids, touch.Collider)
		}
	}
	return ids, e.chargeQuery(&f)
}

// OverlapSphere is [OverlapShape] for a ball.
func OverlapSphere(w *kernel.World, center dmath.Vec3, radius float64, filter Filter) ([]kernel.ID, error) {
	return OverlapShape(w, Ball(radius), kernel.Transform{Pos: center}, filter)
}

func (e *engine) hitOf(h *space.Hit) Hit {
	collider, _ := e.space.Collider(h.Collider)
	body, _ := e.space.Body(h.Body)
	return Hit{
		ID: h.Collider, Body: h.Body, Distance: h.Distance, Point: h.Point.Array(), Normal: h.Normal.Array(),
		Friction: collider.Friction, Velocity: body.Linear.Add(body.Angular.Cross(h.Point.Sub(body.Center))).Array(),
	}
}

func placeShape(w *kernel.World, shape Shape, at *kernel.Transform) (e *engine, placed *collide.Shape, frame geom.Frame, err error) {
	if err := checkPoint("the position", at.Pos); err != nil {
		return nil, nil, frame, err
	}
	rot := at.Rotation()
	if size := dmath.Abs(rot[0]) + dmath.Abs(rot[1]) + dmath.Abs(rot[2]) + dmath.Abs(rot[3]); size == 0 || !dmath.IsFinite(size) {
		return nil, nil, frame, fmt.Errorf("the rotation is %v; expected finite numbers, not all 0", rot)
	}
	scale, err := scaleOf(at)
	if err != nil {
		return nil, nil, frame, err
	}
	if e, err = engineOf(w); err != nil {
		return nil, nil, frame, err
	}
	if err := chargeShape(w, shape); err != nil {
		return nil, nil, frame, err
	}
	if kind := shape.JSON.Get("type").Text(); kind == "trimesh" || kind == "heightfield" {
		return nil, nil, frame, value.Within(errors.New("a query needs a ball, a cuboid, a capsule, a cylinder or a convexHull"), "shape")
	}
	built, err := e.shapes.find(w, shape, scale)
	pose := geom.Pose{Pos: geom.VecOf(at.Pos), Rot: geom.QuatOf(rot)}
	return e, built.shape, pose.Frame(), value.Within(err, "shape")
}

func largest(v dmath.Vec3) float64 { return max(dmath.Abs(v[0]), dmath.Abs(v[1]), dmath.Abs(v[2])) }

func checkPoint(name string, p dmath.Vec3) error {
	if !(largest(p) <= space.MaxCoordinate) {
		return fmt.Errorf("%s is %v; expected numbers within %g of 0", name, p, space.MaxCoordinate)
	}
	return nil
}

func checkPath(origin, dir dmath.Vec3, maxDist float64) (from, unit geom.Vec, length float64, err error) {
	size := largest(dir)
	switch {
	case size == 0 || !dmath.IsFinite(size):
		return from, unit, 0, fmt.Errorf("dir is %v; expected finite numbers, not all 0", dir)
	case !(maxDist >= 0):
		return from, unit, 0, fmt.Errorf("maxDist is %v; expected 0 or more", maxDist)
	}
	unit = geom.VecOf(dir.Div(size)).Unit(geom.Vec{}) // divided first, so that no square overflows or vanishes
	return geom.VecOf(origin), unit, min(maxDist, longestRay), checkPoint("the origin", origin)
}

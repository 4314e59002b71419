package physics

import (
	"cmp"
	"fmt"
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// AllLayers is the mask that leaves out only colliders whose layer is 0.
const AllLayers uint32 = math.MaxUint32

// A RayHit is where a ray meets a collider.
type RayHit struct {
	ID       kernel.ID  `json:"id"`
	Distance float64    `json:"distance"`
	Point    dmath.Vec3 `json:"point"` // at the height of the ray's origin
}

// Raycast returns the nearest collider within maxDist along a ray in the XZ
// plane, of those whose layer shares a bit with mask. The older entity wins a
// tie, and a ray does not hit a collider that it starts inside. Neither this
// nor [OverlapCircle] can be called in a column pass.
func Raycast(w *kernel.World, origin, dir dmath.Vec3, maxDist float64, mask uint32) (hit RayHit, ok bool, err error) {
	if err := checkRay(origin, dir, maxDist); err != nil {
		return hit, false, err
	}
	colliders, err := currentColliders(w)
	if err != nil {
		return hit, false, err
	}
	unit := dir.Div(cmp.Or(dmath.Hypot(dir[0], 0, dir[2]), 1))
	ray := planar.Ray{Origin: dmath.Vec2{origin[0], origin[2]}, Dir: dmath.Vec2{unit[0], unit[2]}, Length: maxDist, Mask: mask}
	if !ray.IsUnit() {
		if err := w.Charge(int64(colliders.Len() / scannedPerStep)); err != nil {
			return hit, false, err
		}
	}
	nearest := colliders.Cast(&ray)
	if nearest.Shape == planar.None {
		return hit, false, nil
	}
	point := origin.Add(unit.Scale(nearest.Distance))
	point[1] = origin[1]
	return RayHit{colliders.IDs[nearest.Shape], nearest.Distance, point}, true, nil
}

// OverlapCircle returns, in creation order, the colliders that overlap a circle
// in the XZ plane and whose layer shares a bit with mask.
func OverlapCircle(w *kernel.World, center dmath.Vec3, radius float64, mask uint32) ([]kernel.ID, error) {
	if !finite(center[:]...) {
		return nil, fmt.Errorf("center is %v; expected finite numbers", center)
	}
	if !finite(radius) || radius <= 0 {
		return nil, fmt.Errorf("radius is %v; expected a finite number above 0", radius)
	}
	colliders, err := currentColliders(w)
	if err != nil {
		return nil, err
	}
	probe := planar.Probe{Radius: radius, Mask: mask, Skip: planar.None}
	probe.MoveTo(center[0], center[2])
	colliders.found = colliders.AppendAll(colliders.found[:0], &probe)
	ids := make([]kernel.ID, len(colliders.found))
	for i, place := range colliders.found {
		ids[i] = colliders.IDs[place]
	}
	return ids, nil
}

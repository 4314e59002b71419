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
	ID       kernel.ID              `json:"id"`
	Distance float64                `json:"distance"`
	Point    dmath.Vec3             `json:"point"` // at the height of the ray's origin
	Cell     kernel.Opt[dmath.Vec2] `json:"cell"`  // if ID stands for [Tiles]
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
	nearest, distance := colliders.Cast(&ray)
	if ok = !nearest.IsZero(); ok {
		hit.ID, hit.Distance = nearest, distance
	}
	if tiles, cells := tilesIn(w, mask); tiles != nil && ray.IsUnit() {
		sweep := planar.Sweep{Shape: planar.Shape{Centre: ray.Origin}, Dir: ray.Dir, Length: distance}
		if impact, cell, met := cells.Hit(&sweep); met && (!ok || impact.Distance < hit.Distance) {
			ok, hit.ID, hit.Distance, hit.Cell = true, tiles.Entity, impact.Distance, tiles.AddressOf(cell[0], cell[1])
		}
		if err := settle(&cells); err != nil {
			return hit, false, err
		}
	}
	if ok {
		hit.Point = origin.Add(unit.Scale(hit.Distance))
		hit.Point[1] = origin[1]
	}
	return hit, ok, nil
}

// OverlapCircle returns, in creation order, the colliders that overlap a circle
// in the XZ plane and whose layer shares a bit with mask. The tiles come last.
func OverlapCircle(w *kernel.World, center dmath.Vec3, radius float64, mask uint32) ([]kernel.ID, error) {
	if err := cmp.Or(checkCenter(center), checkRadius(radius)); err != nil {
		return nil, err
	}
	circle := planar.Shape{Centre: dmath.Vec2{center[0], center[2]}, Radius: radius}
	return overlap(w, &circle, &planar.Probe{Lo: circle.Centre, Hi: circle.Centre, Radius: radius, Mask: mask, Skip: planar.None})
}

// OverlapBox is [OverlapCircle] for a box along the axes, with half-extents in x and z.
func OverlapBox(w *kernel.World, center dmath.Vec3, halfExtents dmath.Vec2, mask uint32) ([]kernel.ID, error) {
	if err := checkCenter(center); err != nil {
		return nil, err
	}
	if !finite(halfExtents[:]...) || min(halfExtents[0], halfExtents[1]) <= 0 {
		return nil, fmt.Errorf("halfExtents is %v; expected finite numbers above 0", halfExtents)
	}
	box := planar.Shape{Centre: dmath.Vec2{center[0], center[2]}, Half: halfExtents, Mask: mask}
	still := box.Sweep(0, 0)
	probe := still.Probe(planar.None)
	return overlap(w, &box, &probe)
}

// overlap returns what a shape overlaps. The probe is exact for a circle, and finds a little more for a box.
func overlap(w *kernel.World, shape *planar.Shape, probe *planar.Probe) ([]kernel.ID, error) {
	colliders, err := currentColliders(w)
	if err != nil {
		return nil, err
	}
	found := colliders.Find(probe)
	ids := make([]kernel.ID, 0, len(found))
	for _, f := range found {
		if shape.Radius == 0 {
			if _, depth := shape.Depth(f.Shape); !shape.IsSunk(depth) {
				continue
			}
		}
		ids = append(ids, f.ID)
	}
	if tiles, cells := tilesIn(w, probe.Mask); tiles != nil {
		if cells.Overlaps(shape) {
			ids = append(ids, tiles.Entity)
		}
		err = settle(&cells)
	}
	return ids, err
}

// tilesIn returns the tiles that a query with a mask sees, or nil.
func tilesIn(w *kernel.World, mask uint32) (*Tiles, planar.Cells) {
	t := TilesOf(w, XZ)
	if t == nil || t.Layer&mask == 0 {
		return nil, planar.Cells{}
	}
	return t, planar.Cells{
		Origin: t.Origin, Size: t.CellSize, Count: [2]int{t.Columns, t.Rows}, Walls: t,
		Payer: cellPayer{w},
	}
}

type cellPayer struct{ world *kernel.World }

func (p cellPayer) Pay(reads int64) error { return p.world.Charge(reads / cellsPerStep) }

// settle pays for the last of a query's reads.
func settle(cells *planar.Cells) error {
	if cells.Err != nil {
		return cells.Err
	}
	return cells.Payer.Pay(cells.Reads)
}

func checkCenter(center dmath.Vec3) error {
	if !finite(center[:]...) {
		return fmt.Errorf("center is %v; expected finite numbers", center)
	}
	return nil
}

func checkRadius(radius float64) error {
	if !finite(radius) || radius <= 0 {
		return fmt.Errorf("radius is %v; expected a finite number above 0", radius)
	}
	return nil
}

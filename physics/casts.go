package physics

import (
	"cmp"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A CastHit is where a moving circle meets a collider.
type CastHit struct {
	ID       kernel.ID              `json:"id"`
	Distance float64                `json:"distance"` // that the circle's centre has moved
	Point    dmath.Vec3             `json:"point"`    // of contact, at the height of the origin
	Normal   dmath.Vec3             `json:"normal"`   // out of the collider
	Cell     kernel.Opt[dmath.Vec2] `json:"cell"`     // if ID stands for [Tiles]
}

// CastCircle is [Raycast] for a circle. It does not hit a collider that it starts in, or
// one that it only brushes.
func CastCircle(w *kernel.World, origin dmath.Vec3, radius float64, dir dmath.Vec3, maxDist float64, mask uint32) (hit CastHit, ok bool, err error) {
	if err := cmp.Or(checkRay(origin, dir, maxDist), checkRadius(radius)); err != nil {
		return hit, false, err
	}
	colliders, err := currentColliders(w)
	if err != nil {
		return hit, false, err
	}
	circle := planar.Shape{Centre: dmath.Vec2{origin[0], origin[2]}, Radius: radius, Mask: mask}
	sweep := circle.Sweep(dir[0], dir[2])
	if sweep.Length == 0 || !finite(sweep.Length) {
		return hit, false, fmt.Errorf("dir is %v; expected a direction in x and z", dir)
	}
	sweep.Length = maxDist
	probe := sweep.Probe(planar.None)
	found := colliders.Find(&probe)
	if err := w.Charge(int64(len(found) / collidersPerStep)); err != nil {
		return hit, false, err
	}
	var first planar.Impact
	for _, f := range found {
		impact, met := sweep.Hit(f.Shape)
		if !met || ok && !impact.Before(&first) {
			continue
		}
		if _, depth := circle.Depth(f.Shape); !circle.IsSunk(depth) {
			first, ok, hit.ID = impact, true, f.ID
		}
	}
	if tiles, cells := tilesIn(w, mask); tiles != nil {
		if impact, cell, met := cells.Hit(&sweep); met && (!ok || impact.Before(&first)) {
			first, ok, hit.ID, hit.Cell = impact, true, tiles.Entity, tiles.AddressOf(cell[0], cell[1])
		}
		if err := settle(&cells); err != nil {
			return hit, false, err
		}
	}
	if ok {
		point := circle.Centre.Add(sweep.Dir.Scale(first.Distance)).Sub(first.Normal.Scale(radius))
		hit.Distance, hit.Point, hit.Normal = first.Distance, dmath.Vec3{point[0], origin[1], point[1]}, dmath.Vec3{first.Normal[0], 0, first.Normal[1]}
	}
	return hit, ok, nil
}

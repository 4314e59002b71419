package kinematics

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

// Molen JS lacks these verbs, so only scenes with this engine have their names.
var verbs = []*kernel.Verb{
	kernel.DefineVerb("overlapBox(center, halfExtents, mask)",
		"Returns the ids of the colliders that overlap a box in the XZ plane, in creation order.",
		func(w *kernel.World, center dmath.Vec3, halfExtents dmath.Vec2, mask kernel.Opt[float64]) ([]kernel.ID, error) {
			return physics.OverlapBox(w, center, halfExtents, layers(mask))
		}),
	kernel.DefineVerb("castCircle(origin, radius, dir, maxDist, mask)",
		"Returns the first collider that a circle meets as it moves in the XZ plane, or null.",
		func(w *kernel.World, origin dmath.Vec3, radius float64, dir dmath.Vec3, maxDist float64, mask kernel.Opt[float64]) (*physics.CastHit, error) {
			hit, ok, err := physics.CastCircle(w, origin, radius, dir, maxDist, layers(mask))
			if !ok {
				return nil, err
			}
			return &hit, nil
		}),
}

func layers(mask kernel.Opt[float64]) uint32 {
	return dmath.Uint32(mask.Or(float64(physics.AllLayers)))
}

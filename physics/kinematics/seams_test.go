package kinematics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/rig"
	"github.com/molen-sim/molen/physics/kinematics"
)

// besideTiles has a circle of random size that nearly touches a row of boxes, which are
// in any order. It returns the circle's z when it does touch them.
func besideTiles(t *testing.T, r *rand.Rand, slide bool) (w *rig.World, z float64) {
	t.Helper()
	half, radius, row := 0.1+r.Float64(), 0.1+r.Float64(), 20*r.Float64()
	entities := ""
	for _, i := range r.Perm(80) {
		entities += fmt.Sprintf(`"t%d": {"transform": {"pos": [%v, 0, %v]},
			"collider": {"shape": "aabb", "halfExtents": [%v, %[4]v], "layer": 1, "mask": 0}},`, i, 2*half*float64(i-10), row, half)
	}
	z = row + half + radius
	return rig.New(t, fmt.Sprintf(`{%s "body": {"transform": {"pos": [0, 0, %v]}, "kinematicBody": {"vel": [0, 0, -1], "slide": %v},
		"collider": {"shape": "circle", "radius": %v, "layer": 1, "mask": 1}}}`, entities, z+0.01, slide, radius), physics.Plugin(), kinematics.Plugin(kinematics.NoGround)), z
}

func TestACircleOfAnySizeRunsAlongARowOfBoxes(t *testing.T) {
	for seed := range uint64(100) {
		slide := seed%2 == 0
		w, z := besideTiles(t, rand.New(rand.NewPCG(seed, 20)), slide)
		w.Run(1)
		id, vel := w.ID("body"), dmath.Vec3{1.3, 0, 0}
		if slide {
			vel[2] = -0.9
		}
		from := kernel.Transforms.View(w.World, id).Pos[0]
		for range 30 {
			physics.KinematicBodies.Edit(w.World, id).Vel = vel
			w.Run(1)
		}
		if at := kernel.Transforms.View(w.World, id).Pos; math.Abs(at[0]-from-1.3*30/4) > 1e-6 || math.Abs(at[2]-z) > 1e-6 {
			t.Errorf("seed %d: it is at %v; expected %v, 0, %v", seed, at, from+1.3*30/4, z)
		}
	}
}

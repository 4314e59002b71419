package rigid_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

func weighedBox(half dmath.Vec3, mass float64) string {
	return fmt.Sprintf(moving+`"collider3d": {"shape": {"type": "cuboid", "hx": %v, "hy": %v, "hz": %v}, "density": %v}`,
		half[0], half[1], half[2], mass/(8*half[0]*half[1]*half[2]))
}

// table stands a top on four welded legs of mass 1.
func (y yard) table(name string, z, mass float64) kernel.ID {
	top := y.put(name, dmath.Vec3{0, 0.9, z}, "%s", weighedBox(dmath.Vec3{2, 0.2, 0.7}, mass))
	for i, at := range []dmath.Vec3{{-1.5, 0.4, z - 1}, {1.5, 0.4, z - 1}, {-1.5, 0.4, z + 1}, {1.5, 0.4, z + 1}} {
		y.tie(fmt.Sprint(name, i), at, weighedBox(dmath.Vec3{0.1, 0.4, 0.1}, 1), "fixed", name, at, "")
	}
	return top
}

func TestLoadRestsOnLightJointedFeet(t *testing.T) {
	for _, rate := range []int{30, 60, 240} {
		for _, mass := range []float64{3, 10, 100, 350} {
			y := yardAt(t, rate, rigid.Options{})
			y.floor()
			half := dmath.Vec3{0.5, 0.5, 0.5}
			block := y.put("block", dmath.Vec3{0, 0.9, 0}, "%s", weighedBox(half, mass))
			y.tie("foot", dmath.Vec3{0, 0.2, 0}, weighedBox(dmath.Vec3{0.5, 0.2, 0.5}, 1), "fixed", "block", dmath.Vec3{0, 0.4, 0}, "")
			tops := []kernel.ID{block, y.table("heavy table", 5, mass), y.table("laden table", 10, 1)}
			y.put("crate", dmath.Vec3{0.3, 1.6, 10}, "%s", weighedBox(half, min(mass, 100)))
			y.run(4 * rate)
			for i, id := range tops {
				if way := y.pos(id).Sub(dmath.Vec3{0, 0.9, float64(5 * i)}).Norm(); way > 0.03 || !y.asleep(id) {
					t.Errorf("a mass of %v at %d Hz: the %s went %.3f, and has %+v", mass, rate, y.Name(id), way, y.motion(id))
				}
			}
		}
	}
}

package rigid_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

var thinShapes = []string{
	`{"type": "cuboid", "hx": 0.5, "hy": 0.01, "hz": 0.5}`,
	`{"type": "cuboid", "hx": 0.02, "hy": 1, "hz": 0.02}`,
	`{"type": "cuboid", "hx": 0.005, "hy": 0.5, "hz": 0.005}`,
	`{"type": "cuboid", "hx": 1, "hy": 0.01, "hz": 0.15}`,
}

// hurl is toss with a hard throw downward.
func (y yard) hurl(name, shape string) kernel.ID {
	id, r := y.toss(name, shape), y.Rand()
	m := y.motion(id)
	m.Linear = dmath.Vec3{r.Range(-2, 2), -r.Range(0, 20), r.Range(-2, 2)}
	y.ok(rigid.Motions.Set(y.World, id, m))
	return id
}

func TestThinBodiesLandWithoutGainingSpeedOrSlippingThrough(t *testing.T) {
	for _, rate := range []int{30, 60} {
		y := yardAt(t, rate, rigid.Options{})
		y.put("ground", dmath.Vec3{}, `"collider3d": {"shape": %s}`, bumpyMesh(80, 0.5, 0.15))
		for i := range 120 {
			id := y.hurl(fmt.Sprint("body", i), thinShapes[i%len(thinShapes)])
			least, gain := y.head(id), 0.0
			for range 2 * rate {
				y.run(1)
				least, gain = min(least, y.head(id)), max(gain, y.head(id)-least)
			}
			// Being pushed out of the ground lifts a body a little.
			if at := y.pos(id); gain > 0.5 || at[1] < -0.3 {
				t.Errorf("throw %d at %d Hz gained the energy for %.2f of height, and ends at %v", i, rate, gain, at)
			}
			y.Destroy(id)
		}
	}
}

// bumpyTerrain is a world whose ground is like a bumpyMesh of 40 cells of 0.5.
func bumpyTerrain(t *testing.T, rate int, bump float64) yard {
	t.Helper()
	heights := image.NewGray16(image.Rect(0, 0, 41, 41))
	for i := range 41 * 41 {
		x, z := float64(i%41)/2, float64(i/41)/2
		heights.SetGray16(i%41, i/41, color.Gray16{Y: uint16(math.Round(16000 * (2 + dmath.Sin(2.1*x) + dmath.Cos(float64(1.7*z)+x))))})
	}
	var file bytes.Buffer
	y := yard{t: t}
	y.ok(png.Encode(&file, heights))
	terrain, err := physics.NewTerrain(physics.TerrainLayout{
		Origin: [2]float64{-10, -10}, ChunkSize: 20, GridSize: [2]float64{1, 1}, MinHeight: -2 * bump, MaxHeight: 2 * bump,
	}, file.Bytes())
	y.ok(err)
	y.World, err = kernel.New(kernel.Config{TickRate: rate}, gameplay.Plugin(), physics.Plugin(), terrain.Plugin(), rigid.Plugin(rigid.Options{}))
	y.ok(err)
	y.put("ground", dmath.Vec3{}, `"collider3d": {"shape": {"type": "heightfield", "ref": "scene"}}`)
	return y
}

func TestFlatBodiesSleepOnBumps(t *testing.T) {
	sizes := []dmath.Vec3{{1, 0.1, 1}, {2, 0.15, 1.5}, {0.5, 0.02, 0.5}, {0.5, 0.5, 0.5}}
	for _, c := range []struct {
		rate int
		bump float64
	}{{30, 0.01}, {60, 0.04}, {60, 0.15}} {
		onMesh := yardAt(t, c.rate, rigid.Options{})
		onMesh.put("ground", dmath.Vec3{}, `"collider3d": {"shape": %s}`, bumpyMesh(40, 0.5, c.bump))
		for ground, y := range []yard{onMesh, bumpyTerrain(t, c.rate, c.bump)} {
			for i := range 60 {
				r, half := y.Rand(), sizes[i%len(sizes)]
				id := y.put(fmt.Sprint("body", i), dmath.Vec3{r.Range(-5, 5), 0.9, r.Range(-5, 5)}, moving+boxShape, half[0], half[1], half[2])
				y.setTurn(id, dmath.Quat{0, r.Range(-1, 1), 0, 1}.Unit())
				y.run(1)
				// Most sleep within two seconds. A slab that balances on two bumps is a see-saw, and rocks for longer.
				for tick := 0; tick < 30*c.rate && !y.asleep(id); tick++ {
					y.run(1)
				}
				if !y.asleep(id) {
					t.Errorf("%+v, ground %d: drop %d is awake at %v, with %+v", c, ground, i, y.pos(id), y.motion(id))
				}
				y.Destroy(id)
			}
		}
	}
}

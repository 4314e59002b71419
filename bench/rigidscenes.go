package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// A solid is a body of a scene that every engine is given.
type solid struct {
	body  string // fixed or dynamic
	at    dmath.Vec3
	shape string
	sizes []float64
}

var rigidFloor = solid{"fixed", dmath.Vec3{0, -0.5, 0}, "cuboid", []float64{200, 0.5, 200}}

func cubeInLayer(x float64, layer int, z float64) solid {
	k := float64(layer)
	return solid{"dynamic", dmath.Vec3{x, k + 0.5 + 0.01*(k+1), z}, "cuboid", []float64{0.5, 0.5, 0.5}}
}

// cubeStacks returns stacks 2 apart, from a corner at (x, x).
func cubeStacks(x float64, columns, rows, layers int) (scene []solid) {
	for i := range columns * rows {
		for k := range layers {
			scene = append(scene, cubeInLayer(x+float64(i%columns*2), k, x+float64(i/columns*2)))
		}
	}
	return scene
}

func stacksScene() []solid { return append([]solid{rigidFloor}, cubeStacks(-13, 14, 14, 10)...) }

func pyramidScene() []solid {
	scene := []solid{rigidFloor}
	for k := range 15 {
		side := 15 - k
		along := func(n int) float64 { return 1.05 * float64(2*n-side+1) / 2 }
		for i := range side * side {
			scene = append(scene, cubeInLayer(along(i%side), k, along(i/side)))
		}
	}
	return scene
}

// heapScene drops 8 layers of 25 × 25 mixed shapes into a bin.
func heapScene() []solid {
	scene := []solid{rigidFloor}
	for _, side := range []float64{-14.5, 14.5} {
		scene = append(scene,
			solid{"fixed", dmath.Vec3{side, 5, 0}, "cuboid", []float64{0.5, 5, 15}},
			solid{"fixed", dmath.Vec3{0, 5, side}, "cuboid", []float64{15, 5, 0.5}})
	}
	kinds := []solid{
		{shape: "ball", sizes: []float64{0.5}},
		{shape: "cuboid", sizes: []float64{0.45, 0.35, 0.4}},
		{shape: "capsule", sizes: []float64{0.2, 0.3}},
		{shape: "convexHull", sizes: []float64{0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5, 0.3, 0.3, 0.3, -0.3, -0.3, -0.3}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	along := func(n int) float64 { return 1.1*float64(n-12) + 0.08*(random.Float64()-0.5) }
	for i := range 5000 {
		s := kinds[random.IntN(len(kinds))]
		s.body, s.at = "dynamic", dmath.Vec3{along(i % 25), 0.6 + 1.1*float64(i/625), along(i / 25 % 25)}
		scene = append(scene, s)
	}
	return scene
}

func (s solid) components() value.Value {
	var sizes string
	switch n := s.sizes; s.shape {
	case "ball":
		sizes = fmt.Sprintf(`"radius": %v`, n[0])
	case "cuboid":
		sizes = fmt.Sprintf(`"hx": %v, "hy": %v, "hz": %v`, n[0], n[1], n[2])
	case "capsule":
		sizes = fmt.Sprintf(`"halfHeight": %v, "radius": %v`, n[0], n[1])
	default:
		sizes = fmt.Sprintf(`"points": [%s]`, spaced(n, ","))
	}
	return value.MustParse(fmt.Sprintf(`{"transform": {"pos": [%s]}, "rigidbody": {"body": %q}, "collider3d": {"shape": {"type": %q, %s}}}`,
		spaced(s.at[:], ","), s.body, s.shape, sizes))
}

// A rigidWorld is a scene in molen, at 120 Hz.
type rigidWorld struct {
	*kernel.World
	moving []kernel.ID
}

func newRigidWorld(scene []solid, threads int, opts rigid.Options) rigidWorld {
	w := rigidWorld{World: must.Get(kernel.New(kernel.Config{TickRate: 120, Threads: threads}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(opts)))}
	for _, s := range scene {
		if id := must.Get(w.SpawnJSON(kernel.ID{}, s.components())); s.body == "dynamic" {
			w.moving = append(w.moving, id)
		}
	}
	return w
}

func (w rigidWorld) run(steps int) {
	for range steps {
		must.Do(w.Step())
	}
}

func (w rigidWorld) height() (mean float64) {
	for _, id := range w.moving {
		mean += kernel.Transforms.View(w.World, id).Pos[1] / float64(len(w.moving))
	}
	return mean
}

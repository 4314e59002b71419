package physics_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

func ExampleOverlapCircle() {
	w, err := kernel.New(kernel.Config{}, physics.Plugin())
	for i := 0; i < 3 && err == nil; i++ {
		_, err = w.Spawn(
			kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{float64(2 * i), 0, 0}}),
			physics.Colliders.With(physics.Collider{Shape: physics.Circle, Layer: 1}))
	}
	if err != nil {
		log.Fatal(err)
	}
	caught, err := physics.OverlapCircle(w, dmath.Vec3{}, 2, physics.AllLayers)
	if err != nil {
		log.Fatal(err)
	}
	for _, id := range caught {
		fmt.Println(w.Name(id), "is in the blast")
	}
	// Output:
	// e0 is in the blast
	// e1 is in the blast
}

// An island from noise. Its Plugin makes it the ground of a world.
func ExampleNewTerrain() {
	png, err := physics.GenerateHeightmap(physics.HeightmapOptions{Side: 65, Seed: 7})
	if err != nil {
		log.Fatal(err)
	}
	island, err := physics.NewTerrain(physics.TerrainLayout{ChunkSize: 64, GridSize: [2]float64{1, 1}, MaxHeight: 20}, png)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("shore %.1f, middle %.1f\n", island.HeightAt(0, 0), island.HeightAt(32, 32))
	// Output: shore 0.0, middle 16.6
}

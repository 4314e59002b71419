package platformer_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/platformer"
)

// A hero runs to the right while it falls onto the floor.
func Example() {
	w, err := kernel.New(kernel.Config{}, physics.Plugin(), platformer.Plugin())
	if err != nil {
		log.Fatal(err)
	}
	floor := physics.PlatformSolid{HalfExtents: dmath.Vec2{20, 0.5}}
	if _, err := w.Spawn(kernel.Transforms.With(kernel.Transform{}), physics.PlatformSolids.With(floor)); err != nil {
		log.Fatal(err)
	}
	hero, err := w.Spawn(
		kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{0, 3, 0}}),
		physics.PlatformBodies.With(physics.PlatformBody{HalfExtents: dmath.Vec2{0.5, 0.5}}),
		physics.PlatformIntents.With(physics.PlatformIntent{Move: 1}))
	for err == nil && w.Tick() < 30 {
		err = w.Step()
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f %v\n", kernel.Transforms.View(w, hero).Pos, physics.PlatformBodies.View(w, hero).Grounded.Or(false))
	// Output: [6.6 1.0 0.0] true
}

package kinematics_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/kinematics"
)

// A ball looks ahead, and then rolls into a crate.
func Example() {
	w, err := kernel.New(kernel.Config{}, physics.Plugin(), kinematics.Plugin(kinematics.Flat))
	check(err)
	_, err = w.SpawnAs(w.ID("crate"),
		kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{3, 0, 0}}),
		physics.Colliders.With(physics.Collider{Shape: physics.AABB, Layer: 1}))
	check(err)
	_, err = w.SpawnAs(w.ID("ball"),
		kernel.Transforms.With(kernel.Transform{}),
		physics.Colliders.With(physics.Collider{Shape: physics.Circle, Mask: 1}),
		physics.KinematicBodies.With(physics.KinematicBody{Vel: dmath.Vec3{7, 0, 0}}))
	check(err)

	hit, _, err := physics.Raycast(w, dmath.Vec3{}, dmath.Vec3{1, 0, 0}, 10, physics.AllLayers)
	check(err)
	fmt.Println(w.Name(hit.ID), "is", hit.Distance, "ahead")

	physics.Collisions.On(w, func(c *physics.Collision) error {
		fmt.Println("tick", w.Tick(), w.Name(c.A), "hits", w.Name(c.B))
		return nil
	})
	for range 30 {
		check(w.Step())
	}
	// Output:
	// crate is 2.5 ahead
	// tick 8 ball hits crate
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

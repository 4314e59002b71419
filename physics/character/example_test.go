package character_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/character"
)

// A character walks over flat ground for one second.
func Example() {
	w, err := kernel.New(kernel.Config{TickRate: 32}, physics.Plugin(), character.Plugin())
	if err != nil {
		log.Fatal(err)
	}
	walker, err := w.Spawn(
		kernel.Transforms.With(kernel.Transform{}),
		physics.Characters.With(physics.Character{Speed: 4, JumpSpeed: 6, Gravity: 20}),
		physics.MoveIntents.With(physics.MoveIntent{Dir: dmath.Vec2{0, 1}}))
	for err == nil && w.Tick() < 32 {
		err = w.Step()
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernel.Transforms.View(w, walker).Pos)
	// Output: [0 0 4]
}

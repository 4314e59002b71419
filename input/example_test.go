package input_test

import (
	"fmt"
	"os"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/scene"
)

func Example() {
	game, err := scene.Load(os.DirFS("../samples/platformer"), "scene.json", scene.Options{})
	if err != nil {
		panic(err)
	}
	controls, err := input.New(game.Input(), "player")
	if err != nil {
		panic(err)
	}
	controls.Key("ArrowRight", true)
	controls.Key("Space", true)
	controls.Key("Space", false)
	for _, c := range controls.Commands(1) { // Once a frame, and each goes to Submit.
		fmt.Println(c.Source, c.Seq, c.Type, c.Payload)
	}
	// Output:
	// player 0 jump {"held":true}
	// player 1 jump {"held":false}
	// player 2 move {"value":1}
}

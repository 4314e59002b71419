package keyframe_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A save is a file's bytes, which load into any world of the same game.
func Example() {
	played := must(kernel.New(kernel.Config{}))
	must(played.Spawn(kernel.Transforms.With(kernel.Transform{Pos: [3]float64{1, 2, 3}})))
	file := must(keyframe.Take(played)).Bytes()

	save := must(keyframe.Parse(file))
	resumed := must(kernel.New(save.Config()))
	if err := save.Load(resumed); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.Get(resumed.ID("e0"), "transform").Get("pos"), resumed.Hash() == played.Hash())
	// Output: [1,2,3] true
}

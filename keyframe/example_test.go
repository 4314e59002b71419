package keyframe_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A save is a file's bytes, which load into any world of the same game.
func Example() {
	played := must.Get(kernel.New(kernel.Config{}))
	must.Get(played.Spawn(kernel.Transforms.With(kernel.Transform{Pos: [3]float64{1, 2, 3}})))
	file := must.Get(keyframe.Take(played)).Bytes()

	save := must.Get(keyframe.Parse(file))
	resumed := must.Get(kernel.New(save.Config()))
	if err := save.Load(resumed); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.Get(resumed.ID("e0"), "transform").Get("pos"), resumed.Hash() == played.Hash())
	// Output: [1,2,3] true
}

package scene_test

import (
	"fmt"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func Example() {
	game := fstest.MapFS{
		"scene.json": {Data: []byte(`{
			"format": "molen/scene@3",
			"name": "pond",
			"entities": [{"id": "frog", "components": {"health": {"hp": 10}}}],
			"scripts": [{"id": "hunger", "path": "hunger.js"}]
		}`)},
		"hunger.js": {Data: []byte(`
			molen.on('tick', () => molen.patch('frog', 'health', {hp: molen.get('frog', 'health').hp - 1}))`)},
	}
	pond, err := scene.Load(game, "scene.json", scene.Options{})
	if err != nil {
		panic(err)
	}
	w, err := pond.Build(kernel.Match{Seed: value.String("otter")})
	for err == nil && w.Tick() < 3 {
		err = w.Step()
	}
	if err != nil {
		panic(err)
	}
	fmt.Println(w.Get(w.ID("frog"), "health"), pond.Files())
	// Output: {"hp":7} [scene.json hunger.js]
}

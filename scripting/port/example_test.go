package port_test

import (
	"fmt"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scene/prefab"
	"github.com/molen-sim/molen/scripting/port"
	"github.com/molen-sim/molen/value"
)

func Example() {
	files := fstest.MapFS{
		"scene.json": {Data: []byte(`{
			"format": "molen/scene@3", "name": "pond",
			"prefabs": {"frog": {"components": {"health": {"hp": 1}}}},
			"scripts": [{"id": "spawner", "path": "spawner.js", "config": {"most": 9}}]
		}`)},
		"spawner.js": {Data: []byte(`
			molen.on('tick', (_, {rng}) => molen.spawn('frog', {health: {hp: 1 + rng.int(config.most)}}))`)},
		"go.json": {Data: []byte(`{"uses": ["spawner"]}`)},
	}
	spawner := kernel.Plugin{Name: "spawner", Setup: func(w *kernel.World) error {
		return port.Replace(w, "spawner", func(s *port.Script) error {
			most := int(s.Config.Get("most").Float())
			s.OnTick(func(t *kernel.Tick) error {
				health := value.Object(value.M("hp", value.Int(1+t.Rand.Int(most))))
				_, err := prefab.Spawn(w, "frog", value.Object(value.M("health", health)), kernel.ID{})
				return err
			})
			return nil
		})
	}}
	hash := func(overlays ...string) string {
		pond, err := scene.Load(files, "scene.json", scene.Options{Plugins: []kernel.Plugin{spawner}, Overlays: overlays})
		if err != nil {
			panic(err)
		}
		w, err := pond.Build(kernel.Match{})
		for err == nil && w.Tick() < 10 {
			err = w.Step()
		}
		if err != nil {
			panic(err)
		}
		return w.Hash()
	}
	fmt.Println(hash() == hash("go.json"))
	// Output: true
}

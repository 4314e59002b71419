package host_test

import (
	"fmt"
	"os"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func ExampleView_Pick() {
	game := must.Get(scene.Load(os.DirFS("testdata/herd"), "scene.json", scene.Options{}))
	h := must.Get(host.New(must.Get(game.Build(kernel.Match{})), host.Options{}))
	controls := must.Get(input.New(game.Input(), "player"))

	// The window calls this as a button comes up.
	onRelease := func(button string, pressed, released dmath.Vec2) error {
		return h.Do(func(w *kernel.World) error {
			pick, err := host.SceneView(w, game.Camera(), 800, 600).Pick(w, pressed, released)
			if err != nil {
				return err
			}
			return controls.Point(w, button, pick)
		})
	}
	must.Do(onRelease("left", dmath.Vec2{250, 250}, dmath.Vec2{450, 400}))
	must.Do(onRelease("right", dmath.Vec2{400, 360}, dmath.Vec2{400, 360}))
	for _, c := range controls.Commands(h.Tick() + 1) {
		fmt.Println(c.Type, c.Payload)
		must.Do(h.Submit(c))
	}
	// Output:
	// select {"ids":["white","brown"]}
	// send {"to":[0,1.99],"target":"rock"}
}

package manual_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/replay/replaytest"
	"github.com/molen-sim/molen/scene"
)

// This file has the code that pages quote and no package's example holds.

type Balloon struct {
	Lift float64 `json:"lift" molen:"min=0"` // metres a second
}

var balloons = kernel.Define[Balloon]("balloon")

var Game = kernel.Plugin{Name: "fair", Components: []kernel.Component{balloons}, Setup: setup}

func setup(w *kernel.World) error {
	aloft := kernel.Query2(w, balloons.Read(), kernel.Transforms.Write())
	return w.AddSystem("rise", func(t *kernel.Tick) error {
		for row := range aloft.All() { // oldest first
			row.B.Pos[1] += float64(row.A.Lift * t.Dt) // float64() keeps every CPU from fusing * and +
		}
		return nil
	})
}

func main() { cli.Main(Game) } // your own molen, with every command

func Example_readme() {
	w := must.Get(kernel.New(kernel.Config{TickRate: 30}, Game))
	red := must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{}), balloons.With(Balloon{Lift: 0.5})))
	for w.Tick() < 60 {
		must.Get(w, w.Step())
	}
	pose, _ := kernel.Transforms.Get(w, red)
	fmt.Printf("%.3f\n", pose.Pos[1])
	// Output: 1.000
}

// These are only compiled: they need a game's own files.
var _ = []any{main, func(t *testing.T, loaded *scene.Scene, world *kernel.World) {
	replaytest.Run(t, "testdata", replaytest.Plugins(kernel.Config{}, Game))
	replaytest.Run(t, "fixtures", replaytest.Scenes(scene.Load, scene.Options{}))

	r, err := render.New(loaded.Camera(), 320, 200)
	if err != nil {
		t.Fatal(err)
	}
	if err := render.Golden("testdata/start.png", r.Draw(world), 0); err != nil {
		t.Error(err)
	}
}}

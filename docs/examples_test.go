package docs_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/replay/replaytest"
	"github.com/molen-sim/molen/scene"
)

// This file has the code that pages quote and no package's example holds.

type Spin struct {
	Rate float64 `json:"rate"`
}

var spin = kernel.Define[Spin]("spin")

var Game = kernel.Plugin{
	Name:       "spinner",
	Components: []kernel.Component{spin},
	Setup: func(w *kernel.World) error {
		spinning := kernel.Query2(w, kernel.Transforms.Write(), spin.Read())
		return w.AddSystem("spin", func(t *kernel.Tick) error {
			for row := range spinning.All() { // in creation order
				turn := dmath.Yaw(float64(row.B.Rate * t.Dt))
				row.A.Rot = kernel.Some(row.A.Rotation().Mul(turn))
			}
			return nil
		})
	},
}

func main() { cli.Main(Game) } // your own molen: sim run, replay

func Example_readme() {
	w := must(kernel.New(kernel.Config{TickRate: 30}, Game))
	top := must(w.Spawn(kernel.Transforms.With(kernel.Transform{}), spin.With(Spin{Rate: 0.5})))
	for w.Tick() < 60 {
		must(w, w.Step())
	}
	pose, _ := kernel.Transforms.Get(w, top)
	fmt.Printf("%.3f\n", pose.Rotation().Yaw())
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

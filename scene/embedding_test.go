package scene_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

type Tank struct {
	Fuel float64 `json:"fuel"`
}

type Refuel struct {
	Litres float64 `json:"litres" molen:"positive"`
}

var (
	tanks  = kernel.Define[Tank]("tank")
	refuel = kernel.DefineCommand[Refuel]("refuel")
	isLow  = kernel.DefineVerb("fuel.isLow(id)", "Whether a tank holds under 5 litres.",
		func(w *kernel.World, id kernel.ID) (bool, error) {
			tank, _ := tanks.Get(w, id)
			return tank.Fuel < 5, nil
		})
)

var Fuel = kernel.Plugin{
	Name:       "fuel",
	Components: []kernel.Component{tanks},
	Commands:   []kernel.CommandType{refuel},
	Verbs:      []*kernel.Verb{isLow},
	Setup: func(w *kernel.World) error {
		if _, err := refuel.On(w, func(_ *kernel.Tick, c kernel.Command, r *Refuel) error {
			return tanks.Patch(w, w.ID(c.Source), func(t *Tank) { t.Fuel += r.Litres })
		}); err != nil {
			return err
		}
		burning := kernel.Query1(w, tanks.Write())
		return w.AddSystem("burn", func(*kernel.Tick) error {
			for row := range burning.All() {
				row.A.Fuel = max(row.A.Fuel-1, 0)
			}
			return nil
		})
	},
}

const rally = `{
  "format": "molen/scene@3", "name": "rally", "uses": ["fuel"],
  "entities": [{"id": "car", "components": {"tank": {"fuel": 4}}}],
  "input": {"bindings": {"KeyF": "fill"}, "emit": [{"kind": "press", "action": "fill", "command": "refuel", "payload": {"litres": 20}}]},
  "scripts": [{"id": "gauge", "path": "gauge.js", "checkpoint": "state"}]
}`

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// A game with a plugin in Go and a script, hosted, played by key and reloaded.
func Example_embedding() {
	files := fstest.MapFS{
		"rally.json": {Data: []byte(rally)},
		"gauge.js":   {Data: []byte(`molen.on('tick', () => molen.set('car', 'lamp', {on: molen.fuel.isLow('car')}))`)},
	}
	options := scene.Options{Plugins: []kernel.Plugin{Fuel}, Console: os.Stderr}
	game, err := scene.Load(files, "rally.json", options)
	check(err)
	w, err := game.Build(kernel.Match{Seed: value.String("match-1")})
	check(err)

	var recording bytes.Buffer
	h, err := host.New(w, host.Options{Record: &recording})
	check(err)
	defer h.Close()
	play := func() {
		check(h.StepOnce())
		fmt.Println(h.Frame().Current.Entities[0].Components)
	}

	keys, err := input.New(game.Input(), "car")
	check(err)
	keys.Key("KeyF", true)
	for _, c := range keys.Commands(h.Tick() + 1) {
		check(h.Submit(c))
	}
	play()
	play()

	files["gauge.js"].Data = []byte(`molen.on('tick', () => molen.set('car', 'lamp', {on: 'always'}))`)
	edited, err := scene.Load(files, "rally.json", options)
	if err == nil {
		err = h.Do(edited.Reload)
	}
	if err != nil {
		log.Print(err) // the old script runs on
	}
	play()
	// Output:
	// {"lamp":{"on":true},"tank":{"fuel":3}}
	// {"lamp":{"on":false},"tank":{"fuel":22}}
	// {"lamp":{"on":"always"},"tank":{"fuel":21}}
}

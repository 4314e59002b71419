package cli_test

import "github.com/molen-sim/molen/kernel"

type poke struct {
	Force uint8 `json:"force" molen:"max=9"`
}

var pokes = kernel.DefineCommand[poke]("poke")

// brittle is a Go game whose handler is wrong by one.
var brittle = kernel.Plugin{Name: "brittle", Commands: []kernel.CommandType{pokes}, Setup: func(w *kernel.World) error {
	_, err := pokes.On(w, func(t *kernel.Tick, _ kernel.Command, p *poke) error {
		t.Rand.Int([]int{1, 2, 3, 4, 5, 6, 7, 8, 9}[p.Force])
		return nil
	})
	return err
}}

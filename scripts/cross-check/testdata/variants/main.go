// Command variants is molen with one small game in three forms, of which two
// break the rules on purpose. The cross-check must notice both.
package main

import (
	"math"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

func sound(x, gain float64) float64     { return float64(x*gain) + dmath.Exp(x) }
func noBarrier(x, gain float64) float64 { return x*gain + dmath.Exp(x) }
func mathExp(x, gain float64) float64   { return float64(x*gain) + math.Exp(x) }

type Level struct {
	X float64 `json:"x"`
}

var level = kernel.Define[Level]("level")

func game(name string, next func(x, gain float64) float64) kernel.Plugin {
	return kernel.Plugin{Name: name, Components: []kernel.Component{level}, Setup: func(w *kernel.World) error {
		levels := kernel.Query1(w, level.Write())
		return w.AddSystem(name, func(*kernel.Tick) error {
			for row := range levels.All() {
				row.A.X = math.Mod(next(row.A.X, 0.97), 2) // chaotic, so it tries many arguments
			}
			return nil
		})
	}}
}

func main() {
	cli.Main(game("sound", sound), game("no-barrier", noBarrier), game("math-exp", mathExp))
}

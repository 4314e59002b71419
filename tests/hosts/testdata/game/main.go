// Command game is the C library of a game in Go, whose fourth tick panics.
package main

import (
	libmolen "github.com/molen-sim/molen/bindings/c"
	"github.com/molen-sim/molen/kernel"
)

var Game = kernel.Plugin{Name: "fuse", Setup: func(w *kernel.World) error {
	return w.AddSystem("burn", func(*kernel.Tick) error {
		if w.Tick() == 3 {
			panic("the fuse has burnt down")
		}
		return nil
	})
}}

func init() { libmolen.Register(Game) }

func main() {} // a library's is never called

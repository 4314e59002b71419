package cli_test

import (
	"context"
	"fmt"
	"os"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

// A game's main package hands its plugins to Main, and gets every command of molen.
func ExampleMain() {
	game := kernel.Plugin{Name: "raft", Setup: func(w *kernel.World) error {
		_, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
		return err
	}}
	cli.Main(game)
}

// Run is for a test, or a program that has commands of its own.
func ExampleProgram_Run() {
	game := kernel.Plugin{Name: "raft", Setup: func(w *kernel.World) error {
		_, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
		return err
	}}
	program := cli.Program{Plugins: []kernel.Plugin{game}, Config: kernel.Config{TickRate: 60}}
	code := program.Run(context.Background(), []string{"sim", "run", "--ticks", "120"}, os.Stdout, os.Stderr)
	fmt.Println("exit", code)
	// Output:
	// tick: 120
	// events: 0
	// exit 0
}

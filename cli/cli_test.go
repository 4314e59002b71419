package cli_test

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

// drifter is a game written only in Go.
var drifter = kernel.Plugin{Name: "drifter", Setup: func(w *kernel.World) error {
	raft, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
	if err != nil {
		return err
	}
	return w.AddSystem("drift", func(t *kernel.Tick) error {
		kernel.Transforms.Edit(w, raft).Pos[0] += t.Rand.Next()
		return nil
	})
}}

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // thousands of short-lived worlds on a small heap
	testscript.Main(m, map[string]func(){
		"molen":   func() { cli.Main() },
		"brittle": func() { cli.Main(brittle) },
		"hoarder": func() { cli.Main(hoard) },
		"drifter": func() { cli.Main(drifter) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits":      exits,
		"matchfiles": matchFiles,
		"only":       only,
	}})
}

// exits runs a command that must end with the given code, and no Go stack trace.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("exit %s, want %s and no stack trace", got, args[0])
	}
}

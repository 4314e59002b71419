package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// A game is a bare world with scripts, and what they logged and were warned of.
type game struct {
	*kernel.World
	console  strings.Builder
	warnings []string
}

const testSteps = 100_000

func crates(known string) func(string) (value.Value, error) {
	return func(name string) (value.Value, error) {
		if name != known {
			return value.Value{}, fmt.Errorf("unknown %q", name)
		}
		return value.MustParse(`{"cargo": {"weight": 1, "size": {"w": 2, "h": 3}}}`), nil
	}
}

func build(scripts []Script, plugins ...kernel.Plugin) (*game, error) {
	program, err := compileChecked(scripts, Options{TypeScript: typescript.Transpile, Prefab: crates("crate"), Type: crates("depot.crate"),
		Limits: Limits{Steps: testSteps, CallDepth: 1000, Nesting: 256}})
	if err != nil {
		return nil, err
	}
	g := &game{}
	config := kernel.Config{Warn: func(message string) { g.warnings = append(g.warnings, message) }}
	g.World, err = kernel.New(config, append(plugins, program.Plugin(&g.console))...)
	return g, err
}

// lettered names the sources a, b, and so on.
func lettered(sources ...string) (scripts []Script) {
	for i, source := range sources {
		id := string(rune('a' + i))
		scripts = append(scripts, Script{ID: id, File: id + ".js", Source: source, Checkpoint: true})
	}
	return scripts
}

// withoutCheckpoint lets the scripts' variables outlast a restore.
func withoutCheckpoint(scripts []Script) []Script {
	for i := range scripts {
		scripts[i].Checkpoint = false
	}
	return scripts
}

func start(t *testing.T, scripts []Script, plugins ...kernel.Plugin) *game {
	t.Helper()
	g, err := build(scripts, plugins...)
	succeed(t, err)
	return g
}

func (g *game) run(t *testing.T, ticks int) *game {
	t.Helper()
	for range ticks {
		succeed(t, g.Step())
	}
	return g
}

// Restore leaves the console on, since tests watch the scripts through it.
func (g *game) Restore(s *kernel.Snapshot) error {
	defer g.forgetHistory()
	return g.World.Restore(s)
}

func (g *game) forgetHistory() {
	if e, ok := kernel.Lookup[*host](g.World); ok {
		e.history = history{}
	}
}

// logged returns the lines logged since it was last called, without their prefix.
func (g *game) logged() string {
	var lines []string
	for line := range strings.Lines(g.console.String()) {
		_, text, _ := strings.Cut(strings.TrimSpace(line), `"] `)
		lines = append(lines, text)
	}
	g.console.Reset()
	return strings.Join(lines, "; ")
}

// reload passes the world's state through JSON text, into another world.
func (g *game) reload(t *testing.T, into *game) *game {
	t.Helper()
	state, err := g.Save()
	succeed(t, err)
	state.Providers = value.MustParse(state.Providers.String())
	for i, e := range state.Entities {
		state.Entities[i].Components = value.MustParse(e.Components.String())
	}
	succeed(t, into.Load(state))
	return into
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

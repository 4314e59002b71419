package gameplay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A game is a world with the plugin, addressed by names and JSON text.
type game struct {
	*kernel.World
	t   testing.TB
	log []string
}

// newGame spawns an object of entities by name. It has no listener of its own.
func newGame(t testing.TB, entities string) *game {
	w, err := kernel.New(kernel.Config{}, Plugin())
	g := &game{World: w, t: t}
	must.Do(err)
	for name, components := range value.MustParse(entities).Members() {
		_, err := w.SpawnJSON(w.ID(name), components)
		must.Do(err)
	}
	return g
}

// loggedGame is newGame with a log of events, in which nested ones come first.
func loggedGame(t testing.TB, entities string) *game {
	g := newGame(t, entities)
	g.On("*", func(e *kernel.Event) error {
		payload, err := e.JSON()
		g.log = append(g.log, fmt.Sprintf("%d %s %v", g.Tick(), e.Type, payload))
		return err
	})
	return g
}

func (g *game) steps(n int) {
	g.t.Helper()
	for range n {
		must.Do(g.Step())
	}
}

func (g *game) when(event string, do func()) {
	g.On(event, func(*kernel.Event) error { do(); return nil })
}

func (g *game) call(verb, arguments string) (value.Value, error) {
	var list []value.Value
	for _, argument := range value.MustParse("[" + arguments + "]").Elements() {
		list = append(list, argument)
	}
	for _, v := range g.Verbs() {
		if v.Name() == verb {
			return v.Call(g.World, list)
		}
	}
	return value.Value{}, fmt.Errorf("no verb %q", verb)
}

func (g *game) do(verb, arguments string) value.Value {
	g.t.Helper()
	result, err := g.call(verb, arguments)
	must.Do(err)
	return result
}

func (g *game) want(entity, component, want string) {
	g.t.Helper()
	if got := g.Get(g.ID(entity), component).String(); got != want {
		g.t.Errorf("%s.%s is %s, want %s", entity, component, got, want)
	}
}

func (g *game) wantLog(want ...string) {
	g.t.Helper()
	if got, want := strings.Join(g.log, "\n"), strings.Join(want, "\n"); got != want {
		g.t.Errorf("the events are\n%s\nwant\n%s", got, want)
	}
	g.log = nil
}

func (g *game) wantError(err error, part string) {
	g.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		g.t.Errorf("got error %v, want one with %q", err, part)
	}
}

// Package rig builds and inspects worlds for the tests of the physics packages.
package rig

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A World fails its test at the first error.
type World struct {
	*kernel.World
	t      testing.TB
	Events []string // each as its type, a space and its payload, once Record is called
}

// New makes a world of 4 ticks a second, so that dt is exact, from a JSON object
// of entities by id.
func New(t testing.TB, entities string, plugins ...kernel.Plugin) *World {
	t.Helper()
	world, err := kernel.New(kernel.Config{TickRate: 4}, plugins...)
	w := &World{World: world, t: t}
	w.Must(err)
	for name, components := range value.MustParse(entities).Members() {
		_, err := w.SpawnJSON(w.ID(name), components)
		w.Must(err)
	}
	return w
}

// Must fails the test if there is an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Record starts filling Events.
func (w *World) Record() *World {
	w.On("*", func(e *kernel.Event) error {
		payload, err := e.JSON()
		w.Events = append(w.Events, e.Type+" "+payload.String())
		return err
	})
	return w
}

// Run steps the world.
func (w *World) Run(ticks int) {
	w.t.Helper()
	for range ticks {
		w.Must(w.Step())
	}
}

// Want compares the value at "id.component.key" with JSON text.
func (w *World) Want(path, want string) {
	w.t.Helper()
	keys := strings.Split(path, ".")
	got := w.Components(w.Find(keys[0]))
	for _, key := range keys[1:] {
		got = got.Get(key)
	}
	if got.String() != want {
		w.t.Errorf("%s is %v, want %s", path, got, want)
	}
}

// WantEvents compares, and then forgets, the recorded events.
func (w *World) WantEvents(want ...string) {
	w.t.Helper()
	if got, want := strings.Join(w.Events, "\n"), strings.Join(want, "\n"); got != want {
		w.t.Errorf("the events are\n%s\nwant\n%s", got, want)
	}
	w.Events = nil
}

// WantNoAllocation checks a step, once the world is warm.
func (w *World) WantNoAllocation() {
	w.t.Helper()
	w.Run(5)
	if n := testing.AllocsPerRun(5, func() { w.Run(1) }); n != 0 {
		w.t.Errorf("a step allocates %v times", n)
	}
}

// WantError checks that an error says something.
func WantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one that says %q", err, text)
	}
}

// WantFingerprint checks that a plugin's probe gives the digest it declares.
func WantFingerprint(t testing.TB, p kernel.Plugin) {
	t.Helper()
	if got, err := p.Fingerprint(); err != nil || got == "" || got != p.Probe.Digest {
		t.Errorf("the fingerprint of %s is %q (%v), want %q", p.Name, got, err, p.Probe.Digest)
	}
}

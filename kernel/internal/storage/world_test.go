package storage_test

import (
	"flag"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// The command line can still ask for another seed.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

type Body struct {
	X      float64             `json:"x"`
	Target kernel.ID           `json:"target"`
	Boost  kernel.Opt[float64] `json:"boost" molen:"min=0"`
}

type Bag struct {
	Items []float64 `json:"items"`
	Owner kernel.ID `json:"owner"`
}

var (
	bodies = kernel.Define[Body]("body")     // flat
	marks  = kernel.Define[struct{}]("mark") // flat, and of no size
	bags   = kernel.Define[Bag]("satchel")   // sparse
	notes  = kernel.DefineJSON("note", nil)

	basics = kernel.Plugin{Name: "basics", Components: []kernel.Component{bodies, marks, bags, notes}}
)

func newWorld() *kernel.World {
	return must.Get(kernel.New(kernel.Config{}, basics))
}

// stepWith runs one step of a world that has no other use for systems.
func stepWith(w *kernel.World, run func() error) error {
	must.Do(w.AddSystem("test", func(*kernel.Tick) error {
		if once := run; once != nil {
			run = nil
			return once()
		}
		return nil
	}))
	return w.Step()
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}

func TestDigestsCoverAWorldOfManyChunks(t *testing.T) {
	w, m := newWorld(), &twin{data: map[string]map[string]value.Value{}}
	for i := range 2000 {
		components := value.Object(value.M("body", kinds[0].data(float64(i), "e0")))
		must.Get(w.SpawnJSON(kernel.ID{}, components))
		m.spawn("", components)
	}
	same(t, w.Hash(), m.hash(tooling.Of(w).RandJSON()))
	for _, name := range []string{"e0", "e1000", "e1999"} {
		before := w.Checksum()
		must.Do(bodies.Patch(w, w.ID(name), func(b *Body) { b.X++ }))
		same(t, w.Checksum() != before, true)
	}
}

func TestANaNLeftThroughAPointerFaults(t *testing.T) {
	for _, k := range kinds[:len(declared)] {
		if k.name == "mark" {
			continue
		}
		for how, write := range map[string]func(*kernel.World){
			"edit": func(w *kernel.World) { k.edit(w, w.ID("e0"), math.NaN()) },
			"walk": func(w *kernel.World) { k.walk(w, math.Inf(1), marks, func(kernel.ID) {}) },
			"pass": func(w *kernel.World) { k.pass(w, math.Inf(-1), marks) },
		} {
			t.Run(k.name+"/"+how, func(t *testing.T) {
				w := newWorld()
				for range 300 {
					must.Get(w.Spawn(k.part(0, kernel.ID{})))
				}
				fails(t, stepWith(w, func() error { write(w); return nil }), `system "test"`, `entity "e0"`, k.name+".")
			})
		}
	}
}

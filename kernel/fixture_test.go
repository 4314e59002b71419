package kernel_test

import (
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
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

var parse = value.MustParse

var errPlanned = errors.New("planned")

func newWorld(plugins ...kernel.Plugin) *kernel.World {
	return must.Get(kernel.New(kernel.Config{}, append([]kernel.Plugin{basics}, plugins...)...))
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

// A diary collects what happened, in order.
type diary []string

func (d *diary) add(entry string) { *d = append(*d, entry) }

func (d *diary) take() string {
	text := strings.Join(*d, " ")
	*d = nil
	return text
}

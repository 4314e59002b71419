package malformed

import (
	"io/fs"
	"os"
	"runtime/metrics"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const frozen = "tests/compat/testdata/0.1.0/files/"

var checkout = os.DirFS("../..")

func read(file string) []byte { return must.Get(fs.ReadFile(checkout, file)) }

func readJSON(file string) value.Value { return must.Get(value.Parse(string(read(file)))) }

// patched is the checkout, with some files replaced.
type patched fstest.MapFS

func (p patched) Open(name string) (fs.File, error) {
	if p[name] != nil {
		return fstest.MapFS(p).Open(name)
	}
	return checkout.Open(name)
}

var transpiled = map[string][2]string{}

// options remember transpiled scripts, which would take most of the time.
var options = scene.Options{
	Limits: scene.Limits{Kernel: kernel.Limits{Entities: 10_000}, Scripts: scripting.Limits{Steps: 200_000}},
	TypeScript: func(file, source string) (string, []byte, error) {
		if known, ok := transpiled[file+source]; ok {
			return known[0], []byte(known[1]), nil
		}
		js, sourceMap, err := typescript.Transpile(file, source)
		if err == nil {
			transpiled[file+source] = [2]string{js, string(sourceMap)}
		}
		return js, sourceMap, err
	},
}

func load(folder string) *scene.Scene {
	return must.Get(scene.Load(checkout, frozen+folder+"/scene.json", options))
}

// boundAllocation is deferred. Every input here is small, so none needs much.
func boundAllocation(t *testing.T) func() {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	return func() {
		if mib := (allocated() - before) >> 20; mib > 1024 {
			t.Errorf("allocated %d MiB", mib)
		}
	}
}

// unpanicked fails for a fault that is a panic, which a step recovers from.
func unpanicked(t *testing.T, err error) error {
	if err != nil && strings.Contains(err.Error(), "runtime error") {
		t.Fatalf("%+v", err)
	}
	return err
}

// playable steps a world. Unless that faults, its save must load into a twin, with the same hash.
func playable(t *testing.T, w *kernel.World, game *scene.Scene) {
	for range 3 {
		if unpanicked(t, w.Step()) != nil {
			return
		}
	}
	saved, err := keyframe.Take(w)
	if unpanicked(t, err) != nil || saved.NeedsReplay() {
		return
	}
	twin := must.Get(game.Build(kernel.Match{}))
	if saved, err = keyframe.Parse(saved.Bytes()); err == nil {
		err = saved.Load(twin)
	}
	if err != nil || twin.Hash() != w.Hash() {
		t.Fatalf("its own save gives %s, and not %s: %v", twin.Hash(), w.Hash(), err)
	}
}

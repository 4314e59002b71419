// Package engines_test runs the repository's games on the fast path and on the interpreter.
package engines_test

import (
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

var repository = os.DirFS("../..")

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the interpreter makes much garbage
	m.Run()
}

// ticksOf returns how much of a fixture is compared. CI is thorough, and compares all.
func ticksOf(file string, f *replay.Fixture) int64 {
	switch {
	case os.Getenv("MOLEN_THOROUGH") != "" || strings.HasPrefix(file, "testdata/"):
		return f.Ticks
	case strings.HasPrefix(file, "bench/"):
		return min(f.Ticks, 10)
	}
	return min(f.Ticks, 240)
}

// filesEndingIn fails if there are fewer than so many.
func filesEndingIn(t *testing.T, suffix string, least int, folders ...string) (files []string) {
	for _, folder := range folders {
		must.Do(fs.WalkDir(repository, folder, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, suffix) {
				files = append(files, name)
			}
			return err
		}))
	}
	if len(files) < least {
		t.Fatalf("found %d files that end in %s, want at least %d", len(files), suffix, least)
	}
	return files
}

// A run is a fixture on one engine, with what it has logged and emitted in this tick.
type run struct {
	*replay.Run
	output strings.Builder
}

func start(t *testing.T, file string, f *replay.Fixture, interpret bool) *run {
	r := &run{}
	name, opts, err := scene.ResolveFixture(repository, file, f, scene.Options{TypeScript: typescript.Transpile, Interpret: interpret, Console: &r.output})
	if err != nil {
		t.Fatal(err)
	}
	s, err := scene.Load(repository, name, opts)
	if err != nil {
		t.Fatal(err)
	}
	if r.Run, err = f.Start(s.Build); err != nil {
		t.Fatal(err)
	}
	r.World.Observe(kernel.Observer{Event: func(e *kernel.Event) {
		payload, err := e.JSON()
		fmt.Fprintln(&r.output, e.Type, payload, err)
	}})
	return r
}

func (r *run) step(t *testing.T) string {
	if err := r.Step(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer r.output.Reset()
	return r.output.String() + r.World.Hash()
}

func TestEveryFixtureRunsAlikeOnBothEngines(t *testing.T) {
	for _, file := range filesEndingIn(t, ".replay.json", 72, "testdata", "samples", "bench") {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			f := must.Get(replay.FixtureFromJSON(must.Get(value.Parse(must.Get(textfile.Read(repository, file))))))
			compiled, interpreted := start(t, file, f, false), start(t, file, f, true)
			for tick := range ticksOf(file, f) {
				if got, want := compiled.step(t), interpreted.step(t); got != want {
					t.Fatalf("step %d gives\n%s\nand on the interpreter\n%s", tick, got, want)
				}
			}
		})
	}
}

func TestEverySamplesScriptsCompile(t *testing.T) {
	fallbacks := func(file string) (all []scripting.Fallback) {
		opts := scene.Options{TypeScript: typescript.Transpile, OnFallback: func(f scripting.Fallback) { all = append(all, f) }}
		if strings.HasPrefix(file, "samples/particles/") {
			opts.Plugins = []kernel.Plugin{{Name: "particles"}, {Name: "particles-fixed"}, {Name: "particles-windy"}} // its own are in a main package
		}
		if _, err := scene.Load(repository, file, opts); err != nil {
			t.Error(err)
		}
		return all
	}
	for _, file := range filesEndingIn(t, "scene.json", 16, "samples", "bench") {
		for _, f := range fallbacks(file) {
			t.Errorf("%s: %s is interpreted, because of %s", f.Place, f.Script, f.Reason)
		}
	}
	if fallbacks("testdata/sandbox/buffers/scene.json") == nil {
		t.Error("a script that has typed arrays is not reported")
	}
}

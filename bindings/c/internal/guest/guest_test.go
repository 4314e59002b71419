package guest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/open/bundle"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const samples = "../../../../samples/"

var noOptions value.Value

func hashAfter(t *testing.T, s *Games, h Handle, ticks int64) (hash string) {
	t.Helper()
	err := s.Use(h, func(g *Game) (err error) {
		if err = g.Step(ticks); err == nil {
			hash, err = g.Hash()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func write(t *testing.T, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	must.Do(os.WriteFile(file, []byte(text), 0o600))
	return file
}

func TestFixturesEndAtTheirHashes(t *testing.T) {
	for _, file := range []string{samples + "platformer/win.replay.json", samples + "duel/win.replay.json"} {
		f := must.Get(replay.FixtureFromJSON(value.MustParse(string(must.Get(os.ReadFile(file))))))
		var s Games
		if got := hashAfter(t, &s, must.Get(s.Open(file, noOptions)), f.Ticks); got != f.Expected.StateHash {
			t.Errorf("%s ends at %s, want %s", file, got, f.Expected.StateHash)
		}
	}
}

func TestEveryFormOfASceneGivesOneWorld(t *testing.T) {
	source := must.Get((&open.Opener{Warn: func(string) {}}).Source(samples + "arena"))
	b, _, err := bundle.Pack(source.Volume, source.Root(), source.File, source.Options)
	must.Do(err)
	packed := must.Get(b.Bytes())
	seen := map[string]bool{}
	for _, options := range []value.Value{noOptions, value.MustParse(`{"seed": 7}`)} {
		var s Games
		want := hashAfter(t, &s, must.Get(s.Open(samples+"arena/scene.json", options)), 30)
		for form, h := range map[string]Handle{
			"a folder":           must.Get(s.Open(samples+"arena", options)),
			"a bundle":           must.Get(s.Open(write(t, "game.zip", string(packed)), options)),
			"a bundle in memory": must.Get(s.OpenMemory(packed, options)),
		} {
			if got := hashAfter(t, &s, h, 30); got != want {
				t.Errorf("%s gives %s, want %s", form, got, want)
			}
		}
		seen[want] = true
	}
	if len(seen) != 2 {
		t.Error("the seed changes nothing")
	}
}

func TestASceneInMemoryReadsNoFile(t *testing.T) {
	t.Chdir(filepath.Dir(write(t, "rules.js", "molen.on('tick', () => {})")))
	const scene = `{"format": "molen/scene@3", "name": "s", "scripts": [{"id": "rules", "path": "rules.js"}]}`
	if _, err := new(Games).OpenMemory([]byte(scene), noOptions); err == nil || !strings.Contains(err.Error(), "rules.js") {
		t.Errorf("got %v", err)
	}
	if _, err := new(Games).OpenMemory([]byte(scene), value.MustParse(`{"with": ["mod.json"]}`)); !errors.Is(err, play.ErrArgument) {
		t.Errorf("with an overlay: %v", err)
	}
}

const emptyScene = `{"format": "molen/scene@3", "name": "empty"}`

func TestBadOptionsAreNamed(t *testing.T) {
	for options, want := range map[string]string{
		`[]`:                  "an object",
		`{"sead": 1}`:         "seed",
		`{"seed": true}`:      "seed: ",
		`{"players": 0}`:      "players: ",
		`{"players": 17}`:     "players is 17",
		`{"events": "all"}`:   "events: ",
		`{"events": [1]}`:     "events: ",
		`{"with": "a.json"}`:  "with: ",
		`{"room": "kitchen"}`: "go together",
		`{"delay": 2}`:        "for a match",
	} {
		_, err := new(Games).OpenMemory([]byte(emptyScene), value.MustParse(options))
		if !errors.Is(err, play.ErrArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", options, err, want)
		}
	}
}

func TestARecordingReplaysWithItsOverlayAndFromALoad(t *testing.T) {
	scene := write(t, "scene.json", emptyScene)
	t.Chdir(filepath.Dir(scene))
	must.Do(os.WriteFile("mod.json", []byte(`{"format": "molen/scene@3", "name": "mod", "entities": [{"id": "a", "components": {"transform": {"pos": [1, 0, 0]}}}]}`), 0o600))
	var s Games
	var want string
	must.Do(s.Use(must.Get(s.Open(scene, value.MustParse(`{"with": ["mod.json"]}`))), func(g *Game) error {
		edited := strings.ReplaceAll(must.Get(g.Save()), `"a"`, `"b"`) // so that tick 0 is not as it was built
		must.Do(errors.Join(g.Load([]byte(edited)), g.RecordInto("run.mrec"), g.Step(5)))
		want = must.Get(g.Hash())
		return nil
	}))
	must.Do(s.CloseAll())

	run := must.Get((&open.Opener{Scene: scene, Warn: func(message string) { t.Error(message) }}).Open("run.mrec", open.Recording))
	defer run.Close()
	if got := must.Get(run.Seek(t.Context(), 5, nil)).World.Hash(); got != want {
		t.Errorf("the recording ends at %s, want %s", got, want)
	}
}

func TestASaveThatCouldNotBeLoadedIsRefused(t *testing.T) {
	var s Games
	h := must.Get(s.OpenMemory([]byte(`{"format": "molen/scene@3", "name": "s", "scripts": [{"id": "a", "code": "let n = 0; molen.on('tick', () => n++)"}]}`), noOptions))
	must.Do(s.Use(h, func(g *Game) error {
		must.Do(g.Step(1))
		save, err := g.Save()
		if err == nil {
			err = g.Load([]byte(save))
		} else if strings.Contains(err.Error(), "checkpoint") {
			err = nil
		}
		return err
	}))
}

func TestAPanicLeavesAGameThatCanOnlyBeClosed(t *testing.T) {
	var s Games
	h := must.Get(s.OpenMemory([]byte(emptyScene), noOptions))
	for _, work := range []func(*Game) error{func(*Game) error { panic("a defect") }, func(g *Game) error { return g.Step(1) }} {
		if err := s.Use(h, work); err == nil || !strings.Contains(err.Error(), "a defect") {
			t.Errorf("got %v", err)
		}
	}
	must.Do(s.Close(h))
}

func TestClosingStopsAStepAndKeepsTheRecording(t *testing.T) {
	running := make(chan struct{})
	s := Games{Plugins: []kernel.Plugin{{Name: "signal", Setup: func(w *kernel.World) error {
		return w.AddSystem("signal", func(*kernel.Tick) error {
			if w.Tick() == 3 {
				close(running)
			}
			return nil
		})
	}}}}
	t.Chdir(t.TempDir())
	h, stepped := must.Get(s.Open("", noOptions)), make(chan error)
	must.Do(s.Use(h, func(g *Game) error { return g.RecordInto("run.mrec") }))
	go func() { stepped <- s.Use(h, func(g *Game) error { return g.Step(1 << 50) }) }()
	<-running
	must.Do(s.Close(h))
	if err := <-stepped; !errors.Is(err, ErrHandle) {
		t.Errorf("the step gives %v", err)
	}
	run := must.Get((&open.Opener{Warn: func(message string) { t.Error(message) }}).Open("run.mrec", open.Recording))
	defer run.Close()
	if summary := run.Recording.Summary(); !summary.Complete || summary.Steps < 3 {
		t.Errorf("the recording has %d steps; complete: %v", summary.Steps, summary.Complete)
	}
}

func TestTheLogIsBoundedAndSaysSo(t *testing.T) {
	var l Log
	l.warn("once")
	l.warn("once")
	for range maxLogBytes / 4 {
		fmt.Fprintln(&l, "a line")
	}
	take := func() (text string) {
		must.Do(l.Take(func(taken string) error { text = taken; return nil }))
		return text
	}
	if text := take(); len(text) > maxLogBytes+100 || !strings.HasPrefix(text, "warning: once\na line\n") || !strings.HasSuffix(text, "were dropped\n") {
		t.Errorf("%d bytes: %.40q", len(text), text)
	}
	l.warn("once")
	if text := take(); text != "warning: once\n" {
		t.Errorf("then %.40q", text)
	}
}

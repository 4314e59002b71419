package cli_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A forgery is what to change in a recording. Each part may be nil.
type forgery struct {
	tick func(t *mrec.Tick, out *mrec.Writer) // before the tick is written
	json func(kind mrec.Kind, doc value.Value) value.Value
}

// of writes a changed copy of a recording, in which every chunk's checks are valid.
func (f forgery) of(t *testing.T, file string) string {
	t.Helper()
	data := must.Get(os.ReadFile(file))
	in, forged := must.Get(mrec.NewReader(bytes.NewReader(data), int64(len(data)))), new(bytes.Buffer)
	if f.json == nil {
		f.json = func(_ mrec.Kind, doc value.Value) value.Value { return doc }
	}
	out, end := must.Get(mrec.NewWriter(forged, f.json(mrec.Header, in.Header))), int64(0)
	for _, c := range in.Chunks {
		if end = c.Tick + c.Count; !c.HoldsTicks() {
			_ = out.JSON(c.Kind, c.Tick, f.json(c.Kind, must.Get(in.JSON(c)))) // the writer keeps its error
			continue
		}
		for ticks := must.Get(in.Ticks(c)); ticks.More(); {
			tick := must.Get(ticks.Next())
			if f.tick != nil {
				f.tick(tick, out)
			}
			_ = out.Tick(tick)
		}
	}
	file = filepath.Join(t.TempDir(), "forged.mrec")
	if err := out.JSON(mrec.End, end, in.End); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, forged.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func runHere(t *testing.T, program cli.Program, args ...string) *process {
	return inProcess(t.Context(), t, program, args...)
}

func (p *process) refuses(why string) {
	p.t.Helper()
	if p.exits(1, "the recording is refused", why); p.stdout.String() != "" {
		p.t.Errorf("%s\nprinted an outcome:\n%s", p.name, p.stdout.String())
	}
}

// recordRafts records past the first periodic keyframe, calling meddle between steps.
func recordRafts(t *testing.T, meddle func(w *kernel.World)) string {
	program, out := rafts(nil), new(bytes.Buffer)
	w := must.Get(kernel.New(program.Config, program.Plugins...))
	recorder := must.Get(replay.NewRecorder(out, w, replay.RecordOptions{}))
	for range 1810 {
		meddle(w)
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	file := filepath.Join(t.TempDir(), "rafts.mrec")
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, out.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestRefereeJudgesARecordingOfAnEarlierRelease(t *testing.T) {
	t.Parallel()
	// The later release has another system, which moves the raft so far, and saves more.
	later := func(push float64, unchecked bool) cli.Program {
		game := rafts(nil)
		game.Plugins = slices.Clone(game.Plugins)
		setup := game.Plugins[0].Setup
		game.Plugins[0].Setup = func(w *kernel.World) error {
			return errors.Join(setup(w), w.AddProvider(kernel.Provider{
				Name: "log", Unchecked: unchecked, Save: value.Null, Load: func(value.Value) (func(), error) { return func() {}, nil },
				Copy: func(any) any { return nil }, Restore: func(any) {},
			}), w.AddSystem("wind", func(*kernel.Tick) error {
				kernel.Transforms.Edit(w, w.ID("raft")).Pos[0] += push
				return nil
			}))
		}
		return game
	}
	file := recordRafts(t, func(*kernel.World) {})
	runHere(t, later(0, true), "referee", file).exits(0, `"tick": 1810`)
	runHere(t, later(1, true), "referee", file).refuses("made with another game")
	runHere(t, later(0, false), "referee", file).refuses("made with another game")
	uncheckedEnd := forgery{tick: func(t *mrec.Tick, _ *mrec.Writer) { t.Digested = t.Number < 1809 }}
	runHere(t, later(0, true), "referee", uncheckedEnd.of(t, file), "--unchecked").refuses("made with another game")
}

func TestRefereeRefusesWhatReplayTakesOnTrust(t *testing.T) {
	t.Parallel()
	game := rafts(nil)
	honest := recordRafts(t, func(*kernel.World) {})
	runHere(t, game, "referee", forgery{}.of(t, honest), "--select", "rafts=has:transform", "--select", "#kayak .transform").
		exits(0, `"rafts": 1`, `"#kayak .transform": null`, `"tick": 1810`, "matches no entity")

	pushed := recordRafts(t, func(w *kernel.World) {
		if w.Tick() == 900 {
			kernel.Transforms.Edit(w, w.ID("raft")).Pos[0] = 1e6
		}
	})
	runHere(t, game, "replay", pushed).exits(0, "taken on trust")
	runHere(t, game, "referee", pushed).refuses("a keyframe replaces the state at tick 900")

	moved := forgery{json: func(kind mrec.Kind, doc value.Value) value.Value {
		if kind != mrec.Keyframe || must.Get(keyframe.FromJSON(doc)).Tick() == 0 {
			return doc
		}
		return value.Merge(doc, must.Get(value.Parse(`{"entities": {"raft": {"transform": {"pos": [1e6, 0, 0]}}}}`)))
	}}
	runHere(t, game, "referee", moved.of(t, honest)).refuses("its keyframe of tick 1800 is not the state")

	for why, change := range map[string]func(*mrec.Tick){
		"a reload changes the game":     func(t *mrec.Tick) { t.Messages = []kernel.Message{{Plugin: "scripts", Data: value.Null()}} },
		"it goes on at tick 1810, and ": func(t *mrec.Tick) { t.Number++ },
		"says that tick 1809 faulted":   func(t *mrec.Tick) { t.Fault = "sunk" },
		"--ticks 1809 gives":            func(t *mrec.Tick) { t.Digested = false },
	} {
		forged := forgery{tick: func(t *mrec.Tick, _ *mrec.Writer) {
			if t.Number == 1809 {
				change(t)
			}
		}}
		runHere(t, game, "referee", forged.of(t, honest)).refuses(why)
	}
}

func TestRefereeOnPartOfARecording(t *testing.T) {
	t.Parallel()
	game, file := rafts(nil), recordRafts(t, func(*kernel.World) {})
	bare := forgery{tick: func(t *mrec.Tick, _ *mrec.Writer) { t.Digested = t.Number < 1805 }}.of(t, file)
	runHere(t, game, "referee", bare, "--unchecked").exits(0, `"unchecked": 5`, `"tick": 1810`)
	runHere(t, game, "referee", file, "--ticks", "1811").refuses("from tick 0 to 1810")
	if err := os.Truncate(file, must.Get(os.Stat(file)).Size()-1); err != nil {
		t.Fatal(err)
	}
	runHere(t, game, "referee", file).refuses("cut short at tick 1810")
	hash := runHere(t, game, "sim", "run", "--ticks", "100", "--hash").prints(`sha256:\w{64}`)
	runHere(t, game, "referee", file, "--ticks", "100").exits(0, hash)

	for _, flags := range []string{"", "a.mrec --terms t.json", "--room a --unchecked", "--room a --seed 1", "a.mrec --select winner", "a.mrec --select a=#x --select a=#y"} {
		runHere(t, game, strings.Fields("referee "+flags)...).exits(2)
	}
}

func TestRefereeChecksEventsAndIdentity(t *testing.T) {
	t.Parallel()
	game, file := rafts(nil), recordRafts(t, func(*kernel.World) {})
	announced := forgery{tick: func(t *mrec.Tick, _ *mrec.Writer) {
		if t.Number == 7 {
			t.Events, t.EventDigest = 1, 1
		}
	}}
	runHere(t, game, "referee", announced.of(t, file)).refuses("its events of tick 7")

	anonymous := forgery{json: func(kind mrec.Kind, doc value.Value) value.Value {
		if kind != mrec.Header {
			return doc
		}
		return doc.With(value.Member{Key: "identity"})
	}}
	runHere(t, game, "referee", anonymous.of(t, file)).refuses("does not say which game")
}

func TestRefereeFailsOnAMisspeltSelector(t *testing.T) {
	t.Parallel()
	game, file := rafts(nil), recordRafts(t, func(*kernel.World) {})
	for selector, meant := range map[string]string{
		"has:transfrm": "transform", "#rafft .transform": "raft", "#raft .transfrm.pos": "transform", "#raft .transform.poss": "pos",
	} {
		runHere(t, game, "referee", file, "--ticks", "1", "--select", selector).exits(1, `did you mean "`+meant+`"`, `"tick": 1`)
	}
	runHere(t, game, "referee", file, "--ticks", "1", "--select", "winner=#raft .outcome.winner").exits(0, `"winner": null`)
}

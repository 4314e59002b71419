package conformance_test

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

var cases = os.DirFS("../../testdata/conformance")

func readJSON(file string) value.Value {
	return must.Get(value.Parse(must.Get(textfile.Read(cases, file))))
}

func exists(file string) bool {
	_, err := fs.Stat(cases, file)
	return !errors.Is(err, fs.ErrNotExist)
}

func TestConformance(t *testing.T) {
	fixtures := must.Get(fs.Glob(cases, "*/case.replay.json"))
	if len(fixtures) != 48 {
		t.Fatalf("found %d cases, want 48", len(fixtures))
	}
	for _, file := range fixtures {
		dir := path.Dir(file)
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			f := must.Get(replay.FixtureFromJSON(readJSON(file)))
			s, err := scene.Load(cases, path.Join(dir, f.Scene), scene.Options{TypeScript: typescript.Transpile})
			if err != nil {
				t.Fatal(err)
			}
			run, err := f.Start(s.Build)
			if err != nil {
				t.Fatal(err)
			}
			events := logEvents(run.World)
			checksums := stepAlong(t, run.World, f.Expected.TickHashes, true)
			if want := f.Expected.EventCount.Or(-1); run.Events != want {
				t.Errorf("%d events, want %d", run.Events, want)
			}
			compareEvents(t, path.Join(dir, "events.jsonl"), *events)
			compareFinal(t, path.Join(dir, "final.keyframe.json"), run.World)
			if mid := path.Join(dir, "mid.keyframe.json"); exists(mid) {
				resume(t, f, s, must.Get(keyframe.FromJSON(readJSON(mid))), checksums)
			}
		})
	}
}

// stepAlong checks each tick's hash, and returns each tick's checksum.
func stepAlong(t *testing.T, w *kernel.World, hashes []string, whole bool) (checksums []uint64) {
	t.Helper()
	for _, want := range hashes {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
		if got := w.Hash(); got != want {
			t.Fatalf("hash before tick %d (from the start: %v) is %s, want %s", w.Tick(), whole, got, want)
		}
		checksums = append(checksums, w.Checksum())
	}
	return checksums
}

func logEvents(w *kernel.World) *[]value.Value {
	var events []value.Value
	w.On("*", func(e *kernel.Event) error {
		payload, err := e.JSON()
		events = append(events, value.Object(
			value.M("tick", value.Int(w.Tick())), value.M("type", value.String(e.Type)), value.M("payload", payload)))
		return err
	})
	return &events
}

func compareEvents(t *testing.T, file string, events []value.Value) {
	if !exists(file) {
		return
	}
	n := 0
	for line := range strings.Lines(must.Get(textfile.Read(cases, file))) {
		if n < len(events) && !value.Equal(events[n], value.MustParse(line)) {
			t.Fatalf("event %d is %v, want %s", n, events[n], line)
		}
		n++
	}
	if n != len(events) {
		t.Errorf("%d events, want the %d of %s", len(events), n, file)
	}
}

// compareFinal goes through the bytes of our file, as a user's diff would.
func compareFinal(t *testing.T, file string, w *kernel.World) {
	want := readJSON(file)
	got := must.Get(keyframe.Parse(must.Get(keyframe.Take(w)).Bytes())).JSON()
	plugins := got.Get("plugins")
	for name := range plugins.Members() {
		if !want.Get("plugins").Get(name).Defined() { // ours alone, which the hashes show to be unhashed
			plugins = plugins.With(value.M(name, value.Value{}))
		}
	}
	got = got.With(value.M("engine", want.Get("engine")), value.M("plugins", plugins))
	for _, d := range keyframe.Diff(must.Get(keyframe.FromJSON(want)), must.Get(keyframe.FromJSON(got))) {
		t.Error("final keyframe:", d)
	}
	if !value.Equal(got, want) {
		t.Error("the final keyframes differ")
	}
}

// resume goes on from Molen JS's keyframe, and then from our own of the same
// tick, which must also give the straight run's checksums.
func resume(t *testing.T, f *replay.Fixture, s *scene.Scene, mid *keyframe.Keyframe, checksums []uint64) {
	straight := must.Get(f.Start(s.Build)).World
	done := int(mid.Tick() - straight.Tick())
	stepAlong(t, straight, f.Expected.TickHashes[:done], true)
	ours := must.Get(keyframe.Parse(must.Get(keyframe.Take(straight)).Bytes()))
	for _, k := range []*keyframe.Keyframe{mid, ours} {
		w := must.Get(s.Build(kernel.Match{Seed: f.Seed}))
		if err := k.Load(w); err != nil {
			t.Fatal(err)
		}
		for i, sum := range stepAlong(t, w, f.Expected.TickHashes[done:], false) {
			if k == ours && sum != checksums[done+i] {
				t.Fatalf("the checksum %d ticks after a load differs from the straight run's", i+1)
			}
		}
	}
}

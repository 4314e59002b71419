package replay_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// till is a game in which commands pay in, a rejection costs 1, and a message
// sets the interest, which is kept outside state as a script's source is.
func till(unsaved ...string) replay.Build {
	pay := kernel.DefineCommand[float64]("pay")
	return func(match kernel.Match) (*kernel.World, error) {
		interest := 0.0
		return kernel.New(kernel.Config{Match: match}, kernel.Plugin{
			Name: "till", Commands: []kernel.CommandType{pay},
			Receive: func(_ *kernel.World, data value.Value) error {
				interest = data.Float()
				return nil
			},
			Setup: func(w *kernel.World) error {
				id := must.Get(w.SpawnAs(w.ID("till"), kernel.Transforms.With(kernel.Transform{})))
				add := func(amount float64) error {
					return kernel.Transforms.Patch(w, id, func(t *kernel.Transform) { t.Pos[0] += amount })
				}
				w.On("command-rejected", func(*kernel.Event) error { return add(-1) })
				must.Get(pay.On(w, func(_ *kernel.Tick, _ kernel.Command, amount *float64) error {
					if *amount == 13 {
						return errors.New("unlucky")
					}
					return errors.Join(add(*amount), w.Emit("paid", value.Number(*amount)))
				}))
				return errors.Join(
					w.AddProvider(kernel.Provider{
						Name: "till", Unsaved: unsaved, Save: value.Null,
						Load: func(value.Value) (func(), error) { return func() {}, nil },
					}),
					w.AddSystem("interest", func(t *kernel.Tick) error { return add(interest + t.Rand.Next()) }))
			},
		})
	}
}

func payment(seq, tick int64, amount float64) kernel.Command {
	return kernel.Command{Source: "ann", Seq: seq, Tick: tick, Type: "pay", Payload: value.Number(amount)}
}

// tape records what play does to a new world.
func tape(build replay.Build, opts replay.RecordOptions, play func(w *kernel.World)) (*kernel.World, []byte) {
	var file bytes.Buffer
	w := must.Get(build(kernel.Match{Seed: value.String("otter")}))
	recorder := must.Get(replay.NewRecorder(&file, w, opts))
	play(w)
	return w, must.Get(file.Bytes, recorder.Close())()
}

func stepping(n int) func(*kernel.World) {
	return func(w *kernel.World) {
		for range n {
			var handed []kernel.Command
			if w.Tick()%7 == 0 {
				handed = append(handed, payment(w.Tick(), w.Tick(), 2))
			}
			must.Do(w.Step(handed...))
		}
	}
}

func reopen(file []byte) (*replay.Recording, error) {
	return replay.Open(bytes.NewReader(file), int64(len(file)))
}

func TestWhateverAHostDoesPlaysBackAndCanBeSought(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		build := till(rapid.SliceOfN(rapid.Just("a variable"), 0, 1).Draw(t, "unsaved")...)
		before := map[int64]uint64{} // the checksum as each tick last began
		opts := replay.RecordOptions{Trace: rapid.Bool().Draw(t, "trace")}
		w, file := tape(build, opts, func(w *kernel.World) {
			var past kernel.Snapshot
			must.Do(w.Snapshot(&past))
			settled, seq := true, int64(0)
			step := func(handed ...kernel.Command) {
				if before[w.Tick()] = w.Checksum(); !settled {
					delete(before, w.Tick()) // a seek stops before the messages
				}
				settled, _ = true, w.Step(handed...)
			}
			for _, action := range rapid.SliceOfN(rapid.IntRange(0, 11), 1, 40).Draw(t, "actions") {
				switch seq++; action {
				case 0:
					_ = w.Submit(payment(seq, w.Tick()+seq%3, 0.1))
				case 1:
					settled, _ = false, w.SubmitJSON(value.Null())
				case 2:
					step(payment(seq, 0, 0.3), kernel.Command{Source: "bob", Type: "rob", Payload: value.Null()})
				case 3:
					must.Do(w.Send(kernel.Message{Plugin: "till", Data: value.Int(seq)}))
				case 4:
					must.Get(w.Spawn())
				case 5:
					must.Do(w.Snapshot(&past))
				case 6:
					step(payment(seq, 0, 13))
					fallthrough
				case 7:
					must.Do(w.Restore(&past))
				default:
					step()
				}
			}
			step()
		})
		r := must.Get(reopen(file))
		if report := must.Get(r.Verify(t.Context(), build, replay.Options{})); !report.Passed() {
			t.Fatal(report)
		}
		for tick, want := range before {
			if got := must.Get(r.Seek(t.Context(), build, tick)).World; tick < w.Tick() && (got.Tick() != tick || got.Checksum() != want) {
				t.Fatalf("a seek to tick %d gave another state, of tick %d", tick, got.Tick())
			}
		}
		var trace bytes.Buffer
		must.Do(r.Retrace(t.Context(), build, &trace))
		if report := must.Get(replay.Compare(t.Context(), r, must.Get(reopen(trace.Bytes())), replay.Options{})); !report.Passed() {
			t.Fatal(report)
		}
	})
}

func TestASeekStartsAtTheNearestKeyframeAndKeepsEarlierMessages(t *testing.T) {
	hashes := map[int64]string{}
	_, file := tape(till(), replay.RecordOptions{}, func(w *kernel.World) {
		for range 4000 {
			if w.Tick() == 100 {
				must.Do(w.Send(kernel.Message{Plugin: "till", Data: value.Int(5)}))
			}
			stepping(1)(w)
			hashes[w.Tick()] = w.Hash()
		}
	})
	for tick, wantSteps := range map[int64]int{1: 1, 1799: 1799, 1800: 0, 3700: 100, 4000: 400} {
		steps := 0
		counted := func(match kernel.Match) (*kernel.World, error) {
			w := must.Get(till()(match))
			return w, w.AddSystem("count", func(*kernel.Tick) error { steps++; return nil })
		}
		if got := must.Get(must.Get(reopen(file)).Seek(t.Context(), counted, tick)).World.Hash(); got != hashes[tick] || steps != wantSteps {
			t.Errorf("tick %d: hash %s after %d steps, want %s after %d", tick, got, steps, hashes[tick], wantSteps)
		}
	}
	if _, err := must.Get(reopen(file)).Seek(t.Context(), till(), 4001); err == nil || !strings.Contains(err.Error(), "from 0 to 4000") {
		t.Error(err)
	}
}

func TestARecordingCutAtAnyByteOpensUpToItsLastWholeChunk(t *testing.T) {
	_, file := tape(till(), replay.RecordOptions{}, stepping(600))
	var lengths []int64
	for size := range len(file) {
		r, err := reopen(file[:size])
		if err != nil {
			if len(lengths) > 0 || !strings.Contains(err.Error(), "cut off before the end of its header") {
				t.Fatalf("cut at %d: %v", size, err)
			}
			continue
		}
		if s := r.Summary(); s.Complete {
			t.Fatalf("cut at %d, it claims to be complete", size)
		} else if len(lengths) == 0 || lengths[len(lengths)-1] != s.Steps {
			lengths = append(lengths, s.Steps)
			report, err := r.Verify(t.Context(), till(), replay.Options{})
			if (err != nil) != (s.Steps == 0) || err == nil && (!report.Passed() || report.Ticks != s.Steps || !report.JSON().Get("cut").Bool()) {
				t.Fatal(report, err)
			}
		}
	}
	if got := fmt.Sprint(lengths); got != "[0 256 512 600]" {
		t.Error(got)
	}
	padded := append(file[:len(file):len(file)], make([]byte, 100)...)
	if _, err := reopen(padded); !errors.Is(err, replay.ErrDamaged) {
		t.Error("bytes after the end:", err)
	}
}

func TestEveryFlippedBitIsReportedAsDamage(t *testing.T) {
	_, file := tape(till(), replay.RecordOptions{}, stepping(20))
	for bit := range 8 * len(file) {
		file[bit/8] ^= 1 << (bit % 8)
		if _, err := reopen(file); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("bit %d: %v", bit, err)
		}
		file[bit/8] ^= 1 << (bit % 8)
	}
}

func TestARecordedFaultHappensAgain(t *testing.T) {
	_, file := tape(till(), replay.RecordOptions{}, func(w *kernel.World) {
		stepping(3)(w)
		_ = w.Step(payment(9, 3, 13))
	})
	_, err := must.Get(reopen(file)).Verify(t.Context(), till(), replay.Options{})
	if fault, ok := errors.AsType[*kernel.Fault](err); !ok || fault.Tick != 3 {
		t.Error(err)
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(b []byte) (int, error) {
	if d.room -= len(b); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(b), nil
}

func TestAFailedWriteIsReportedAndTheWorldRunsOn(t *testing.T) {
	w := must.Get(till()(kernel.Match{}))
	recorder := must.Get(replay.NewRecorder(&fullDisk{2000}, w, replay.RecordOptions{}))
	stepping(1000)(w)
	if !errors.Is(recorder.Err(), io.ErrShortWrite) || !errors.Is(recorder.Close(), io.ErrShortWrite) {
		t.Error(recorder.Err())
	}
}

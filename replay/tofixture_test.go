package replay_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func TestAFixtureRepeatsItsRecording(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, file := tape(till(), replay.RecordOptions{}, func(w *kernel.World) {
			for i, action := range rapid.SliceOfN(rapid.IntRange(0, 4), 1, 30).Draw(t, "actions") {
				switch seq := int64(i); action {
				case 0:
					_ = w.Submit(payment(seq, w.Tick()+seq%3, 0.1))
				case 1:
					_ = w.SubmitJSON(value.Null())
				case 2:
					must.Do(w.Step(payment(seq, 0, 0.3), kernel.Command{Source: "bob", Type: "rob", Payload: value.Null()}))
				case 3:
					must.Do(w.Step(payment(0, w.Tick(), 0.7))) // a seq that may have been used
				default:
					must.Do(w.Step())
				}
			}
			must.Do(w.Step())
		})
		made, err := must.Get(reopen(file)).Fixture(t.Context(), till(), 0)
		if err != nil {
			t.Fatal(err)
		}
		f := must.Get(replay.FixtureFromJSON(made.JSON()))
		run := must.Get(f.Start(till()))
		for range f.Ticks {
			must.Do(run.Step(t.Context()))
		}
		if run.World.Checksum() != w.Checksum() {
			t.Fatalf("the fixture ends elsewhere: %s", made.JSON())
		}
	})
}

func TestWhatAFixtureCannotHoldIsRefused(t *testing.T) {
	for what, change := range map[string]func(*kernel.World){
		"a reload":              func(w *kernel.World) { must.Do(w.Send(kernel.Message{Plugin: "till", Data: value.Int(2)})) },
		"a change from outside": func(w *kernel.World) { w.Rand().Next() },
		"a fault":               func(w *kernel.World) { _ = w.Step(payment(9, 5, 13)) },
	} {
		_, file := tape(till(), replay.RecordOptions{}, func(w *kernel.World) {
			stepping(5)(w)
			change(w)
			_ = w.Step()
		})
		r := must.Get(reopen(file))
		if _, err := r.Fixture(t.Context(), till(), 0); err == nil || !strings.Contains(err.Error(), what) || !strings.Contains(err.Error(), "--ticks 5") {
			t.Errorf("%s: got %v", what, err)
		}
		if _, err := r.Fixture(t.Context(), till(), 5); err != nil {
			t.Errorf("before %s: %v", what, err)
		}
	}
}

package kernel_test

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestATrackerSeesWhatIsQueuedAndWhatIsBeingEmitted(t *testing.T) {
	w := newWorld()
	ann, bob := must.Get(w.SpawnAs(w.ID("ann"))), must.Get(w.SpawnAs(w.ID("bob"), marks.With(struct{}{})))
	tracker := tooling.Of(w).Track()
	var seen diary
	w.On("outer", func(*kernel.Event) error { return w.Emit("inner", value.Value{}) })
	w.On("inner", func(*kernel.Event) error {
		for _, e := range tooling.Of(w).Emitting() {
			seen.add(e.Type)
		}
		return nil
	})
	must.Do(stepWith(w, func() error {
		w.Destroy(ann)
		marks.Remove(w, bob)
		for _, write := range tracker.AppendQueued(tracker.AppendQueued(tracker.AppendWrites(nil))) {
			seen.add(write.Entity + "." + write.Component)
		}
		return w.Emit("outer", value.Value{})
	}))
	same(t, seen.take(), "ann. bob.mark outer inner")
	same(t, len(tracker.AppendWrites(nil)), 2)
	same(t, len(tooling.Of(w).Emitting()), 0)
}

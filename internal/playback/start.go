package playback

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// newWorld builds the world that the recording began with, before any keyframe. It reports
// whether hot reloads had to be undone for that.
func (r *Recording) newWorld(build Build) (w *kernel.World, reloaded bool, err error) {
	if err := r.file.CheckVersion(); err != nil {
		return nil, false, err
	}
	if build == nil {
		return nil, false, errors.New("a recording needs its scene, or its own Go program, to be played")
	}
	built, err := build(r.summary.Match)
	if err != nil {
		return nil, false, err
	}
	w, err = r.AsRecorded(built)
	return w, w != built, err
}

// AsRecorded takes a world that was just built, and returns the one that the recording
// began with, before any keyframe. That is another world only after hot reloads.
func (r *Recording) AsRecorded(built *kernel.World) (*kernel.World, error) {
	w, err := r.beforeReloads(built)
	if err != nil {
		return nil, err
	}
	if rate, _ := r.file.Header.Get("tickRate").Int(); int64(w.TickRate()) != rate {
		return nil, fmt.Errorf("the recording's tickRate is %d, and the world's is %d", rate, w.TickRate())
	}
	state, err := w.Save()
	if err == nil && len(state.Pending) > 0 && r.summary.Origin == "" { // a Recorder has written these too
		state.Pending, state.Senders = nil, nil
		err = w.Load(state)
	}
	return w, err
}

// beforeReloads returns the world as it was built before the recorded reloads.
// The files that w was built from may hold what a hot reload brought in later.
func (r *Recording) beforeReloads(w *kernel.World) (*kernel.World, error) {
	rebuild, ok := kernel.Lookup[tooling.Rebuilder](w)
	if !ok {
		return w, nil
	}
	reloads, err := r.reloadsBefore(len(r.file.Chunks))
	if err != nil || len(reloads) == 0 {
		return w, err
	}
	return rebuild(reloads)
}

// reloadsBefore returns the messages to plugins in the chunks before one.
func (r *Recording) reloadsBefore(chunk int) (reloads []kernel.Message, err error) {
	for _, c := range r.file.Chunks[:chunk] {
		if c.Kind != mrec.Changes {
			continue
		}
		ticks, err := r.file.Ticks(c)
		for err == nil && ticks.More() {
			var t *mrec.Tick
			if t, err = ticks.Next(); err == nil {
				reloads = append(reloads, reloadsIn(t.Messages)...)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return reloads, nil
}

// startKeyframe returns the keyframe to load before the first step, or nil if the recording
// starts from a world as it is built. Of several resets in a row, the last counts.
func (r *Recording) startKeyframe() (k *keyframe.Keyframe, err error) {
	for _, c := range r.file.Chunks {
		if c.HoldsTicks() || err != nil {
			break
		}
		if c.Kind == mrec.Reset {
			k, err = r.file.Keyframe(c)
		}
	}
	return k, err
}

// loadRecorded never migrates: the recorded checksums are those of the recorded version.
func loadRecorded(w *kernel.World, k *keyframe.Keyframe) error {
	if err := tooling.Of(w).CheckVersion(k.Identity().Version); err != nil {
		return fmt.Errorf("the recording cannot be played from its keyframe of tick %d: %w", k.Tick(), err)
	}
	return k.Load(w)
}

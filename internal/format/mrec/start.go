package mrec

import (
	"fmt"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// CheckVersion refuses a file whose checksums this release cannot compute.
func (r *Reader) CheckVersion() error {
	if v := r.Header.Get("checksumVersion"); v.Defined() && v.Float() != kernel.ChecksumVersion {
		return fmt.Errorf("the recording has checksums of version %s, and this release computes version %d", v.Brief(), kernel.ChecksumVersion)
	}
	return nil
}

// Keyframe reads the keyframe in a chunk.
func (r *Reader) Keyframe(c Chunk) (*keyframe.Keyframe, error) {
	doc, err := r.JSON(c)
	if err != nil {
		return nil, err
	}
	k, err := keyframe.FromJSON(doc)
	if err != nil || k.Tick() != c.Tick {
		return nil, fmt.Errorf("%w: its keyframe of tick %d is not valid", ErrDamaged, c.Tick)
	}
	return k, nil
}

// Start takes a world that was just built, and returns the one that the recording
// began with, before any keyframe. That is another world only after hot reloads.
func (r *Reader) Start(built *kernel.World) (*kernel.World, error) {
	w, err := r.beforeChanges(built)
	if err != nil {
		return nil, err
	}
	if rate, _ := r.Header.Get("tickRate").Int(); int64(w.TickRate()) != rate {
		return nil, fmt.Errorf("the recording's tickRate is %d, and the world's is %d", rate, w.TickRate())
	}
	state, err := w.Save()
	if err == nil && len(state.Pending) > 0 && r.Header.Get("origin").Text() == "" { // a Recorder has written these too
		state.Pending, state.Senders = nil, nil
		err = w.Load(state)
	}
	return w, err
}

// beforeChanges returns the world as it was built before the recorded messages.
// The files that w was built from may hold what a hot reload brought in later.
func (r *Reader) beforeChanges(w *kernel.World) (*kernel.World, error) {
	rebuild, ok := kernel.Lookup[tooling.Rebuilder](w)
	var messages []kernel.Message
	for _, c := range r.Chunks {
		if !ok || c.Kind != Changes {
			continue
		}
		ticks, err := r.Ticks(c)
		for err == nil && ticks.More() {
			var t *Tick
			if t, err = ticks.Next(); err == nil {
				messages = append(messages, t.Messages...)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(messages) == 0 {
		return w, nil
	}
	return rebuild(messages)
}

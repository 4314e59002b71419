package playback

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	tools := tooling.Of(w)
	state, entities, err := tools.SavePacked()
	if err == nil && len(state.Pending) > 0 && r.summary.Origin == "" { // a Recorder has written these too
		state.Pending, state.Senders = nil, nil
		err = tools.LoadPacked(state, entities, func(i int) int { return i })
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

// loadRecorded refuses a world of another version than was recorded, whose checksums would
// differ. It migrates only the save that a match started from, as the match's peers did.
func loadRecorded(w *kernel.World, file *mrec.Reader, k *keyframe.Keyframe) error {
	recorded := k.Identity()
	if file.Header.Get("origin").Defined() {
		recorded = kernel.IdentityFromJSON(file.Header.Get("identity"))
	}
	if err := tooling.Of(w).CheckVersion(recorded.Version); err != nil {
		return fmt.Errorf("the recording cannot be played from its keyframe of tick %d: %w", k.Tick(), err)
	}
	return k.Load(w)
}

// Start implements [Run].
func (r *Recording) Start(ctx context.Context, build Build) (*Player, error) {
	w, _, err := r.newWorld(build)
	if err != nil {
		return nil, err
	}
	p := &Player{World: w, frames: r.Frames(), steps: r.summary.Steps}
	return p, UnlessEOF(p.prepare(ctx))
}

// Seek implements [Run]. It starts from the nearest keyframe before the tick and before any
// hot reload, or from the beginning if a script declares no checkpoint. Of a tick that was
// played twice, after a rewind, it finds the last time.
func (r *Recording) Seek(ctx context.Context, build Build, tick int64, progress func(done, total int64)) (*Player, error) {
	w, reloaded, err := r.newWorld(build)
	if err != nil {
		return nil, err
	}
	chunks := r.file.Chunks
	target, played := r.chunkOf(tick)
	if target < 0 {
		return nil, fmt.Errorf("the recording has no tick %d: it runs from %d to %d", tick, r.summary.FirstTick, r.summary.EndTick)
	}
	from := target
	if first := slices.IndexFunc(chunks[:target], func(c mrec.Chunk) bool { return c.Kind == mrec.Changes }); first >= 0 && reloaded {
		from = first // a script's top level can depend on the state that it meets
	}
	for from > 0 && (chunks[from].HoldsTicks() || len(w.Unsaved()) > 0) {
		from--
	}
	p := &Player{World: w, frames: r.Frames(), steps: r.summary.Steps}
	if err := r.jump(p, from); err != nil {
		return nil, err
	}
	steps := tick - chunks[target].Tick
	for _, c := range chunks[from:target] {
		steps += c.Count
	}
	if err := p.Advance(ctx, steps, progress); err != nil {
		return nil, err
	}
	if played || w.Tick() != tick { // a reset may come first
		err = p.prepare(ctx)
	}
	return p, UnlessEOF(err)
}

// chunkOf finds the last chunk in which a tick was played. Failing that, or for
// the very end, it finds the last that leads up to the tick.
func (r *Recording) chunkOf(tick int64) (chunk int, played bool) {
	chunk = -1
	for i, c := range r.file.Chunks {
		if end := c.Tick + c.Count; c.Tick <= tick && tick < end {
			chunk, played = i, true
		} else if tick == end && (!played || i == len(r.file.Chunks)-1) {
			chunk, played = i, false
		}
	}
	return chunk, played
}

// jump gives a new player the keyframe in a chunk, after the reloads before it.
func (r *Recording) jump(p *Player, chunk int) error {
	if chunk == 0 && r.file.Chunks[0].Kind != mrec.Reset {
		return nil
	}
	reloads, err := r.reloadsBefore(chunk)
	if err != nil {
		return err
	}
	k, err := r.file.Keyframe(r.file.Chunks[chunk])
	if err != nil {
		return err
	}
	send(p.World, reloads)
	p.frames.chunk, p.started = chunk+1, true
	return loadRecorded(p.World, r.file, k)
}

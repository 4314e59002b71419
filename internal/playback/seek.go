package playback

import (
	"context"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
)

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
	return loadRecorded(p.World, k)
}

package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// ErrDiverged is wrapped by the error for a step that does not give what was
// recorded. The player can go on.
var ErrDiverged = errors.New("the run differs from the recording")

// A Player takes a world through a recording.
type Player struct {
	World   *kernel.World
	frames  reel
	coming  *frame // read, and its keyframe loaded, but not yet played
	started bool
	reloads bool // the recording has hot reloads of scripts
}

// play returns a player before the recording's first tick.
func (r *Recording) play(build Build) (*Player, error) {
	if err := r.file.CheckVersion(); err != nil {
		return nil, err
	}
	if build == nil {
		return nil, errors.New("a recording needs its scene, or its own Go program, to be played")
	}
	built, err := build(r.summary.Match)
	if err != nil {
		return nil, err
	}
	w, err := r.file.Start(built)
	if err != nil {
		return nil, err
	}
	return &Player{World: w, frames: reel{Recording: r}, reloads: w != built}, nil
}

// cue reads the next frame, and makes the changes that came before its step.
func (p *Player) cue(ctx context.Context) (*frame, error) {
	if p.coming != nil {
		return p.coming, nil
	}
	f, err := p.frames.next(ctx)
	if err != nil {
		return nil, err
	}
	switch first := !p.started; {
	case f.reset && first:
		err = p.load(f.keyframe)
	case f.reset: // the scripts' variables are as they were when this was recorded
		p.send(f.Messages, true)
		f.Messages = slices.DeleteFunc(f.Messages, func(m kernel.Message) bool { return m.Plugin != "" })
		err = p.World.Load(f.state)
	case f.keyframe != nil:
		err = f.keyframe.Content().CheckDrift(keyframe.ContentOf(p.World))
	}
	if err == nil && f.Number != p.World.Tick() {
		err = fmt.Errorf("%w: tick %d follows tick %d", ErrDamaged, f.Number, p.World.Tick()-1)
	}
	p.coming, p.started = f, true
	return f, err
}

// send repeats messages. One that failed when it was recorded fails again, and
// one that faults the world stops the next step.
func (p *Player) send(messages []kernel.Message, onlyToPlugins bool) {
	for _, m := range messages {
		if m.Plugin != "" || !onlyToPlugins {
			_ = p.World.Send(m)
		}
	}
}

// advance plays the next frame, and returns it with the step's fault, if any.
func (p *Player) advance(ctx context.Context) (*frame, error) {
	f, err := p.cue(ctx)
	if err != nil {
		return nil, err
	}
	p.coming = nil
	p.send(f.Messages, false)
	return f, p.World.Step(f.Commands...)
}

// Step plays one tick. After the last it returns [io.EOF].
func (p *Player) Step(ctx context.Context) error {
	f, err := p.advance(ctx)
	if err == nil && f.Digested && f.Checksum != p.World.Checksum() {
		return fmt.Errorf("%w at tick %d; molen replay says why", ErrDiverged, f.Number)
	}
	return err
}

// Seek returns a player whose world is about to run a tick. It starts from the
// nearest keyframe before that and before any hot reload, or from the beginning
// if a script declares no checkpoint. Of a tick that was played twice, after a
// rewind, it finds the last time.
func (r *Recording) Seek(ctx context.Context, build Build, tick int64) (*Player, error) {
	p, err := r.play(build)
	if err != nil {
		return nil, err
	}
	chunks := r.file.Chunks
	target, played := r.chunkOf(tick)
	if target < 0 {
		return nil, fmt.Errorf("the recording has no tick %d: it runs from %d to %d", tick, r.summary.FirstTick, r.summary.EndTick)
	}
	from := target
	if first := slices.IndexFunc(chunks[:target], func(c mrec.Chunk) bool { return c.Kind == mrec.Changes }); first >= 0 && p.reloads {
		from = first // a script's top level can depend on the state that it meets
	}
	for from > 0 && (chunks[from].HoldsTicks() || len(p.World.Unsaved()) > 0) {
		from--
	}
	if err := p.jump(from); err != nil {
		return nil, err
	}
	steps := tick - chunks[target].Tick
	for _, c := range chunks[from:target] {
		steps += c.Count
	}
	for ; steps > 0; steps-- {
		if err := p.Step(ctx); err != nil && !p.recovers(err) {
			return nil, err
		}
	}
	if played || p.World.Tick() != tick { // a reset may come first
		_, err = p.cue(ctx)
	}
	return p, unlessEOF(err)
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

// recovers reports whether err is a fault from which the recorded world was
// brought back by a load.
func (p *Player) recovers(err error) bool {
	rest := p.frames.file.Chunks[p.frames.chunk:]
	_, faulted := errors.AsType[*kernel.Fault](err)
	return faulted && !p.frames.ticks.More() && len(rest) > 0 && rest[0].Kind == mrec.Reset
}

// jump loads the keyframe in a chunk, after the changes to plugins before it.
func (p *Player) jump(chunk int) error {
	file := p.frames.file
	if chunk == 0 && file.Chunks[0].Kind != mrec.Reset {
		return nil
	}
	for _, c := range file.Chunks[:chunk] {
		if c.Kind != mrec.Changes {
			continue
		}
		ticks, err := file.Ticks(c)
		for err == nil && ticks.More() {
			var t *mrec.Tick
			if t, err = ticks.Next(); err == nil {
				p.send(t.Messages, true)
			}
		}
		if err != nil {
			return err
		}
	}
	k, err := file.Keyframe(file.Chunks[chunk])
	if err != nil {
		return err
	}
	p.frames.chunk, p.started = chunk+1, true
	return p.load(k)
}

// load never migrates: the recorded checksums are those of the recorded version.
func (p *Player) load(k *keyframe.Keyframe) error {
	if err := tooling.Of(p.World).CheckVersion(k.Identity().Version); err != nil {
		return fmt.Errorf("the recording cannot be played from its keyframe of tick %d: %w", k.Tick(), err)
	}
	return k.Load(p.World)
}

// Retrace plays the recording, and writes a trace of that run.
func (r *Recording) Retrace(ctx context.Context, build Build, out io.Writer) error {
	p, err := r.play(build)
	if err != nil {
		return err
	}
	first, err := p.cue(ctx)
	if unlessEOF(err) != nil {
		return err
	}
	recorder, err := NewRecorder(out, p.World, RecordOptions{Trace: true, FromKeyframe: first != nil && first.reset, Notes: r.summary.Notes})
	if err != nil {
		return err
	}
	for err == nil || p.recovers(err) {
		err = p.Step(ctx)
	}
	return errors.Join(unlessEOF(err), recorder.Close())
}

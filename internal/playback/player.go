package playback

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// ErrDiverged is wrapped by the error for a step that does not give what was recorded.
var ErrDiverged = errors.New("the run differs from the recording")

// A Player takes a world forward through a run.
type Player struct {
	World *kernel.World

	frames       *Reader // nil for a fixture, whose commands are in the world's queue
	steps        int64   // of a fixture, those that are left; of a recording, all
	started      bool
	fromKeyframe bool                       // the run starts from a loaded state
	rejections   map[int64][]kernel.Message // of a fixture, by tick

	prepared *Frame // the frame of the coming step, once it is read; else nil
	input    Input  // of that frame
}

// FromKeyframe reports whether the run starts from a loaded state, and not from a world as built.
func (p *Player) FromKeyframe() bool { return p.fromKeyframe }

// prepare reads the next frame, and makes the changes that came before its step.
func (p *Player) prepare(ctx context.Context) error {
	switch {
	case p.prepared != nil:
		return nil
	case p.frames == nil && p.steps <= 0:
		return io.EOF
	case p.frames == nil:
		return ctx.Err()
	}
	f, err := p.frames.next(ctx)
	if err != nil {
		return err
	}
	first := !p.started
	p.prepared, p.input, p.started = f, f.input(first), true
	switch {
	case first && f.Reset:
		p.fromKeyframe, err = true, loadRecorded(p.World, p.frames.file, f.keyframe)
	case first && f.keyframe != nil:
		err = f.keyframe.Content().CheckDrift(keyframe.ContentOf(p.World))
	default:
		err = p.input.Prepare(p.World)
	}
	if err == nil && f.Number != p.World.Tick() {
		err = fmt.Errorf("%w: tick %d follows tick %d", mrec.ErrDamaged, f.Number, p.World.Tick()-1)
	}
	return err
}

// prepareUnseen keeps a reset, and the reloads before it, out of what a tracer notes for the step.
func (p *Player) prepareUnseen(ctx context.Context, t *Tracer) error {
	t.Paused = true
	defer func() { t.Paused = false }()
	return p.prepare(ctx)
}

// Step plays one tick. After the last it returns [io.EOF]. After [ErrDiverged] it can go on.
func (p *Player) Step(ctx context.Context) error {
	if err := p.prepare(ctx); err != nil {
		return err
	}
	f := p.prepared
	err := p.play()
	if err == nil && f != nil && f.Digested && f.Checksum != p.World.Checksum() {
		return fmt.Errorf("%w at tick %d; molen replay says why", ErrDiverged, f.Number)
	}
	return err
}

// FixtureInput returns what a fixture's next step is given, beside the commands in the queue.
func (p *Player) FixtureInput() Input { return Input{Messages: p.rejections[p.World.Tick()]} }

// play runs the step that has been prepared.
func (p *Player) play() error {
	if p.frames == nil {
		p.steps--
		p.input = p.FixtureInput()
	}
	p.prepared = nil
	return p.input.Step(p.World)
}

// Advance plays some steps. It goes on past a fault from which the recorded world was
// brought back by a load. Progress may be nil.
func (p *Player) Advance(ctx context.Context, steps int64, progress func(done, total int64)) error {
	for i := range steps {
		if err := p.Step(ctx); err != nil && !p.recovers(err) {
			return err
		}
		if progress != nil {
			progress(i+1, steps)
		}
	}
	return nil
}

func (p *Player) recovers(err error) bool {
	if p.frames == nil || !isFault(err) || p.frames.ticks.More() {
		return false
	}
	rest := p.frames.file.Chunks[p.frames.chunk:]
	return len(rest) > 0 && rest[0].Kind == mrec.Reset
}

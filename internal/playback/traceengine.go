package playback

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A traceEngine repeats a trace's writes, and runs no code. So it shows what another build, or
// another computer, did.
type traceEngine struct {
	timeline  *Timeline
	recording *Recording
	first     *kernel.State
	world     *kernel.World // only ever loaded, for drawing
	state     Mirror

	frames *Reader // nil after a jump, until a step needs it
	next   *Frame  // the one just read from frames; nil at the end
}

// TraceTimeline returns a timeline of the trace's own writes, which is still to be indexed.
func (r *Recording) TraceTimeline(ctx context.Context, build Build) (*Timeline, error) {
	f, err := r.Frames().Next(ctx)
	if UnlessEOF(err) != nil {
		return nil, err
	}
	if f == nil || f.State == nil {
		return nil, fmt.Errorf("%w: the trace does not begin with a keyframe and a tick", mrec.ErrDamaged)
	}
	w, err := build(r.summary.Match)
	t := newTimeline(r.summary.FirstTick, r.summary.Steps, f.Reset)
	t.engine = &traceEngine{timeline: t, recording: r, first: f.State, world: w}
	return t, err
}

func (e *traceEngine) restart() error {
	e.state, e.frames = NewMirror(e.first), nil
	return nil
}

func (e *traceEngine) snapshot() (restore func() error, entities int) {
	kept := maps.Clone(e.state)
	const weight = 4 // JSON is larger than a world's columns
	return func() error { e.state, e.frames = maps.Clone(kept), nil; return nil }, weight * len(kept)
}

// readUpTo makes a step's frame the next, reading only the chunk that holds it.
func (e *traceEngine) readUpTo(step int64) (err error) {
	e.frames = e.recording.Frames()
	for _, c := range e.recording.file.Chunks {
		if step < c.Count {
			break
		}
		step -= c.Count
		e.frames.chunk++
	}
	for ; step >= 0 && err == nil; step-- {
		e.next, err = e.frames.Next(context.Background())
	}
	return err
}

func (e *traceEngine) step(step int64) (checksum uint64, err error) {
	if e.frames == nil {
		if err := e.readUpTo(step); err != nil {
			return 0, err
		}
	}
	t, f := e.timeline, e.next
	e.next, err = e.frames.Next(context.Background())
	if UnlessEOF(err) != nil {
		return 0, err
	}
	if f.Fault != "" && e.next == nil {
		return 0, errors.New(f.Fault)
	}
	for _, c := range f.Commands {
		t.noteCommand(c)
	}
	for _, act := range f.Acts {
		if act.Kind == mrec.Emitted {
			t.noteEvent(act.Component, func() value.Value { return act.Value })
		}
	}
	e.state.ApplyActs(f.Acts)
	if t.tracing {
		t.writers.step(f.Tick)
	}
	if e.next != nil && e.next.Reset {
		e.state = NewMirror(e.next.State)
		if t.tracing {
			t.writers.load(e.next.State, true)
		}
	}
	return f.Checksum, nil
}

func (e *traceEngine) Components(id string) value.Value { return e.state[id] }

func (e *traceEngine) State() (*kernel.State, error) {
	state := e.state.State(e.timeline.Position)
	if state.Tick == e.timeline.First { // a trace does not follow the RNG
		state.Rand = e.first.Rand
	}
	return state, nil
}

func (e *traceEngine) World() (*kernel.World, error) {
	state := e.state.State(e.timeline.Position)
	state.Providers, state.Rand = value.Object(), e.world.Rand().State()
	if err := e.world.Load(state); err != nil {
		return e.world, fmt.Errorf("the trace cannot be drawn, since its components no longer fit the game: %w", err)
	}
	return e.world, nil
}

package replay

import (
	"context"
	"io"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A frame is one tick of a run, recorded or live.
type frame struct {
	*mrec.Tick
	// state is that before the tick, in the first frame and after a reset.
	state    *kernel.State
	keyframe *keyframe.Keyframe // the same, if it came from a file
	reset    bool               // the state was put there from outside
}

// A source yields a run's frames, each good until the next, and then io.EOF.
type source interface {
	next(ctx context.Context) (*frame, error)
}

// A live source runs a world under a meter.
type live struct {
	*meter
	trace bool
	last  frame
	left  int64 // steps; negative if step itself says when the run ends
	heard int64 // events so far
	fresh bool  // the next frame needs its state
	// step takes the world through one tick. It may set last.state.
	step func(ctx context.Context) error
}

func newLive(w *kernel.World, trace bool, steps int64) *live {
	l := &live{trace: trace, left: steps, fresh: trace}
	l.step = func(context.Context) error { return l.world.Step() }
	l.watch(w)
	return l
}

// watch moves the source to another world.
func (l *live) watch(w *kernel.World) {
	l.meter = newMeter(w, l.trace, func(t *mrec.Tick) {
		copied := *t
		l.last.Tick, l.heard = &copied, l.heard+t.Events
	})
}

func (l *live) next(ctx context.Context) (f *frame, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.left == 0 {
		return nil, io.EOF
	}
	l.left--
	l.last = frame{}
	if l.fresh {
		if l.last.state, err = l.world.Save(); err != nil {
			return nil, err
		}
		l.fresh = false
	}
	if err := l.step(ctx); l.last.Tick == nil { // a fault in the step itself is part of its frame
		return nil, err
	}
	return &l.last, nil
}

// playing returns the source of a new world going through a recording.
func (r *Recording) playing(ctx context.Context, build Build, trace bool) (*live, error) {
	p, err := r.play(build)
	if err != nil {
		return nil, err
	}
	if _, err := p.cue(ctx); unlessEOF(err) != nil {
		return nil, err
	}
	l := newLive(p.World, trace, -1)
	l.step = func(ctx context.Context) error {
		l.paused = true
		coming, err := p.cue(ctx)
		if l.paused = false; err != nil {
			return err
		}
		if coming.reset {
			l.last.state, l.last.reset = coming.state, true
		}
		_, err = p.advance(ctx)
		return err
	}
	return l, nil
}

// running returns the source of a traced run of a fixture.
func (f *Fixture) running(build Build) (*live, error) {
	run, err := f.Start(build)
	if err != nil {
		return nil, err
	}
	return newLive(run.World, true, f.Ticks), nil
}

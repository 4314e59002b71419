package playback

import (
	"context"
	"io"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
)

// Live is the [Source] of the frames that a world makes as it runs now.
type Live struct {
	*Tracer
	Left   int64 // steps; negative if the step function says when the run ends
	Events int64 // so far
	Last   Frame // the one being made, whose State the step function may set

	step       func(ctx context.Context) error // takes the world through one tick
	trace      bool
	needsState bool // the next frame is the first of a trace
}

// NewLive calls step for each frame, up to some number of steps.
func NewLive(w *kernel.World, trace bool, steps int64, step func(context.Context) error) *Live {
	l := &Live{Left: steps, step: step, trace: trace, needsState: trace}
	l.Watch(w)
	return l
}

// Live returns the source of the player's remaining steps. It compares no checksums.
func (p *Player) Live(trace bool) (l *Live) {
	l = NewLive(p.World, trace, -1, func(ctx context.Context) error {
		l.Paused = true
		err := p.prepare(ctx)
		l.Paused = false
		if err != nil {
			return err
		}
		if f := p.prepared; f != nil && f.Reset {
			l.Last.State, l.Last.Reset = f.State, true
		}
		return p.play()
	})
	return l
}

// Watch moves the source to another world.
func (l *Live) Watch(w *kernel.World) {
	l.Tracer = NewTracer(w, l.trace, func(t *mrec.Tick) {
		copied := *t
		l.Last.Tick, l.Events = &copied, l.Events+t.Events
	})
}

// Next implements [Source].
func (l *Live) Next(ctx context.Context) (f *Frame, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.Left == 0 {
		return nil, io.EOF
	}
	l.Left--
	l.Last = Frame{}
	if l.needsState {
		if l.Last.State, err = l.World.Save(); err != nil {
			return nil, err
		}
		l.needsState = false
	}
	err = l.step(ctx)
	if l.Last.Tick == nil { // a fault in the step itself is part of its frame
		return nil, err
	}
	return &l.Last, nil
}

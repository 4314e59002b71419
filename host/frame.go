package host

import (
	"iter"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Frame is what a renderer draws. Its states are shared and never change, so
// it may be kept, and read on any goroutine.
type Frame struct {
	// Previous and Current are the states before and after the last step. They are
	// the same one at first, and after a change by [Host.Do].
	Previous, Current *kernel.State
	// Fraction is how far from Previous to Current to draw, from 0 to 1. It is 1
	// while the host is paused.
	Fraction float64
}

// frames keeps the last two states, once a renderer has asked.
type frames struct {
	wanted, stale     bool
	previous, current *kernel.State
}

func (f *frames) refresh(w *kernel.World) error {
	if !f.stale {
		return nil
	}
	err := f.push(w)
	if err == nil {
		f.previous, f.stale = f.current, false
	}
	return err
}

func (f *frames) push(w *kernel.World) error {
	if !f.wanted {
		return nil
	}
	state, err := w.Save()
	if err == nil {
		f.previous, f.current = f.current, state
	}
	return err
}

// Frame returns what to draw now. From its first call on, the host copies the
// state after every step. After a fault it gives the last good states, which
// are empty if there were none.
func (h *Host) Frame() Frame {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := &h.frames
	if !f.wanted {
		empty := &kernel.State{}
		*f = frames{wanted: true, stale: true, previous: empty, current: empty}
	}
	if !h.closed {
		_ = guard(func() error { return f.refresh(h.world) }) // the next step reports it
	}
	return Frame{f.previous, f.current, h.fraction()}
}

// fraction returns how much of the time until the next tick has passed.
func (h *Host) fraction() float64 {
	if h.pace.paused {
		return 1
	}
	h.pace.accrue(h.options.Clock.Now())
	return min(h.pace.owed/tickCost, 1)
}

// ReadFeed returns what to draw now, from [Options].Feed, which must be set. Unlike
// [Host.Frame] it copies only what a renderer needs, and allocates nothing.
func (h *Host) ReadFeed() *feed.Frame {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.options.Feed.Read(h.fraction())
}

// Positions yields each entity of Current that has a transform, in creation
// order, and where to draw it. One that is new, or whose transform says
// teleport, is not interpolated.
func (f Frame) Positions() iter.Seq2[kernel.Entity, dmath.Vec3] {
	return func(yield func(kernel.Entity, dmath.Vec3) bool) {
		before := make(map[string]value.Value, len(f.Previous.Entities))
		for _, e := range f.Previous.Entities {
			before[e.ID] = e.Components.Get("transform")
		}
		for _, e := range f.Current.Entities {
			to, from := e.Components.Get("transform"), before[e.ID]
			if !to.Defined() {
				continue
			}
			if !from.Defined() || to.Get("teleport").Bool() {
				from = to
			}
			along := func(axis int) float64 {
				a, b := from.Get("pos").At(axis).Float(), to.Get("pos").At(axis).Float()
				return a + (b-a)*f.Fraction
			}
			if !yield(e, dmath.Vec3{along(0), along(1), along(2)}) {
				return
			}
		}
	}
}

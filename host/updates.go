package host

import (
	"slices"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// An Update is a keyframe or a delta, for a [keyframe.Mirror]. A keyframe comes
// first, after each step that leaves the tick a multiple of the interval, and
// after a change by [Host.Do]. A delta comes after every other step.
type Update struct {
	Keyframe *keyframe.Keyframe
	Delta    *keyframe.Delta
	Events   []keyframe.Event // since the last update, in the order emitted; a delta holds them too
}

// updates makes those of one world.
type updates struct {
	world    *kernel.World
	interval int64
	last     *keyframe.Keyframe // what mirrors hold; nil if they need a keyframe
	stop     func()

	tools  tooling.World
	events []keyframe.Event
	groups []eventGroup
}

// An eventGroup is a finished event with those that it caused, whose own cause may
// still be running.
type eventGroup struct{ depth, start int }

func newUpdates(w *kernel.World, interval int64) *updates {
	f := &updates{world: w, interval: interval, tools: tooling.Of(w)}
	f.stop = w.Observe(kernel.Observer{Event: f.collect})
	return f
}

// collect is told of an event after those it caused, and puts it before them.
func (f *updates) collect(e *kernel.Event) {
	n := eventGroup{len(f.tools.Emitting()), len(f.events)}
	for last := len(f.groups) - 1; last >= 0 && f.groups[last].depth > n.depth; last-- {
		n.start, f.groups = f.groups[last].start, f.groups[:last]
	}
	payload, _ := e.JSON() // one that is not JSON travels as none
	f.events = slices.Insert(f.events, n.start, keyframe.Event{Type: e.Type, Payload: payload})
	f.groups = append(f.groups, n)
}

// next returns nil if mirrors are up to date.
func (f *updates) next() (*Update, error) {
	if f.last != nil && f.last.Tick() == f.world.Tick() {
		return nil, nil
	}
	now, err := keyframe.Take(f.world)
	if err != nil {
		return nil, err
	}
	u := &Update{Events: f.events}
	if f.last == nil || now.Tick()%f.interval == 0 {
		u.Keyframe = now
	} else {
		u.Delta = keyframe.NewDelta(f.last, now, f.events...)
	}
	f.last, f.events, f.groups = now, nil, f.groups[:0]
	return u, nil
}

// publishing runs task on the world, unlocks it, and then hands out the
// update, if there is one.
func (h *Host) publishing(task func() error) error {
	var update *Update
	err := h.locked(func() (err error) {
		if err = task(); h.mirrors == nil {
			return err
		}
		if err != nil { // the events of a step that failed never happened
			h.mirrors.events, h.mirrors.groups = nil, nil
		} else if h.world.Fault() == nil {
			update, err = h.mirrors.next()
		}
		return err
	})
	if update == nil {
		return err
	}
	return guard(func() error { h.options.OnUpdate(*update); return nil })
}

package host

import (
	"cmp"
	"slices"
	"sync"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// An Update is a keyframe or a delta, for a [keyframe.Mirror]. A keyframe comes
// first, after each step that leaves the tick a multiple of the interval, and
// after a change by [Host.Do]. A delta comes after every other step.
type Update struct {
	Keyframe *keyframe.Keyframe
	Delta    *keyframe.Delta
	Events   []keyframe.Event // since the last update, in the order emitted; a delta holds them too
}

// updates makes those of one world, for all its mirrors.
type updates struct {
	world      *kernel.World
	tools      tooling.World
	interval   int64
	visibility Visibility

	mirrors []*mirror
	tick    int64  // of the last updates; -1 if the world has changed since
	stop    func() // collecting events

	marks map[string]value.Value // that covered each entity when they were last listed

	events []keyframe.Event
	groups []eventGroup
}

// An eventGroup is a finished event with those that it caused, whose own cause may
// still be running.
type eventGroup struct{ depth, start int }

func (u *updates) wanted() bool { return len(u.mirrors) > 0 }

func (u *updates) add(m *mirror) {
	if !u.wanted() {
		u.stop, u.tick = u.world.Observe(kernel.Observer{Event: u.collect}), -1
	}
	u.mirrors = append(u.mirrors, m)
}

// remove removes one mirror, or with nil all of them.
func (u *updates) remove(m *mirror) {
	wanted := u.wanted()
	u.mirrors = slices.DeleteFunc(u.mirrors, func(other *mirror) bool { return other == m || m == nil })
	if wanted && !u.wanted() {
		u.stop()
		u.events, u.groups = nil, nil
	}
}

// restart has every mirror get a keyframe next.
func (u *updates) restart() {
	u.tick = -1
	for _, m := range u.mirrors {
		m.last = nil
	}
}

// collect is told of an event after those it caused, and puts it before them.
func (u *updates) collect(e *kernel.Event) {
	n := eventGroup{len(u.tools.Emitting()), len(u.events)}
	for last := len(u.groups) - 1; last >= 0 && u.groups[last].depth > n.depth; last-- {
		n.start, u.groups = u.groups[last].start, u.groups[:last]
	}
	payload, _ := e.JSON() // one that is not JSON travels as none
	u.events = slices.Insert(u.events, n.start, keyframe.Event{Type: e.Type, Payload: payload})
	u.groups = append(u.groups, n)
}

// A delivery is an update that has yet to be handed out.
type delivery struct {
	to *mirror
	Update
}

// next returns an update for each mirror that is not up to date. One for which there is an
// error gets a keyframe later, and the others go on.
func (u *updates) next() (made []delivery, err error) {
	var events []keyframe.Event
	due := u.tick != u.world.Tick()
	if due { // otherwise there may be a new mirror, and events wait for the rest
		events, u.events, u.groups, u.tick = u.events, nil, u.groups[:0], u.world.Tick()
	}
	entities := sync.OnceValue(u.listEntities)
	for _, m := range u.mirrors {
		if !due && m.last != nil {
			continue
		}
		last, update := m.last, Update{Events: events}
		m.last = nil
		failure := guard(func() (err error) {
			if m.player == "" {
				m.last, err = keyframe.Take(u.world)
			} else {
				m.last, update.Events, err = u.seenBy(m, entities(), events)
			}
			return err
		})
		switch {
		case failure != nil:
			err = cmp.Or(err, failure)
			continue
		case last == nil || u.tick%u.interval == 0:
			update.Keyframe = m.last
		default:
			update.Delta = keyframe.NewDelta(last, m.last, update.Events...)
		}
		made = append(made, delivery{m, update})
	}
	return made, err
}

// publishing runs task on the world, unlocks it, and then hands out the updates.
func (h *Host) publishing(task func() error) error {
	var made []delivery
	err := h.locked(func() (err error) {
		if err = task(); !h.mirrors.wanted() {
			return err
		}
		if err != nil { // the events of a step that failed never happened
			h.mirrors.events, h.mirrors.groups = nil, nil
		} else if h.world.Fault() == nil {
			made, err = h.mirrors.next()
		}
		return err
	})
	for _, d := range made {
		if !d.to.stopped.Load() {
			err = cmp.Or(err, guard(func() error { d.to.send(d.Update); return nil }))
		}
	}
	return err
}

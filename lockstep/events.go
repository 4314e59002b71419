package lockstep

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An EventStatus says how sure an [Event] is.
type EventStatus string

// An event is either confirmed at once, or predicted and later confirmed or
// withdrawn. The host hears each of those once, however often the tick is run.
const (
	Predicted EventStatus = "predicted"
	Confirmed EventStatus = "confirmed"
	Withdrawn EventStatus = "withdrawn"
)

// An Event is one that the world emitted. Two runs of a tick have the same event
// if its type and payload are equal.
type Event struct {
	Status  EventStatus
	ID      int64 // the same in all that this session says of the event
	First   bool  // nothing was said of it before: the moment to play its sound
	Tick    int64
	Type    string
	Payload value.Value // undefined if there is none
}

// A sighting is what one run of a tick showed the host.
type sighting struct {
	tick    int64
	events  []Event
	spawned []kernel.ID
}

// A ledger remembers what the host has been told of the ticks not yet confirmed.
type ledger struct {
	tell    func(Event) // may be nil
	pending []sighting  // of consecutive ticks
	born    map[kernel.ID]int
	lastID  int64
	told    int64 // the ticks before this are confirmed, and get no second hearing

	watching bool
	running  sighting
}

func (l *ledger) watch(w *kernel.World) {
	o := kernel.Observer{Spawned: func(id kernel.ID) {
		if l.watching {
			l.running.spawned = append(l.running.spawned, id)
		}
	}}
	if l.tell != nil {
		o.Event = func(e *kernel.Event) {
			if l.watching {
				payload, _ := e.JSON() // one that cannot be JSON counts as absent
				l.running.events = append(l.running.events, Event{Type: e.Type, Payload: payload})
			}
		}
	}
	w.Observe(o)
}

func (l *ledger) open() { l.watching, l.running = true, sighting{} }

// close compares a run of a tick with the one before, if there was one.
func (l *ledger) close(tick int64, finished, certain bool) {
	now := l.running
	if l.watching, now.tick = false, tick; !finished || tick < l.told {
		return
	}
	at := slices.IndexFunc(l.pending, func(s sighting) bool { return s.tick == tick })
	if at < 0 {
		at, l.pending = len(l.pending), append(l.pending, sighting{})
	}
	l.pending[at].events = carryIDs(l.pending[at].events, now.events)
	l.drop(l.pending[at], Withdrawn)
	l.pending[at] = now
	for _, id := range now.spawned {
		l.born[id]++
	}
	for i := range now.events {
		if e := &now.events[i]; e.ID == 0 && !certain {
			l.say(e, tick, Predicted)
		}
	}
}

// carryIDs gives the events that happened again their old ids, and returns those
// that did not.
func carryIDs(before, now []Event) (gone []Event) {
	if len(before) == 0 {
		return nil
	}
	key := func(e Event) [2]string { return [2]string{e.Type, e.Payload.String()} }
	places := map[[2]string][]int{}
	for i, e := range now {
		k := key(e)
		places[k] = append(places[k], i)
	}
	for _, e := range before {
		if k := key(e); len(places[k]) > 0 {
			now[places[k][0]].ID, places[k] = e.ID, places[k][1:]
		} else {
			gone = append(gone, e)
		}
	}
	return gone
}

func (l *ledger) say(e *Event, tick int64, status EventStatus) {
	if e.Status, e.Tick, e.First = status, tick, e.ID == 0; e.First {
		l.lastID++
		e.ID = l.lastID
	}
	l.tell(*e)
}

// drop has the last word on a sighting.
func (l *ledger) drop(s sighting, status EventStatus) {
	for _, id := range s.spawned {
		if l.born[id]--; l.born[id] == 0 {
			delete(l.born, id)
		}
	}
	for i := range s.events {
		l.say(&s.events[i], s.tick, status)
	}
}

func (l *ledger) confirm(tick int64) {
	if l.told = max(l.told, tick+1); len(l.pending) > 0 && l.pending[0].tick == tick {
		first := l.pending[0]
		l.pending = slices.Delete(l.pending, 0, 1)
		l.drop(first, Confirmed)
	}
}

func (l *ledger) withdrawFrom(tick int64) {
	for n := len(l.pending); n > 0 && l.pending[n-1].tick >= tick; n-- {
		last := l.pending[n-1]
		l.pending = l.pending[:n-1]
		l.drop(last, Withdrawn)
	}
}

package lockstep

import (
	"slices"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An EventStatus says how sure an [Event] is.
type EventStatus string

// An event is either confirmed at once, or predicted and later confirmed or
// withdrawn. The host is told each of those once, however often the tick is run.
const (
	Predicted EventStatus = "predicted"
	Confirmed EventStatus = "confirmed"
	Withdrawn EventStatus = "withdrawn"
)

// An Event is one that the world emitted. Two runs of a tick have the same event
// if its type and payload are equal.
type Event struct {
	Status  EventStatus
	ID      int64 // the same each time that this session reports the event
	First   bool  // it was not reported before: the time to play its sound
	Tick    int64
	Type    string
	Payload value.Value // undefined if there is none
}

var feedStatuses = map[EventStatus]feed.EventStatus{Predicted: feed.Predicted, Confirmed: feed.Confirmed, Withdrawn: feed.Withdrawn}

// eventHandler returns what tells both OnEvent and the feed, or nil if neither wants to know.
func (o Options) eventHandler() func(Event) {
	if o.Feed == nil || !o.Feed.Wants("") {
		return o.OnEvent
	}
	return func(e Event) {
		o.Feed.Report(feed.Event{Status: feedStatuses[e.Status], First: e.First, ID: e.ID, Tick: e.Tick, Type: e.Type, Payload: e.Payload})
		if o.OnEvent != nil {
			o.OnEvent(e)
		}
	}
}

// A tickRun is what one run of a tick emitted and spawned.
type tickRun struct {
	tick    int64
	events  []Event
	spawned []kernel.ID
}

// An eventTracker remembers what the host has been told of the ticks not yet confirmed.
type eventTracker struct {
	onEvent         func(Event)       // may be nil
	pending         []tickRun         // of consecutive ticks
	predictedSpawns map[kernel.ID]int // how many pending ticks spawned each id
	lastID          int64
	confirmedUntil  int64 // the ticks before this are confirmed, and their events are not reported again

	watching bool
	running  tickRun
}

func (t *eventTracker) watch(w *kernel.World) {
	o := kernel.Observer{Spawned: func(id kernel.ID) {
		if t.watching {
			t.running.spawned = append(t.running.spawned, id)
		}
	}}
	if t.onEvent != nil {
		o.Event = func(e *kernel.Event) {
			if t.watching {
				payload, _ := e.JSON() // one that cannot be JSON counts as absent
				t.running.events = append(t.running.events, Event{Type: e.Type, Payload: payload})
			}
		}
	}
	w.Observe(o)
}

func (t *eventTracker) beginTick() { t.watching, t.running = true, tickRun{} }

// endTick compares a run of a tick with the one before, if there was one.
func (t *eventTracker) endTick(tick int64, finished, certain bool) {
	t.watching, t.running.tick = false, tick
	now := t.running
	if !finished || tick < t.confirmedUntil {
		return
	}
	at := slices.IndexFunc(t.pending, func(s tickRun) bool { return s.tick == tick })
	if at < 0 {
		at, t.pending = len(t.pending), append(t.pending, tickRun{})
	}
	t.pending[at].events = carryIDs(t.pending[at].events, now.events)
	t.finish(t.pending[at], Withdrawn)
	t.pending[at] = now
	for _, id := range now.spawned {
		t.predictedSpawns[id]++
	}
	for i := range now.events {
		if e := &now.events[i]; e.ID == 0 && !certain {
			t.notify(e, tick, Predicted)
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

func (t *eventTracker) notify(e *Event, tick int64, status EventStatus) {
	e.Status, e.Tick, e.First = status, tick, e.ID == 0
	if e.First {
		t.lastID++
		e.ID = t.lastID
	}
	t.onEvent(*e)
}

// finish reports a tick's events as confirmed or withdrawn, and forgets its spawns.
func (t *eventTracker) finish(s tickRun, status EventStatus) {
	for _, id := range s.spawned {
		t.predictedSpawns[id]--
		if t.predictedSpawns[id] == 0 {
			delete(t.predictedSpawns, id)
		}
	}
	for i := range s.events {
		t.notify(&s.events[i], s.tick, status)
	}
}

func (t *eventTracker) confirm(tick int64) {
	t.confirmedUntil = max(t.confirmedUntil, tick+1)
	if len(t.pending) > 0 && t.pending[0].tick == tick {
		first := t.pending[0]
		t.pending = slices.Delete(t.pending, 0, 1)
		t.finish(first, Confirmed)
	}
}

func (t *eventTracker) withdrawFrom(tick int64) {
	for n := len(t.pending); n > 0 && t.pending[n-1].tick >= tick; n-- {
		last := t.pending[n-1]
		t.pending = t.pending[:n-1]
		t.finish(last, Withdrawn)
	}
}

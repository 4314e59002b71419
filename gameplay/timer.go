package gameplay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Timer emits an event, with a [TimerFired], when its ticks run out.
type Timer struct {
	ID          string              `json:"id" molen:"nonempty"`
	TicksLeft   float64             `json:"ticksLeft" molen:"integer,min=1"`
	Event       string              `json:"event" molen:"nonempty"`
	Payload     value.Value         `json:"payload"`
	RepeatEvery kernel.Opt[float64] `json:"repeatEvery" molen:"integer,min=1"`
}

// A TimerList is an entity's timers, in the order they fire within a tick.
type TimerList struct {
	Timers []Timer `json:"timers"`
}

// A TimerSequence numbers the timers that [After] and [Every] make.
type TimerSequence struct {
	Next float64 `json:"next"`
}

// TimerFired is the payload of a timer's event. To receive it as a Go value, use
// kernel.DefineEvent[TimerFired] with the event's name.
type TimerFired struct {
	Entity  kernel.ID   `json:"entity"`
	TimerID string      `json:"timerId"`
	Payload value.Value `json:"payload"` // undefined if the timer's was null
}

// The components "timer" and "timerSequence".
var (
	Timers         = kernel.Define[TimerList]("timer")
	TimerSequences = kernel.Define[TimerSequence]("timerSequence")
)

// timerHost is the entity that holds the timers of After and Every.
const timerHost = "$timers"

// After emits an event once the timers system has run that many times, and at
// least once. It returns the timer's id. An undefined payload means none.
func After(w *kernel.World, ticks float64, event string, payload value.Value) (timerID string, err error) {
	return schedule(w, Timer{TicksLeft: max(1, ticks), Event: event, Payload: payload})
}

// Every is [After], again and again until [CancelTimer].
func Every(w *kernel.World, ticks float64, event string, payload value.Value) (timerID string, err error) {
	return schedule(w, Timer{TicksLeft: max(1, ticks), Event: event, Payload: payload, RepeatEvery: kernel.Some(ticks)})
}

func schedule(w *kernel.World, t Timer) (string, error) {
	host := w.ID(timerHost)
	if !w.Taken(host) {
		if _, err := w.SpawnAs(host); err != nil {
			return "", err
		}
	}
	sequence, _ := TimerSequences.Get(w, host)
	// Adding 0 turns −0 into 0, which is how JavaScript prints it.
	t.ID = "t" + value.Number(sequence.Next+0).String() + "_" + strconv.FormatInt(w.Tick(), 10)
	if err := TimerSequences.Set(w, host, TimerSequence{sequence.Next + 1}); err != nil {
		return "", err
	}
	if err := t.checkStorable(); err != nil {
		return "", fmt.Errorf("timer for %q: %w", t.Event, err)
	}
	return t.ID, timerEditorOf(w).add(host, t)
}

// checkStorable refuses at once what state cannot hold, since nothing checks an Amender.
func (t *Timer) checkStorable() error {
	if err := value.Number(t.RepeatEvery.Or(t.TicksLeft)).CheckFinite(); err != nil {
		return value.Within(err, "ticks")
	}
	return value.Within(kernel.CheckStorable(t.Payload), "payload")
}

// CancelTimer stops a timer that [After] or [Every] made. One that is due in
// this tick fires all the same, if its list has begun to fire.
//
// View the list again afterwards. Through an earlier read-only pointer, a list of
// more than 16 may still show the timer, with an infinite TicksLeft.
func CancelTimer(w *kernel.World, timerID string) { CancelTimerOn(w, w.Find(timerHost), timerID) }

// CancelTimerOn is [CancelTimer] for the timers of any entity.
func CancelTimerOn(w *kernel.World, id kernel.ID, timerID string) {
	timerEditorOf(w).cancel(id, kernel.Some(timerID))
}

type timerSystem struct {
	lists        *kernel.Rows1[TimerList]
	editor       *timerEditor
	due          []Timer
	eventPayload eventPayload
}

func newTimerSystem(w *kernel.World) *timerSystem {
	return &timerSystem{lists: kernel.Query1(w, Timers.Read()), editor: timerEditorOf(w)}
}

func (s *timerSystem) run(t *kernel.Tick) error {
	w := t.World
	for row := range s.lists.All() {
		s.countDown(s.editor.Amend(row.ID))
		for i := range s.due {
			if err := s.fire(w, row.ID, &s.due[i]); err != nil {
				return err
			}
		}
		if len(row.A.Timers) == 0 { // gaps are never all that is left
			Timers.Remove(w, row.ID)
		}
	}
	return nil
}

// countDown copies the timers that are due to s.due, out of the listeners' reach.
func (s *timerSystem) countDown(list *TimerList) {
	s.due = s.due[:0]
	kept := 0
	for i := range list.Timers {
		t := &list.Timers[i]
		if t.TicksLeft--; t.TicksLeft <= 0 {
			s.due = append(s.due, *t)
			period, repeats := t.RepeatEvery.Get()
			if !repeats {
				continue
			}
			t.TicksLeft = period
		}
		if kept != i {
			list.Timers[kept] = *t
		}
		kept++
	}
	list.Timers = slices.Delete(list.Timers, kept, len(list.Timers))
}

func (s *timerSystem) fire(w *kernel.World, id kernel.ID, t *Timer) error {
	s.eventPayload = eventPayload{world: w, entity: id, timerID: kernel.Some(t.ID)}
	if t.Payload.Kind() != value.KindNull {
		s.eventPayload.payload = t.Payload
	}
	return w.EmitPayload(t.Event, &s.eventPayload)
}

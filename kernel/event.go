package kernel

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// An Event is what listeners share during one emit. It is reused afterwards, so
// a listener that keeps it keeps [Event.JSON].
type Event struct {
	Type string
	// Payload is nil if there is none. A listener may put the same data there
	// in a form of its own, so that later ones see what it changes.
	Payload Payload

	world *World
}

// JSON returns the payload as it is now, or undefined if there is none.
func (e *Event) JSON() (value.Value, error) { return payloadJSON(e.Payload) }

func (e *Event) appendForDigest(b []byte) []byte {
	b = canon.AppendRaw(b, e.Type)
	if typed, ok := e.Payload.(interface{ appendForDigest([]byte) ([]byte, bool) }); ok {
		if with, ok := typed.appendForDigest(b); ok {
			return with
		}
	}
	payload, _ := e.JSON() // one that cannot be JSON counts as absent
	if !payload.Finite() { // the bits of a NaN depend on the platform
		payload, _ = value.Parse(payload.String())
	}
	if !payload.Defined() {
		return append(b, canon.Undefined)
	}
	return shape.Coder(storage.EncodeName).AppendCoded(b, payload)
}

// Entity returns the id in the payload's member "entity", and whether there is such
// a member. The id is zero if the member is not a string. It does not convert a
// payload of [EventOf] to JSON.
func (e *Event) Entity() (id ID, named bool, err error) {
	if b, boxed := e.Payload.(interface{ entity() (ID, bool, bool) }); boxed {
		if id, named, ok := b.entity(); ok {
			return id, named, nil
		}
	}
	payload, err := e.JSON()
	member := payload.Get("entity")
	return e.world.Find(member.Text()), member.Defined(), err
}

type listener struct {
	handle func(*Event) error // nil once it has been removed
}

type listenerList struct {
	listeners []*listener
	removed   int
}

// The dispatcher delivers events. It reuses one Event, and one typed payload of each
// type, for each depth of nesting, so an emit allocates nothing.
type dispatcher struct {
	byType   map[string]*listenerList
	wildcard listenerList
	depth    int
	events   []*Event                       // by depth
	boxes    map[*eventDefinition][]Payload // by depth
	ofSetup  []Event                        // emitted while the world was built
}

func (d *dispatcher) keepSetupEvent(e *Event) {
	payload, _ := e.JSON() // one that cannot be JSON counts as absent
	d.ofSetup = append(d.ofSetup, Event{e.Type, JSONPayload(payload), e.world})
}

// On subscribes to the events of one type, or with "*" to all, after those who
// subscribed by type. It returns the function that unsubscribes. Both take
// effect at once, also in the middle of an emit.
func (w *World) On(eventType string, handle func(e *Event) error) (stop func()) {
	w.config.Audit.note(eventListenedFor, eventType)
	d := &w.events
	list := d.byType[eventType]
	if list == nil {
		list = &d.wildcard
		if eventType != "*" {
			list = &listenerList{}
		}
		d.byType[eventType] = list
	}
	if d.depth == 0 {
		list.dropRemoved()
	}
	l := &listener{handle}
	list.listeners = append(list.listeners, l)
	return func() {
		if l.handle != nil {
			l.handle = nil
			list.removed++
		}
	}
}

// dropRemoved shortens the list once most of it is removed listeners. No emit may be walking the list.
func (list *listenerList) dropRemoved() {
	if 2*list.removed > len(list.listeners) {
		list.listeners = slices.DeleteFunc(list.listeners, func(l *listener) bool { return l.handle == nil })
		list.removed = 0
	}
}

// Emit calls the listeners of an event, depth first, and returns the first
// error from one. An undefined payload means none.
func (w *World) Emit(eventType string, payload value.Value) error {
	return w.EmitPayload(eventType, JSONPayload(payload))
}

// EmitPayload is [World.Emit] for a payload that becomes JSON only if a listener
// asks. It suits an event whose type is data, for which there is no [EventOf].
func (w *World) EmitPayload(eventType string, payload Payload) error {
	w.storage.MustBeOutsidePass()
	w.config.Audit.note(eventEmitted, eventType)
	d := &w.events
	depth := d.depth
	if depth >= w.config.Limits.EventDepth {
		return fmt.Errorf("%w: event %q is nested in %d others", ErrLimit, eventType, depth)
	}
	if depth == len(d.events) {
		d.events = append(d.events, &Event{})
	}
	e := d.events[depth]
	*e = Event{eventType, payload, w}
	d.depth++
	defer func() { d.depth, e.Payload = depth, nil }() // a script may catch what unwinds through here
	if list := d.byType[eventType]; list != nil {
		if err := list.dispatch(e, depth); err != nil {
			return err
		}
	}
	if err := d.wildcard.dispatch(e, depth); err != nil {
		return err
	}
	if len(w.observers.list) > 0 {
		w.observers.event(e)
	}
	return nil
}

func (list *listenerList) dispatch(e *Event, depth int) error {
	if depth == 0 {
		list.dropRemoved()
	}
	for i := 0; i < len(list.listeners); i++ {
		if handle := list.listeners[i].handle; handle != nil {
			if err := handle(e); err != nil {
				return err
			}
		}
	}
	return nil
}

type eventDefinition struct {
	name  string
	shape *shape.Shape
}

// An EventOf is a type of event whose payload is a T.
type EventOf[T any] struct{ def eventDefinition }

// DefineEvent describes an event. T is described as for [Define].
func DefineEvent[T any](name string) *EventOf[T] {
	return &EventOf[T]{eventDefinition{name, mustDescribe[T]("event", name)}}
}

// Name returns the event's type.
func (t *EventOf[T]) Name() string { return t.def.name }

// Emit is [World.Emit] with no conversion and no allocation.
func (t *EventOf[T]) Emit(w *World, payload T) error {
	w.storage.MustBeOutsidePass()
	d := &w.events
	boxes := d.boxes[&t.def]
	for len(boxes) <= d.depth {
		boxes = append(boxes, &box[T]{shape: t.def.shape, world: w})
		d.boxes[&t.def] = boxes
	}
	b := boxes[d.depth].(*box[T])
	b.data = payload
	t.def.shape.Unshare(unsafe.Pointer(&b.data))
	return w.EmitPayload(t.def.name, b)
}

// On is [World.On] with the payload as a T, which is good until handle returns.
// Later listeners see what handle changes in it.
func (t *EventOf[T]) On(w *World, handle func(payload *T) error) (stop func()) {
	return w.On(t.def.name, func(e *Event) error { return useAs(w, t.def.shape, &e.Payload, handle) })
}

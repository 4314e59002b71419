package kernel

import (
	"slices"

	"github.com/molen-sim/molen/internal/state/work"
)

// A Scope is a part of a step that an [Observer] can tell from the others.
type Scope struct {
	Kind ScopeKind
	Name string // of the system, the script or the message's plugin
}

// ScopeKind says what runs in a [Scope].
type ScopeKind uint8

// The kinds. A step holds the commands and then each system, and those include
// the flush that follows them. A script's scope lies inside any of the others.
const (
	ScopeStep ScopeKind = iota // it ends after the tick is counted, or has faulted
	ScopeCommands
	ScopeSystem
	ScopeScript
	ScopeMessage // between steps
)

// An Observer is told what a world does. It may read the world, and must not
// change it. Any of its functions may be nil.
type Observer struct {
	Enter, Leave func(Scope)
	Message      func(Message) // before its scope begins
	Command      func(Command) // before its handlers run
	Event        func(*Event)  // after its listeners have
	Spawned      func(ID)      // as an entity is published, in the middle of a flush: note the id, and read it later
}

// Observe adds an observer, and returns the function that removes it.
func (w *World) Observe(o Observer) (stop func()) {
	l := &w.observers
	l.list = append(slices.Clone(l.list), &o)
	if o.Spawned != nil {
		w.storage.OnPublish = l.spawned
	}
	return func() {
		l.list = slices.DeleteFunc(slices.Clone(l.list), func(other *Observer) bool { return other == &o })
	}
}

// An observerList suspends the meter while it calls the observers: peers differ in
// their observers, so scripts must not pay for what those do.
type observerList struct {
	list  []*Observer // replaced, never changed
	meter *work.Meter
}

func (l *observerList) spawned(id uint64) {
	for _, o := range l.list {
		if o.Spawned != nil {
			o.Spawned(ID{id})
		}
	}
}

func (l *observerList) enter(scope Scope) {
	pay := l.meter.Suspend()
	for _, o := range l.list {
		if o.Enter != nil {
			o.Enter(scope)
		}
	}
	l.meter.Pay = pay
}

func (l *observerList) event(e *Event) {
	pay := l.meter.Suspend()
	for _, o := range l.list {
		if o.Event != nil {
			o.Event(e)
		}
	}
	l.meter.Pay = pay
}

func (l *observerList) leave(scope Scope) {
	pay := l.meter.Suspend()
	for _, o := range slices.Backward(l.list) {
		if o.Leave != nil {
			o.Leave(scope)
		}
	}
	l.meter.Pay = pay
}

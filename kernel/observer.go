package kernel

import "slices"

// A Scope is a stretch of a step that an [Observer] can tell from the others.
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
	w.observers = append(slices.Clone(w.observers), &o)
	return func() {
		w.observers = slices.DeleteFunc(slices.Clone(w.observers), func(other *Observer) bool { return other == &o })
	}
}

// Peers differ in their observers, so scripts do not pay for what those do.

func (w *World) enter(scope Scope) {
	pay := w.meter.Suspend()
	for _, o := range w.observers {
		if o.Enter != nil {
			o.Enter(scope)
		}
	}
	w.meter.Pay = pay
}

func (w *World) observeEvent(e *Event) {
	pay := w.meter.Suspend()
	for _, o := range w.observers {
		if o.Event != nil {
			o.Event(e)
		}
	}
	w.meter.Pay = pay
}

func (w *World) leave(scope Scope) {
	pay := w.meter.Suspend()
	for _, o := range slices.Backward(w.observers) {
		if o.Leave != nil {
			o.Leave(scope)
		}
	}
	w.meter.Pay = pay
}

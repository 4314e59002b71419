package kernel

import "slices"

// A Scope is a stretch of a step that an [Observer] can tell from the others.
type Scope struct {
	Kind ScopeKind
	Name string // of the system or the script
}

// ScopeKind says what runs in a [Scope].
type ScopeKind uint8

// The kinds. A script's scope lies inside another, and the two others include
// the flush that follows them.
const (
	ScopeCommands ScopeKind = iota
	ScopeSystem
	ScopeScript
)

// An Observer is told when each scope begins and ends. It may read the world,
// and must not change it.
type Observer struct{ Enter, Leave func(Scope) }

// Observe adds an observer, and returns the function that removes it.
func (w *World) Observe(o Observer) (stop func()) {
	w.observers = append(slices.Clone(w.observers), &o)
	return func() {
		w.observers = slices.DeleteFunc(slices.Clone(w.observers), func(other *Observer) bool { return other == &o })
	}
}

// Enter tells the observers that a scope begins. A plugin that runs others'
// code calls it, and [World.Leave], around each handler.
func (w *World) Enter(scope Scope) {
	for _, o := range w.observers {
		if o.Enter != nil {
			o.Enter(scope)
		}
	}
}

// Leave tells the observers that a scope has ended.
func (w *World) Leave(scope Scope) {
	for _, o := range slices.Backward(w.observers) {
		if o.Leave != nil {
			o.Leave(scope)
		}
	}
}

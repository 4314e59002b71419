package kernel

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/molen-sim/molen/internal/text/spell"
)

// An Audit gathers, from every world that has it in its [Config], the slips that
// show only once a run is over. The zero Audit is ready, and worlds on several
// goroutines may share it. No result depends on it.
type Audit struct {
	mutex sync.Mutex
	names [usages]map[string]bool
}

type usage int

const (
	componentMissed usage = iota // asked for by name, in a world that did not know it
	componentKnown
	commandDeclared // in a world that has stepped
	commandHandled
	eventAwaited
	eventEmitted
	usages
)

// maxAudited bounds the names that a runaway script can make an audit keep.
const maxAudited = 1000

// note does nothing to a nil audit, and is small enough to be inlined.
func (a *Audit) note(u usage, name string) {
	if a != nil {
		a.add(u, name)
	}
}

func (a *Audit) add(u usage, name string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.names[u] == nil {
		a.names[u] = map[string]bool{}
	}
	if u != componentMissed && u != eventAwaited && u != eventEmitted || len(a.names[u]) < maxAudited {
		a.names[u][name] = true
	}
}

// Slips describes each component that was asked for by name but never declared
// or set, each type of command that never had a handler, and each event that was
// listened for in vain while one of nearly that name went unheard.
func (a *Audit) Slips() (slips []string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	sorted := func(u usage) []string { return slices.Sorted(maps.Keys(a.names[u])) }
	known := sorted(componentKnown)
	for _, name := range sorted(componentMissed) {
		if !a.names[componentKnown][name] {
			slips = append(slips, fmt.Sprintf("component %q is asked for, but nothing declares or sets it%s", name, nearest(name, known)))
		}
	}
	for _, name := range sorted(commandDeclared) {
		if !a.names[commandHandled][name] {
			slips = append(slips, fmt.Sprintf("command %q is declared, but nothing handles it%s", name, nearest(name, sorted(commandHandled))))
		}
	}
	unheard := slices.DeleteFunc(sorted(eventEmitted), func(name string) bool { return a.names[eventAwaited][name] })
	for _, name := range sorted(eventAwaited) {
		if meant, distance, ok := spell.Closest(name, unheard); ok && !a.names[eventEmitted][name] && distance <= 2 && 3*distance < len(name) {
			slips = append(slips, fmt.Sprintf("event %q is listened for but never emitted; did you mean %q?", name, meant))
		}
	}
	return slips
}

func nearest(name string, known []string) string {
	if closest, _, ok := spell.Closest(name, known); ok {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}

// auditCommands waits for the first step, since a world that only judges
// documents has no handlers.
func (w *World) auditCommands() {
	if w.audit == nil || w.commands.audited {
		return
	}
	w.commands.audited = true
	for _, t := range w.CommandTypes() {
		w.audit.add(commandDeclared, t.Name())
	}
}

// storeAsked returns the named store, or nil, for a reader.
func (w *World) storeAsked(name string) *store {
	s := w.byName[name]
	if s == nil {
		w.audit.note(componentMissed, name)
	}
	return s
}

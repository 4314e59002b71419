package kernel

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
)

// An Audit gathers, from every world that has it in its [Config], the mistakes that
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
	eventListenedFor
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
	if u != componentMissed && u != eventListenedFor && u != eventEmitted || len(a.names[u]) < maxAudited {
		a.names[u][name] = true
	}
}

// Slips describes each component that was asked for by name but never declared
// or set, each type of command that never had a handler, and each event that was
// listened for in vain while one of nearly that name had no listener.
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
	unlistened := slices.DeleteFunc(sorted(eventEmitted), func(name string) bool { return a.names[eventListenedFor][name] })
	for _, name := range sorted(eventListenedFor) {
		if meant, distance, ok := spell.Closest(name, unlistened); ok && !a.names[eventEmitted][name] && distance <= 2 && 3*distance < len(name) {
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

// These bound what a runaway script can make a world keep.
const (
	maxWarnings        = 100
	maxCoveredHandlers = 1000
)

// diagnostics are no part of the state, and a restore leaves them alone.
type diagnostics struct {
	warned          map[string]bool
	handlersRun     map[tooldata.Handler]*bool // for the coverage that molen check reports
	settingUp       string                     // the plugin whose Setup is running
	commandsAudited bool
}

// Warn passes a message to [Config].Warn, unless it has before. It does so while
// [World.Rehearsing] too, since the cause may show only the first time that code runs.
func (w *World) Warn(message string) {
	w.storage.MustBeOutsidePass()
	if w.config.Warn != nil && !w.diagnostics.warned[message] && len(w.diagnostics.warned) < maxWarnings {
		w.diagnostics.warned[message] = true
		w.config.Warn(message)
	}
}

// coverHandler lists a handler, and returns what it must call whenever it runs.
func (d *diagnostics) coverHandler(h tooldata.Handler, dry *dryRun) (markRun func()) {
	ran := d.handlersRun[h]
	if ran == nil {
		ran = new(bool)
		if len(d.handlersRun) < maxCoveredHandlers {
			d.handlersRun[h] = ran
		}
	}
	return func() { *ran = *ran || !dry.active }
}

// auditCommands waits for the first step, since a world that only checks
// documents has no handlers.
func (d *diagnostics) auditCommands(w *World) {
	if w.config.Audit == nil || d.commandsAudited {
		return
	}
	d.commandsAudited = true
	for _, t := range w.CommandTypes() {
		w.config.Audit.add(commandDeclared, t.Name())
	}
}

package kernel

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// tooling is the World of internal/tooling, which documents its methods.
type tooling struct{ w *World }

func (b tooling) Enter(scope Scope)       { b.w.observers.enter(scope) }
func (b tooling) Leave(scope Scope)       { b.w.observers.leave(scope) }
func (b tooling) Track() tooldata.Tracker { return newTracker(b.w) }

func (tooling) AppendEvent(to []byte, e *Event) []byte { return e.appendForDigest(to) }

func (b tooling) Emitting() []*Event {
	d := &b.w.events
	return d.events[:d.depth:d.depth]
}

func (b tooling) SetupEvents() []Event {
	if b.w.tick > 0 {
		return nil
	}
	return b.w.events.ofSetup
}

func (b tooling) Fail(err error) {
	if w := b.w; w.schedule.fault == nil && errors.Is(err, ErrInterrupted) {
		w.schedule.fault = err
	} else if w.schedule.fault == nil {
		w.schedule.fault = &Fault{Tick: w.tick, Err: err}
	}
}

func (b tooling) WithoutPending(look func()) {
	q := &b.w.commands.queue
	pending, encoded := q.pending, q.encoded
	q.pending, q.encoded = nil, nil
	defer func() { q.pending, q.encoded = pending, encoded }()
	look()
}

func (b tooling) Providers() []string               { return b.w.providers.names() }
func (b tooling) RandJSON() value.Value             { return randJSON(b.w.rand.state) }
func (b tooling) CheckVersion(version string) error { return b.w.identity.check(version) }

func (b tooling) Knows(component string) bool { return b.w.storage.ByName[component] != nil }
func (b tooling) ComponentCount() int         { return len(b.w.storage.Stores) }
func (b tooling) Revision() uint64            { return b.w.storage.Revision() }
func (b tooling) Undoing() bool               { return b.w.dryRun.active || !b.w.providers.restoring }

func (b tooling) AppendIDs(ids []ID) []ID {
	st := &b.w.storage
	for slot := range st.Published.All() {
		ids = append(ids, ID{st.IDs[slot]})
	}
	return ids
}

func (b tooling) Audited() bool { return b.w.config.Audit != nil }

func (b tooling) Components() []string { return slices.Sorted(maps.Keys(b.w.storage.ByName)) }

func (b tooling) Detail(part string, details func() value.Value) {
	b.w.identity.details[part] = details
}

func (tooling) Arity(v *Verb) int                    { return len(v.params) }
func (tooling) Signature(v *Verb) tooldata.Signature { return v.signature() }

func (b tooling) CoverHandler(h tooldata.Handler) (markRun func()) {
	return b.w.diagnostics.coverHandler(h, &b.w.dryRun)
}

func (b tooling) OnCommand(commandType string, handle func(*Tick, *Delivery) error) (stop func(), err error) {
	return b.w.commands.addHandler(commandType, handle, b.w.config.Audit)
}

func (b tooling) Handlers() (ran, idle []tooldata.Handler) {
	hasRun := b.w.diagnostics.handlersRun
	all := slices.SortedFunc(maps.Keys(hasRun), func(a, b tooldata.Handler) int {
		return cmp.Or(strings.Compare(a.Script, b.Script), strings.Compare(a.Plugin, b.Plugin),
			strings.Compare(a.Event, b.Event), strings.Compare(a.Command, b.Command))
	})
	for _, h := range all {
		if *hasRun[h] {
			ran = append(ran, h)
		} else {
			idle = append(idle, h)
		}
	}
	return ran, idle
}

package kernel

import (
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// tooling is the World of internal/tooling, which documents its methods.
type tooling struct{ w *World }

func (b tooling) Enter(scope Scope)       { b.w.enter(scope) }
func (b tooling) Leave(scope Scope)       { b.w.leave(scope) }
func (b tooling) Track() tooldata.Tracker { return newTracker(b.w) }

func (tooling) AppendEvent(to []byte, e *Event) []byte { return e.appendForDigest(to) }

func (b tooling) Emitting() []*Event {
	d := &b.w.events
	return d.events[:d.depth:d.depth]
}

func (b tooling) AppendParts(parts []tooldata.Part) []tooldata.Part { return b.w.appendParts(parts) }

func (b tooling) WithoutPending(look func()) {
	q := &b.w.commands.queue
	pending, encoded := q.pending, q.encoded
	q.pending, q.encoded = nil, nil
	defer func() { q.pending, q.encoded = pending, encoded }()
	look()
}

func (b tooling) Providers() []string               { return b.w.providerNames() }
func (b tooling) RandJSON() value.Value             { return randJSON(b.w.rand.state) }
func (b tooling) CheckVersion(version string) error { return b.w.checkVersion(version) }

func (b tooling) Audited() bool { return b.w.audit != nil }

func (b tooling) Components() []string { return slices.Sorted(maps.Keys(b.w.byName)) }

func (b tooling) Detail(part string, details func() value.Value) { b.w.details[part] = details }

func (tooling) Arity(v *Verb) int                    { return len(v.params) }
func (tooling) Signature(v *Verb) tooldata.Signature { return v.signature() }

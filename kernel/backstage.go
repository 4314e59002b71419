package kernel

import (
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/backstage/door"
	"github.com/molen-sim/molen/value"
)

// backstage is the World of internal/backstage, which documents its methods.
type backstage struct{ w *World }

func (b backstage) Enter(scope Scope)   { b.w.enter(scope) }
func (b backstage) Leave(scope Scope)   { b.w.leave(scope) }
func (b backstage) Track() door.Tracker { return newTracker(b.w) }

func (backstage) AppendEvent(to []byte, e *Event) []byte         { return e.appendForDigest(to) }

func (b backstage) Emitting() []*Event {
	d := &b.w.events
	return d.events[:d.depth:d.depth]
}

func (b backstage) AppendParts(parts []door.Part) []door.Part { return b.w.appendParts(parts) }

func (b backstage) WithoutPending(look func()) {
	q := &b.w.commands.queue
	pending, encoded := q.pending, q.encoded
	q.pending, q.encoded = nil, nil
	defer func() { q.pending, q.encoded = pending, encoded }()
	look()
}

func (b backstage) Providers() []string               { return b.w.providerNames() }
func (b backstage) RandJSON() value.Value             { return randJSON(b.w.rand.state) }
func (b backstage) CheckVersion(version string) error { return b.w.checkVersion(version) }

func (b backstage) Audited() bool { return b.w.audit != nil }

func (b backstage) Components() []string { return slices.Sorted(maps.Keys(b.w.byName)) }

func (b backstage) Detail(part string, details func() value.Value) { b.w.details[part] = details }

func (backstage) Arity(v *Verb) int                { return len(v.params) }
func (backstage) Signature(v *Verb) door.Signature { return v.signature() }

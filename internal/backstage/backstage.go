// Package backstage is the part of a world that molen's own packages need and no
// game does. It is kept out of package kernel's API, so that it may change.
package backstage

import (
	"github.com/molen-sim/molen/internal/backstage/door"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Of returns the backstage of w. It costs a map lookup, so hot code keeps the result.
func Of(w *kernel.World) World {
	handle, _ := kernel.Lookup[door.Handle](w)
	return handle.World.(World)
}

// A World is a [kernel.World] seen from behind.
type World interface {
	// Enter and Leave tell the observers that a scope begins and has ended.
	Enter(scope kernel.Scope)
	Leave(scope kernel.Scope)
	// Track returns a tracker that has seen the world as it is now.
	Track() door.Tracker

	// Emit is [kernel.World.Emit] for a payload in any form.
	Emit(eventType string, payload kernel.Payload) error
	// Emitting returns the events that are being delivered, the outermost first.
	// They are good until the world runs on.
	Emitting() []*kernel.Event
	// Addressee returns the id in the payload's member "entity", and whether there
	// is such a member. The id is zero if the member is not a string.
	Addressee(e *kernel.Event) (id kernel.ID, named bool, err error)
	// AppendEvent appends bytes that are the same for two events only if their types
	// and payloads are equal as JSON text has them, whatever their form.
	AppendEvent(b []byte, e *kernel.Event) []byte

	// CoverHandler lists a handler, and returns what it must call whenever it runs.
	// [kernel.World.OnCommand] does that for the handlers of Go code.
	CoverHandler(h door.Handler) (markRun func())
	// OnCommand is [kernel.World.OnCommand] for a caller that lists the handler itself.
	OnCommand(commandType string, handle func(*kernel.Tick, *kernel.Delivery) error) (stop func(), err error)
	// Handlers returns the listed handlers that have run, and the rest, in order of name.
	Handlers() (ran, idle []door.Handler)

	// Put is [kernel.World.Set] without the component's rules: it refuses only what
	// the component cannot hold.
	Put(id kernel.ID, component string, data value.Value) error
	// PutAt is Put of a flat component with one part replaced, without the rest
	// passing through JSON. The path is of keys and decimal indices. It reports false,
	// and changes nothing, if the component is absent or not flat, if the path leads
	// through something absent, or if the part cannot hold the data.
	PutAt(id kernel.ID, component string, path []string, data value.Value) bool

	// AppendParts appends a digest of each component, and of each other part of the
	// state that the state hash covers, but for the tick and the command queue. Like
	// the checksum, the digests tell the sign of zero and member order.
	AppendParts(parts []door.Part) []door.Part
	// WithoutPending hides the queued commands while look reads the world, so that a
	// save does not take longer for them.
	WithoutPending(look func())

	// Providers returns the names of the providers, in string order.
	Providers() []string
	// RandJSON returns the generator as keyframes hold it.
	RandJSON() value.Value
	// CheckVersion returns an error that names both, unless version is the world's.
	CheckVersion(version string) error

	// Audited reports whether the world has a [kernel.Audit], as under --strict.
	Audited() bool
	// Components returns the name of each component that is declared or has been set.
	Components() []string
	// Detail gives a part that [kernel.World.Identify] has named its entry in
	// [kernel.Identity].Details, which is computed only when asked for.
	Detail(part string, details func() value.Value)

	// Arity returns how many parameters a verb has.
	Arity(v *kernel.Verb) int
	// Signature returns what a verb takes and gives.
	Signature(v *kernel.Verb) door.Signature
}

// Package tooling is the access to a world that molen's tools need: the recorder, the
// tracer, the script engine, coverage and typings. No plugin uses it. It is kept out of
// package kernel's API, so that it may change.
package tooling

import (
	"github.com/molen-sim/molen/internal/state/packed"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Of returns the tools' view of w. It costs a map lookup, so hot code keeps the result.
func Of(w *kernel.World) World {
	handle, _ := kernel.Lookup[tooldata.Handle](w)
	return handle.World.(World)
}

// A World is a [kernel.World] as tools see it.
type World interface {
	// Enter and Leave tell the observers that a scope begins and has ended.
	Enter(scope kernel.Scope)
	Leave(scope kernel.Scope)
	// Track returns a tracker that has seen the world as it is now.
	Track() tooldata.Tracker

	// Emitting returns the events that are being delivered, the outermost first.
	// They are good until the world runs on.
	Emitting() []*kernel.Event
	// AppendEvent appends bytes that are the same for two events only if their types
	// and payloads are equal as JSON text has them, whatever their form.
	AppendEvent(b []byte, e *kernel.Event) []byte

	// CoverHandler lists a handler, and returns what it must call whenever it runs.
	// [kernel.World.OnCommand] does that for the handlers of Go code.
	CoverHandler(h tooldata.Handler) (markRun func())
	// OnCommand is [kernel.World.OnCommand] for a caller that lists the handler itself.
	OnCommand(commandType string, handle func(*kernel.Tick, *kernel.Delivery) error) (stop func(), err error)
	// Handlers returns the listed handlers that have run, and the rest, in order of name.
	Handlers() (ran, idle []tooldata.Handler)

	// AppendParts appends a digest of each component, and of each other part of the
	// state that the state hash covers, but for the tick and the command queue. Like
	// the checksum, the digests tell the sign of zero and member order.
	AppendParts(parts []tooldata.Part) []tooldata.Part
	// WithoutPending hides the queued commands while look reads the world, so that a
	// save does not take longer for them.
	WithoutPending(look func())

	// SavePacked is [kernel.World.Save] with the entities apart, in far less memory.
	SavePacked() (*kernel.State, *packed.Object, error)
	// LoadPacked is [kernel.World.Load] of such a state. Place gives the member that is the i-th entity.
	LoadPacked(s *kernel.State, entities *packed.Object, place func(i int) int) error

	// KeepVariables adds the scripts' variables to saves and snapshots.
	KeepVariables(v tooldata.Variables)
	// Providers returns the names of the providers, in string order.
	Providers() []string
	// Unchecked reports whether a member of a keyframe's plugins is saved state that no checksum covers.
	Unchecked(member string) bool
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

	// Column returns the named component, or nil if the world does not know it yet.
	Column(component string) tooldata.Column[kernel.ID]

	// Knows reports whether Column would find a name, and ComponentCount how many it would.
	Knows(component string) bool
	ComponentCount() int
	// AppendIDs appends the entities that exist, in creation order.
	AppendIDs(ids []kernel.ID) []kernel.ID
	// Revision returns a number that grows with every change to an entity, or 0 while a
	// pointer could make one.
	Revision() uint64
	// Undoing reports, to a function given to OnRestore, that the world has not gone to another
	// state: it has undone a rehearsal, or is about to reject a command.
	Undoing() bool
	// SetupEvents returns what was emitted while the world was built, before a host could
	// listen. It returns none once the world is past tick 0.
	SetupEvents() []kernel.Event
	// Fail faults the world, for an error in code that cannot return one, such as a provider's Save.
	Fail(err error)

	// SpawnUnchecked is [kernel.World.SpawnJSON] with no default transform and no rules.
	SpawnUnchecked(id kernel.ID, components value.Value) (kernel.ID, error)
	// AddSystem is [kernel.World.AddSystemAt] for any name. Removing counts from the next step.
	// A passing system comes and goes with the state, and so is not in the world's identity.
	AddSystem(phase kernel.Phase, priority float64, name string, passing bool, run func(*kernel.Tick) error) (remove func())
	// DeclareCommand adds a type of command, or replaces one and keeps its handlers.
	DeclareCommand(c kernel.CommandType)
	// SubmitOwn is [kernel.World.SubmitJSON] for the game's own code, which may be inside a step.
	// It returns the tick in which the command will run, or why not. The error is a listener's.
	SubmitOwn(command value.Value) (tick int64, reason, err error)
	// Stepping reports whether a step is under way.
	Stepping() bool

	// Arity returns how many parameters a verb has.
	Arity(v *kernel.Verb) int
	// Signature returns what a verb takes and gives.
	Signature(v *kernel.Verb) tooldata.Signature
}

// A Rebuilder builds a world again as it was before some hot reloads, which are among
// the messages. A scene with scripts provides one, and playback looks it up.
type Rebuilder func(messages []kernel.Message) (*kernel.World, error)

// Scripts tells tools what a world's scripts do. A world that has scripts provides it.
// The scripts pay no steps for what the tools do meanwhile.
type Scripts interface {
	// WatchCalls calls begin before each verb that may change something, and end after
	// it, even if it fails. Calls nest.
	WatchCalls(begin func(tooldata.Call), end func()) (stop func())
	// WatchHandlers does the same for each run of a handler, from now on.
	WatchHandlers(begin func(tooldata.Registration), end func())
	// ScriptState returns the provider [kernel.ScriptsProvider] as it would be saved now.
	ScriptState() value.Value
}

// ScriptPaths has the path of each file of code from the scene's folder, by the name that
// messages show, which depends on the working folder. A scene provides it.
type ScriptPaths map[string]string

// Package tooldata holds the types that the kernel shares with package tooling, which
// it cannot import.
package tooldata

import "github.com/molen-sim/molen/value"

// A Handle is what every world provides. Only molen's packages can name the type,
// so only they can look it up.
type Handle struct{ World any }

// A Write is one difference that a [Tracker] found.
type Write struct {
	// Entity is "" for the world itself, whose components are "nextEntitySeq"
	// and its providers.
	Entity string
	// Component is "" when the entity itself came, with the value {}, or went.
	Component string
	Value     value.Value // undefined for what is gone
}

// A Part is a digest of one part of a world's state.
type Part struct {
	Name      string
	Component bool // or else it is a provider, or a member of a keyframe such as "rng"
	Digest    uint64
}

// A Tracker finds what has changed in a world since it last looked. It compares,
// so it misses no write however that was made, and reports none that changed nothing.
type Tracker interface {
	// AppendWrites appends what has changed since the last call: the entities that
	// went and came, then components by name and creation order, then the world's.
	AppendWrites(writes []Write) []Write
	// AppendQueued appends the deletions that have been asked for since the last
	// call, which AppendWrites will find only after the flush. It must be called
	// after each flush too.
	AppendQueued(writes []Write) []Write

	// Mark notes where the world stands. With values, it notes enough to find the
	// components and providers that are written, which takes longer.
	Mark(values bool) Mark
	// AppendSince appends the entities spawned and the deletions asked for since a mark,
	// and if it has values, what may have been written. It leaves out a component that is
	// as AppendWrites last saw it, unless noted says that the caller has seen it otherwise.
	// No flush may come between. It does not affect what the other methods find.
	AppendSince(writes []Write, mark Mark, noted func(entity, component string) bool) []Write
}

// A Mark is a moment of a world, from [Tracker.Mark].
type Mark struct {
	Slots, Queued int
	Values        bool
	Revision      uint64        // the latest of any store
	Providers     []value.Value // in the world's order
}

// A Call is a script's call of a verb that may change something.
type Call struct {
	At     string // file:line
	Effect Effect
	// Entity and Component are what a call with the effect [OneComponent] writes.
	Entity, Component string
}

// An Effect says what a verb can change, apart from the RNG.
type Effect uint8

// The effects.
const (
	Anything Effect = iota
	OnlyDraws
	OneComponent // of an entity or of the world
	Structure    // it spawns, destroys or removes
)

// A Registration is a script's handler, with the file:line that registered it.
type Registration struct {
	Handler
	At string
}

// A Handler names the handlers that one script or plugin has for one type of
// command or event.
type Handler struct {
	Script, Plugin string // at most one is set
	Command, Event string // exactly one is set
}

// A Signature describes a verb to tools.
type Signature struct {
	Doc        string
	Parameters []Operand
	Result     *Operand // nil if there is none
}

// An Operand is a parameter of a verb, or its result.
type Operand struct {
	Name     string      // of a parameter
	Schema   value.Value // a JSON Schema
	Optional bool        // it may be undefined
}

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

package variables

import (
	"fmt"

	"github.com/dop251/goja/file"

	"github.com/molen-sim/molen/value"
)

// A Node is something in an engine that has an identity: a variable, an object or a
// function. It is comparable, and two are equal exactly if they are the same thing.
type Node = any

// A Value is what a variable or a member holds. The zero Value is undefined.
type Value struct {
	Node      Node        // nil for a primitive
	Primitive value.Value // undefined, null, a boolean, any float or a string
	Absent    bool        // a hole in an array, or a variable whose declaration has not run
}

// A Kind says what a node is, and so which fields of its [Contents] are set.
type Kind uint8

// The kinds. Those from Object to Function also have Prototype, Members and Closed.
const (
	Variable Kind = iota + 1 // its value is Elements[0]
	Object                   // also an instance of a class
	Array                    // Elements, with holes. Members leaves out length
	Map                      // Elements has each key and then its value, in order
	Set                      // Elements, in order
	Error                    // Members has message, if it is an own member, and leaves out stack
	RegExp                   // Label is the flags, "/" and the source. Members has lastIndex
	Function                 // Label is a [FunctionLabel]; Captured. See Members

	// View is a result of Engine.View or Engine.FrozenCopy, or a part of one. A whole one
	// has Data. A part has Whole and Path.
	View
	// Builtin is an object or a function of the language. Path leads to it from a global:
	// Math, floor or TypeError, prototype.
	Builtin
	// Native is a result of Engine.Function, or of Engine.Query, which also has Query.
	Native

	// Only goja has these.
	BigInt     // Label is its digits
	Symbol     // Label is its description
	Buffer     // Label is its length and the width of its elements. Data is its bytes, little-endian, in base 64
	TypedArray // Label is its type, offset and length; Captured has its buffer

	// Opaque is anything else, such as an iterator. Label says what, as in "an iterator".
	// Elements has what it keeps alive, and Data differs whenever its state does. One that
	// was made or has changed since loading cannot be saved.
	Opaque
)

// Contents are all that a node holds. The caller of [Heap.Read] keeps their slices.
type Contents struct {
	Kind  Kind
	Label string // what never changes about the node

	// Prototype is undefined if it is the usual one of the kind, such as Array.prototype
	// or, for an Error, Error.prototype. It is otherwise null or a node.
	Prototype Value
	// Members are the own properties, in the order of Reflect.ownKeys, and then the private
	// fields. A function's leave out name and length. A class, and a function that new can
	// call, always lists prototype, even if the engine makes that on first use.
	Members  []Member
	Elements []Value
	// Closed says that no member can be added. Each member has its own attributes.
	Closed bool
	// ElementFlags are those of all of an array's elements: Fixed if it is sealed, and
	// ReadOnly too if it is frozen.
	ElementFlags Flags

	// Captured has the variables that a function uses from outside itself, by name, in the
	// order of scopes.Function.Free, without the top-level ones. One that is ever Assigned
	// must be a Variable node. Any other may be either such a node or just its value.
	Captured []Member

	Data  value.Value
	Whole Node
	Path  []string // keys; an index is in decimal
	Query any      // the engine.Query
}

// Flags are the attributes of a member. An ordinary one has none.
type Flags uint8

// The flags.
const (
	ReadOnly Flags = 1 << iota // not writable; never set on an accessor
	Hidden                     // not enumerable
	Fixed                      // not configurable
	Accessor                   // Value is the getter, and Setter the setter
)

// A Member is a property, a private field or a captured variable.
type Member struct {
	Key string
	// Owner is the class that declares a private field, whose Key starts with #, or the
	// symbol that is the key. It is otherwise nil.
	Owner         Node
	Value, Setter Value
	Flags         Flags
}

// FunctionLabel names a function's code: the index of its file in source.File.Files, and
// the Idx0 of its node in scopes.Info.Functions.
func FunctionLabel(fileIndex int, at file.Idx) string { return fmt.Sprintf("%d:%d", fileIndex, at) }

// A Root is a way into what a script holds.
type Root struct {
	File  int // in source.File.Files
	Name  string
	Value Value
}

// A Heap is what one script holds in an engine. No method runs a script's code or charges
// steps. A [Mirror] uses a heap that may not be Loaded, and while scripts are running.
type Heap interface {
	// Loaded is called once, when the top level and setup have run, and only for a script
	// whose variables are saved. Saving calls the other methods only after it.
	Loaded()
	// Changed reports whether any node that existed at Loaded may now differ from what it
	// was then. It is asked at every save, which does nothing more if the answer is no.
	Changed() bool
	// MayHaveChanged is Changed for one such node.
	MayHaveChanged(n Node) bool
	// AsLoaded calls read, during which Roots and Read show the script as it was at Loaded.
	// It is called at most once.
	AsLoaded(read func())

	// Roots returns the top-level variables that are Captured, file by file and in the
	// order of scopes.Info.Top.Variables, under the rule for [Contents].Captured. Those that
	// esbuild adds to a module may be left out. A JSON file has one root, "default". Last
	// comes "globalThis.setup", of file 0, if the script set that.
	Roots() []Root
	Read(n Node) Contents

	// New makes an empty node from the Kind and the Label of c, for Write to fill. A whole
	// View is made from Data, and a Builtin is found by Path; neither is written. New is not
	// asked for a part of a view, a Native or an Opaque. C may come from a damaged file. The
	// error says what cannot be made, as in "a function that was made after loading".
	New(c Contents) (Node, error)
	// NewTwin is New for a node that a [Mirror] hands to a handler, which may not keep it.
	NewTwin(c Contents) (Node, error)
	// Holds returns a test of whether the variables or the handlers of any of the engine's scripts
	// may reach an object. Running functions do not count.
	Holds() func(Node) bool
	// Part returns an object or an array that a view holds, as the script would read it.
	Part(view Node, key string) (part Node, ok bool)
	// CanRemake returns the error that New would give for what Read has returned.
	CanRemake(c Contents) error
	// Check returns an error unless Write can give n the contents c. They have its Kind and
	// Label, but may come from a damaged file. A Variable node occurs only in Captured, a
	// Variable has one element and a Map an even number; nothing else has been checked.
	Check(n Node, c Contents) error
	// Write replaces all that n holds, even if it is frozen. It counts as a change, for
	// snapshots and for the memory count. Captured is set only if New made the node.
	Write(n Node, c Contents)
}

// Snapshots copies the variables of all of an engine's scripts in memory, for rollback.
type Snapshots interface {
	// Snapshot copies what every script that was [Heap.Loaded] holds, with the functions that
	// were given to Engine.Callback and are listed in handlers. Reuse is nil, or an earlier
	// result that is no longer needed. The error is an *[Unsaveable], or several joined. If it
	// comes with a snapshot of all else, it is ignored unless a variable leads to the node.
	Snapshot(reuse any, handlers []Node) (any, error)
	// Restore puts a snapshot back in place, so that every node keeps its identity. Snapshots
	// are restored in any order, and any number of times. A script that was loaded after the
	// snapshot was taken may be left in any state that it has had since Loaded.
	Restore(snapshot any)
	// SnapshotSize estimates the bytes that a snapshot keeps alive.
	SnapshotSize(snapshot any) int64
}

// An Unsaveable is the error for a node that cannot be saved. The host finds the variable
// that leads to it.
type Unsaveable struct {
	Node Node
	What string // such as "a running generator"
}

func (u *Unsaveable) Error() string { return u.What + " cannot be saved" }

// An Engine is the part of a script engine, whose values are V, that saving needs.
type Engine[V any] interface {
	Snapshots
	// HeapOf returns the heap of a script, given its engine.Scope.
	HeapOf(scope any) Heap
	// Held returns a script's value as a heap shows it, and FromHeld is its inverse.
	Held(v V) Value
	FromHeld(v Value) V
}

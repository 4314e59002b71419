// Package engine is the seam between the verbs and whatever runs a script's code.
//
// Package scripting says what each verb means: it checks the arguments, charges the steps,
// calls the world and words the errors. It sees a script's values only as a type parameter
// V, through [Engine]. An engine knows the language and nothing of entities. V is a type
// parameter, not an interface, so that an engine's values cross the seam without being
// boxed or copied. The zero V stands for undefined.
//
// What must be the same in every engine is here too: the [Budget] with its limits and
// their messages, the rules for copying a script's value into JSON data, and the text of
// a [Failure].
//
// A verb fails by panicking, through [Engine.Check] or [Budget.Charge]. The engine turns
// that into an exception that the script may catch, or, for a limit, one that it cannot.
package engine

import (
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// An Engine runs the scripts of one world. It is not for concurrent use.
type Engine[V any] interface {
	variables.Engine[V]

	// NewScope gives a script a global object of its own, with the built-ins and globals.
	NewScope(id string, code *source.File, globals ...Member[V]) Scope
	// Global returns a global of the running script.
	Global(name string) V

	// View returns data as a deeply frozen value, without copying it.
	View(data value.Value) V
	// IsHeld reports whether a script or the world may still hold a result of View, or a part of
	// it, once the period of the budget in which it was last given out is over.
	IsHeld(view V) bool
	// Review makes a view that is not held show other data.
	Review(view V, data value.Value)
	// FrozenCopy is like View. It costs more to make, and less to read.
	FrozenCopy(data value.Value) V
	// Copy returns a deep copy that a script may change.
	Copy(data value.Value) V
	// BareCopy is Copy, but its objects have no prototype.
	BareCopy(data value.Value) V
	// Put sets an ordinary member of a copy, whatever its key.
	Put(object V, key string, member V)
	// String returns a string, with its unpaired surrogates.
	String(text string) V
	// Function returns a frozen function.
	Function(name string, f Func[V]) V
	// Object returns a frozen object.
	Object(members ...Member[V]) V
	// Query returns the object that molen.query gives.
	Query(q Query[V]) V
	// Math returns a new object of a kind. StandardMath must be asked for before any script runs.
	Math(kind MathKind) V

	// IsNullish reports whether v is null or undefined.
	IsNullish(v V) bool
	// Text returns v if it is a string.
	Text(v V) (text string, ok bool)
	// Callback returns v if it is a function. Calling it throws what the function throws.
	Callback(v V) (call func(arguments ...V), ok bool)
	// Call calls a function that Callback has accepted, and returns its result.
	Call(function V, arguments ...V) V

	// Peek describes v for a debugger, with at most limit of its parts. It runs no getter or
	// other code of a script, and changes nothing but the steps, which the caller puts back.
	Peek(v V, limit int) Peeked[V]

	// The next five may run a script's getters and conversions, and so may throw.

	// Member reads a member of an object. Anything else has none.
	Member(object V, key string) V
	// Number converts v as the language does.
	Number(v V) float64
	// Data copies v. A view is not copied, but is counted.
	Data(v V, rules CopyRules) (value.Value, error)
	// AppendPatch is a paid Data of an object. It appends the members, undefined ones too. If
	// they are fleeting, they may share memory with v, and are good only until a script next runs.
	AppendPatch(members []value.Member, v V, fleeting bool) ([]value.Member, error)
	// Inspect shows any value as console.log does. Brief quotes a string, and shows one level.
	Inspect(v V, brief bool) string

	// Check throws [Budget.VerbError] as an Error in the running script, unless err is nil.
	Check(verb string, err error)
	// ThrowTypeError throws in the running script.
	ThrowTypeError(message string)
	// SetSubject notes the entity's id that a failure of the running script would name.
	SetSubject(id V)
}

// A Scope is one script in an engine.
type Scope interface {
	// Enter runs task as this script, and returns a *[Failure] if it throws or is halted.
	// It may be called again from inside task.
	Enter(task func()) error
	// RunTopLevel, called inside Enter, runs the script's modules, each after its imports,
	// and then the script. They share its globals, and nothing with another script's copies.
	RunTopLevel()
	// Place, called from a [Func] that this script has called, returns the file:line:column
	// of the innermost call in the script's own files, or "" if there is none.
	Place() string
}

// A Func is a Go function that scripts can call.
type Func[V any] = func(arguments Args[V]) V

// Args are the arguments of a call. They are good until the function returns.
type Args[V any] []V

// At returns an argument, or undefined if there are too few.
func (a Args[V]) At(i int) (v V) {
	if i < len(a) {
		return a[i]
	}
	return v
}

// A Member is a read-only member of an object, or an accessor if it has Get.
type Member[V any] struct {
	Name     string
	Value    V
	Get, Set Func[V]
}

// A Query is the entities that matched when molen.query was called.
type Query[V any] interface {
	Count() int
	IDs() V
	Without(names Args[V]) V
	// AppendRow appends the id and the components of match i as they are now. It returns
	// nil if one of them has gone. It runs no script.
	AppendRow(row []V, i int) []V
}

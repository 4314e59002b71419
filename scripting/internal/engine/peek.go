package engine

import "github.com/molen-sim/molen/value"

// A Peeked is one level of a value.
type Peeked[V any] struct {
	Form Form
	Data value.Value // of FormData
	// Label is the text of a FormOpaque, and otherwise the name of the class. It is "" for a
	// plain object or array.
	Label string
	Len   int // how many parts there are in all
	Parts []Part[V]
}

// A Form says how a value is shown.
type Form uint8

// The forms.
const (
	FormData     Form = iota // undefined, null, a boolean, a number, a string or a view
	FormFunction             // it has no parts
	FormOpaque               // nor has this: a BigInt, a symbol, a proxy, an iterator
	FormObject               // its own enumerable members, and an error's message
	FormList                 // an array or a Set
	FormMap                  // each key, and then its value; Len counts the pairs
)

// A Part is a member or an element.
type Part[V any] struct {
	Key      string // of a member
	Value    V
	Accessor bool // it has no value, only a getter or a setter
}

package hud

import "slices"

// A View is what to show. Its strings are one line of plain text each: valid UTF-8, without
// control or direction characters. It is never changed once it is returned.
type View struct {
	Title    string    `json:"title"`
	Goal     string    `json:"goal"`
	Controls []Control `json:"controls,omitempty"`
	Parts    []Part    `json:"parts,omitempty"`
	Ending   Ending    `json:"ending,omitzero"` // zero while the game goes on
}

// A Control says in words what some keys do.
type Control struct {
	Keys string `json:"keys"`
	Does string `json:"does"`
}

// A Part is a piece of text, a bar, or both. One part of the block may give several.
type Part struct {
	Name  string  `json:"name"` // its key in the block
	At    string  `json:"at"`   // such as "top-left", or "over" for one that follows an entity
	Label string  `json:"label"`
	Text  string  `json:"text"`
	Color string  `json:"color"` // "#rrggbb" or ""
	Bar   bool    `json:"bar"`
	Fill  float64 `json:"fill"` // of the bar, from 0 to 1
	// Mark is set if the part is about a local player: "You", or the seat where there are several.
	Mark string `json:"mark"`

	// These are for a part that is over an entity.
	ID     string  `json:"id,omitempty"`
	Entity uint64  `json:"entity,omitempty"` // its feed.Handle, in a view from a feed
	Above  float64 `json:"above,omitempty"`  // how far up the screen from it, in the world's units
}

// An Ending is how the game has ended for those who are looking.
type Ending struct {
	Name   string `json:"name"`   // its key in the block
	Result string `json:"result"` // "win", "lose" or "over"
	Text   string `json:"text"`
	Detail string `json:"detail"`
}

// Equal reports whether two views show the same. Either may be nil.
func (v *View) Equal(other *View) bool {
	if v == nil || other == nil {
		return v == other
	}
	return v.Title == other.Title && v.Goal == other.Goal && v.Ending == other.Ending &&
		slices.Equal(v.Controls, other.Controls) && slices.Equal(v.Parts, other.Parts)
}

package document

import "github.com/molen-sim/molen/value"

// switchable lets an overlay turn an entry off with null.
func switchable(expected string, s *Shape) *Shape { return either(expected+", or null", s, null) }

var null = &Shape{kind: value.KindNull, expected: "null"}

var amount = either("a number, or a selector that gives one", Num, Str)

var hudPart = Object(
	Optional("at", Enum("top-left", "top", "top-right", "center", "bottom-left", "bottom", "bottom-right")),
	Optional("each", Str),
	Optional("over", Str),
	Optional("above", Num),
	Optional("when", Str),
	Optional("label", Text),
	Optional("text", Text),
	Optional("bar", amount),
	Optional("max", amount),
	Optional("color", matching(`a colour such as "#4aa3ff", or a value in braces`, `^(#([0-9a-fA-F]{3}){1,2}|\{.*\})$`)),
).where(func(v value.Value) *value.Error {
	has := func(key string) bool { return v.Get(key).Defined() }
	switch {
	case !has("label") && !has("text") && !has("bar"):
		return &value.Error{Message: "the part shows nothing", Expected: `a "label", a "text" or a "bar"`}
	case has("over") && (has("at") || has("each")):
		return &value.Error{Message: `a part that is "over" entities has no "at" or "each"`}
	case has("above") && !has("over"):
		return &value.Error{Message: `"above" is for a part that is "over" entities`}
	case has("max") && !has("bar"):
		return &value.Error{Message: `"max" is for a part that has a "bar"`}
	}
	return nil
})

var hudEnding = Object(
	Optional("each", Str),
	Required("when", Str),
	Optional("result", Enum("win", "lose", "over")),
	Required("text", Str),
	Optional("detail", Text),
)

// HUD is the shape of a scene's hud. Package hud reads the expressions in it.
var HUD = Object(
	Optional("title", Text),
	Optional("goal", Text),
	Optional("controls", mapOf(Str, switchable("what the keys do", Str))),
	Optional("you", Str),
	Optional("parts", mapOf(Str, switchable("a part", hudPart))),
	Optional("endings", mapOf(Str, switchable("an ending", hudEnding))),
)

package document

import "github.com/molen-sim/molen/value"

// A scene's camera and input are for whoever shows it. Neither affects state.

var fov = Optional("fov", number("a number from 1 to 179", 1, 179))

var camera = Union("mode",
	Case("fixed", Required("position", Vector(3)), Optional("lookAt", Vector(3)), fov),
	Case("free-fly", Required("position", Vector(3)), Optional("lookAt", Vector(3)), fov,
		defaulted("moveSpeed", Positive, `10`), defaulted("boost", Positive, `4`)),
	Case("follow", Required("entity", Str), Required("offset", Vector(3)), Required("lookOffset", Vector(3)),
		Optional("space", Enum("world", "local")), fov),
	Case("top-down-ortho", Required("center", Vector(2)), Required("viewHeight", Positive),
		Optional("cameraHeight", Positive)),
).where(func(v value.Value) *value.Error {
	if offset := v.Get("offset"); offset.Defined() && value.Equal(offset, v.Get("lookOffset")) {
		return mismatchAt(v, "lookOffset", `a point other than "offset", where the camera is`)
	}
	return nil
})

var device = Optional("device", Object(Optional("id", Str), Optional("index", Nat)))

var axis = Object(
	Required("action", Str),
	Required("axis", Nat),
	device,
	Optional("mode", Enum("signed", "positive", "negative", "unit")),
	Optional("invert", Bool),
	Optional("deadZone", number("a number of at least 0 and below 1", 0, 1).excludingHigh()),
	Optional("curve", Positive),
	Optional("min", Num),
	Optional("center", Num),
	Optional("max", Num),
).where(func(v value.Value) *value.Error {
	if center := numberOr(v, "center", 0); numberOr(v, "min", -1) >= center || center >= numberOr(v, "max", 1) {
		return &value.Error{Message: "invalid range", Expected: "min < center < max, which default to -1, 0 and 1"}
	}
	return nil
})

var button = Object(
	Required("action", Str),
	Required("button", Nat),
	device,
	Optional("threshold", number("a number above 0 and at most 1", 0, 1).excludingLow()),
)

var bindingSet = []Field{
	Required("bindings", mapOf(Str, Str)),
	Optional("axes", List(axis, 0)),
	Optional("buttons", List(button, 0)),
}

var emitRule = Union("kind",
	Case("press", Required("command", Str), Required("action", Str), defaulted("payload", Any, `{}`)),
	Case("release", Required("command", Str), Required("action", Str), defaulted("payload", Any, `{}`)),
	Case("axis", Required("command", Str), Required("action", Str), Optional("negative", Str),
		defaulted("field", Str, `"value"`)),
	Case("axis2d", Required("command", Str), Required("xNeg", Str), Required("xPos", Str),
		Required("yNeg", Str), Required("yPos", Str), defaulted("field", Str, `"dir"`)),
	Case("pointer", Required("command", Str), Required("button", Enum("left", "right", "middle")),
		Required("gesture", Enum("click", "box", "hold")), Optional("position", Str), Optional("picked", Str),
		Optional("selected", Str), Optional("with", Str), defaulted("payload", AnyObject, `{}`)),
).where(func(v value.Value) *value.Error {
	if v.Get("gesture").Text() == "hold" && !v.Get("position").Defined() {
		return mismatchAt(v, "gesture", `"click" or "box", since "hold" needs a "position"`)
	}
	taken := v.Get("payload")
	for _, key := range []string{"position", "picked", "selected"} {
		if field := v.Get(key); field.Defined() {
			if taken.Get(field.Text()).Defined() {
				return mismatchAt(v, key, "a field that the rule's payload does not have already")
			}
			taken = value.Merge(taken, value.Object(value.M(field.Text(), value.Bool(true))))
		}
	}
	return nil
})

var input = Object(append([]Field{
	Optional("profiles", mapOf(Str, Object(bindingSet...))),
	Optional("profile", Str),
	defaulted("emit", List(emitRule, 0), `[]`),
}, bindingSet...)...)

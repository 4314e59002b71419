package document

import (
	"slices"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// The documents that drive a run, or come out of one.

var command = Object(
	Required("kind", Enum("command")),
	Required("seq", Nat),
	Required("source", Str),
	Required("tick", Nat),
	Optional("tickExecuted", Nat),
	Required("type", Str),
	Required("payload", Any),
)

var commandLog = List(command, 0).called("an array of commands")

var commands = either(`an array of commands, or an object with one under "commands"`,
	commandLog, Open(Required("commands", commandLog)))

var match = Object(
	Optional("seed", seed),
	Optional("seats", List(Str, 0)),
	Optional("game", Any),
	Optional("rejectFaults", Bool),
)

var replay = Object(
	Required("engine", Str),
	Optional("seed", seed),
	Optional("match", match),
	Required("ticks", counting),
	defaulted("commands", commandLog, `[]`),
	Optional("rejections", List(Object(Required("tick", Nat), Required("event", AnyObject)), 0)),
	Optional("expected", Object(
		Required("stateHash", Str),
		Optional("eventCount", Nat),
		Optional("tickHashes", List(Str, 0)),
	)),
	Optional("scene", filePath),
	Optional("overlays", List(filePath, 0)),
	Optional("initialKeyframe", keyframe),
	Optional("content", mapOf(nil, Object(Required("hash", Str), Optional("packs", List(Str, 0))))),
)

var (
	version  = Required("v", Integer(1, 1).called("1"))
	entities = mapOf(nil, componentMap)
)

var keyframe = Object(
	Required("kind", Enum("keyframe")),
	version,
	Required("engine", Str),
	Required("tick", Nat),
	Required("tickRate", tickRate),
	Required("seed", seed),
	Required("nextEntitySeq", Nat),
	Optional("entityOrder", List(Text, 0)),
	Optional("commands", Object(
		Required("pending", commandLog),
		Required("highestSeq", mapOf(nil, Nat)),
		Required("latePolicy", policy),
	)),
	Required("rng", Object(Required("algo", Enum("sfc32")), Required("state", Vector(4)))),
	Required("entities", entities),
	defaulted("plugins", AnyObject, `{}`),
)

var delta = Object(
	Required("kind", Enum("delta")),
	version,
	Required("tick", Nat),
	Required("baseTick", Nat),
	defaulted("spawned", entities, `{}`),
	Optional("spawnOrder", List(Text, 0)),
	defaulted("destroyed", List(Text, 0), `[]`),
	defaulted("changed", entities, `{}`),
	defaulted("removedComponents", mapOf(nil, List(Text, 0)), `{}`),
	defaulted("events", List(Object(Required("type", Str), Optional("payload", Any)), 0), `[]`),
)

var (
	stateOps = []string{
		"count", "exists", "eq", "approx", "gt", "gte", "lt", "lte",
		"all_eq", "all_approx", "all_gt", "all_gte", "all_lt", "all_lte",
		"any_eq", "any_approx", "any_gt", "any_gte", "any_lt", "any_lte",
	}
	eventOps = []string{"occurred", "never", "count", "at_tick"}

	stateAssertion = Object(Required("select", Str), Required("op", Enum(stateOps...)),
		Optional("value", Any), Optional("tol", Positive),
		Optional("when", Enum("always", "eventually")), Optional("from", Nat), Optional("to", Nat), Optional("at", Nat))
	eventAssertion = Object(Required("event", Str), Required("op", Enum(eventOps...)), Optional("value", Num),
		Optional("when", Enum("always", "eventually")), Optional("from", Nat), Optional("to", Nat), Optional("at", Nat))
)

// An assertion's form goes by which of two keys it has, not by a tag.
var assertion = AnyObject.where(func(v value.Value) *value.Error {
	form := stateAssertion
	if !v.Get("select").Defined() && aboutEvents(v) {
		form = eventAssertion
	}
	if issues := form.Issues(v); len(issues) > 0 {
		return issues[0]
	}
	return nil
}).stating("anyOf", schemas(stateAssertion, eventAssertion))

// aboutEvents also recognises an assertion whose "event" is mistyped or absent.
func aboutEvents(v value.Value) bool {
	for key := range v.Members() {
		if _, _, ok := spell.Closest(key, []string{"event"}); ok {
			return true
		}
	}
	op := v.Get("op").Text()
	return slices.Contains(eventOps, op) && !slices.Contains(stateOps, op)
}

var assert = Object(Required("assertions", List(assertion, 1)))

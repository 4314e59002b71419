package document

import (
	"path"

	"github.com/molen-sim/molen/value"
)

const segment = `[a-z][a-z0-9_]*`

var (
	counting = Integer(1, value.MaxInteger)
	tickRate = Integer(1, 240)
	seed     = either("a string or a number", Text, Num)
	policy   = Enum("rewrite", "reject")
	schema   = either("a JSON Schema", AnyObject, Bool)

	namespace = matching(`dot-separated lower-case words, such as "game.items"`, `^`+segment+`(\.`+segment+`)*$`)
	typeID    = matching(`two or more dot-separated lower-case words, such as "game.coin"`, `^`+segment+`(\.`+segment+`)+$`)

	// No leading slash, no drive letter, and no backslash.
	filePath = matching("a relative path with forward slashes",
		`^([^/\\A-Za-z][^\\]*|[A-Za-z]([^:\\][^\\]*)?)$`)

	componentMap = mapOf(nil, AnyObject)

	declarations = mapOf(
		matching("a letter followed by letters, digits or _", `^[A-Za-z][A-Za-z0-9_]*$`),
		Object(Required("description", Str), Required("examples", List(Any, 1)), Optional("schema", schema)),
	)
)

var script = Object(
	Required("id", Str),
	Optional("code", Str),
	Optional("path", filePath),
	defaulted("config", AnyObject, `{}`),
	Optional("checkpoint", Enum("state")),
).where(func(v value.Value) *value.Error {
	file := v.Get("path")
	if file.Defined() == v.Get("code").Defined() {
		return &value.Error{Message: `a script has exactly one of "code" and "path"`}
	}
	if ext := path.Ext(file.Text()); file.Defined() && ext != ".js" && ext != ".ts" {
		return mismatchAt(v, "path", "a path that ends in .js or .ts")
	}
	return nil
}).stating("oneOf", value.MustParse(`[{"required":["code"]},{"required":["path"],"properties":{"path":{"pattern":"\\.[jt]s$"}}}]`)).
	stating("not", value.MustParse(`{"required":["code","path"]}`))

var prefab = Object(
	Optional("format", Enum("molen/prefab@1")),
	Optional("extends", Str),
	Optional("type", typeID),
	defaulted("components", componentMap, `{}`),
)

var entity = Object(
	Optional("id", Str),
	Optional("type", typeID),
	Optional("prefab", Str),
	Optional("components", componentMap),
)

// scene lacks the keys that plugins declare: see [AddSettings].
var scene = Object(
	Required("name", Str),
	Optional("extends", filePath), // gone once the scene is merged over its base
	defaulted("seed", seed, `0`),
	defaulted("tickRate", tickRate, `30`),
	defaulted("lateCommands", policy, `"rewrite"`),
	Optional("commandOrder", Enum("fixed", "rotate")), // a default would be written into every scene's identity
	defaulted("keyframeInterval", counting, `60`),
	defaulted("uses", List(Str, 0), `[]`),
	defaulted("prefabs", mapOf(nil, prefab), `{}`),
	defaulted("entities", List(entity, 0), `[]`),
	defaulted("scripts", List(script, 0), `[]`),
	defaulted("commands", mapOf(Str, Object(Optional("doc", Text), Optional("payload", schema))), `{}`),
	defaulted("components", declarations, `{}`),
	Optional("camera", camera),
	Optional("input", input),
	Optional("hud", HUD),
	Optional("ambient", Ambient),
)

// mismatchAt returns the issue for a member of v that breaks a rule.
func mismatchAt(v value.Value, key, expected string) *value.Error {
	issue := value.Mismatch(expected, v.Get(key))
	issue.Path = []string{key}
	return issue
}

// numberOr returns the number under key, or fallback if there is none.
func numberOr(v value.Value, key string, fallback float64) float64 {
	if member := v.Get(key); member.Defined() {
		return member.Float()
	}
	return fallback
}

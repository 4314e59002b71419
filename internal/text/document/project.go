package document

import (
	"path"

	"github.com/molen-sim/molen/value"
)

var sceneName = matching("a lower-case letter followed by lower-case letters, digits, _ or -", `^[a-z][a-z0-9_-]*$`)

var reservation = Object(Required("namespace", namespace), Required("owner", Str), Optional("note", Text))

var pack = Object(
	Required("id", namespace),
	Required("source", Str),
	Optional("contentHash", sha),
)

var migration = Object(
	Required("from", Text),
	Required("to", Str),
	Optional("path", filePath),
).where(func(v value.Value) *value.Error {
	if file := v.Get("path"); file.Defined() && path.Ext(file.Text()) != ".js" && path.Ext(file.Text()) != ".ts" {
		return mismatchAt(v, "path", "a path that ends in .js or .ts")
	}
	return nil
})

var project = Object(
	Required("name", Str),
	Optional("version", Str),
	Optional("migrations", List(migration, 0)),
	Optional("engine", Str),
	defaulted("scenes", mapOf(sceneName, filePath), `{}`),
	Optional("defaultScene", Str),
	defaulted("types", List(filePath, 0), `[]`),
	defaulted("components", declarations, `{}`),
	defaulted("assets", mapOf(namespace, filePath), `{}`),
	defaulted("reservations", List(reservation, 0), `[]`),
	Optional("setup", filePath),
	defaulted("packs", List(pack, 0), `[]`),
	Optional("codegen", Object(defaulted("out", filePath, `"gen/molen-types.ts"`))),
)

var entityType = Object(
	Optional("doc", Text),
	Optional("extends", typeID),
	defaulted("components", componentMap, `{}`),
	defaulted("assets", List(namespace, 0), `[]`),
	defaulted("scripts", List(script, 0), `[]`),
)

var types = Object(
	Required("namespace", namespace),
	Optional("owner", Str),
	Optional("doc", Text),
	defaulted("types", mapOf(typeID, entityType), `{}`),
)

package document

import (
	"fmt"

	"github.com/molen-sim/molen/value"
)

var (
	sha      = matching(`"sha256:" and 64 lower-case hex digits`, `^sha256:[0-9a-f]{64}$`)
	packRole = matching("a lower-case letter followed by lower-case letters, digits or -", `^[a-z][a-z0-9-]*$`)
	variant  = matching("lower-case letters, digits or -, with no - first", `^[a-z0-9][a-z0-9-]*$`)

	// No segment is empty, "." or "..".
	packPath = matching(`a relative path with forward slashes, and no ".", ".." or ":"`, `^`+packSegment+`(/`+packSegment+`)*$`)
)

const packSegment = `(\.{0,2}[^./\\:]|\.\.\.)[^/\\:]*`

// packFields returns what a manifest and a source folder's settings share, and then more.
func packFields(more ...Field) []Field {
	return append([]Field{
		Required("id", namespace),
		Required("version", Str),
		Optional("title", Str),
		Optional("license", Str),
		Optional("notice", packPath),
		defaulted("ids", mapOf(namespace, packPath), `{}`),
	}, more...)
}

var packSource = Object(packFields(
	defaulted("provides", mapOf(packRole, either("a path, or an array of paths", packPath, List(packPath, 0))), `{}`),
	defaulted("include", List(Str, 0), `["**"]`),
	defaulted("exclude", List(Str, 0), `[]`),
	defaulted("solid", Bool, `true`),
)...)

var packManifest = Object(packFields(
	Required("contentHash", sha),
	defaulted("provides", mapOf(packRole, List(packPath, 0)), `{}`),
	defaulted("blocks", mapOf(Str, Object(Required("entry", Str), Required("size", Nat))), `{}`),
	Required("entries", mapOf(packPath, Object(
		Required("size", Nat),
		Required("sha256", sha),
		Required("mediaType", Str),
		Optional("block", Str),
		Optional("offset", Nat),
		Optional("variants", mapOf(variant, packPath)),
	))),
)...).where(checkPackEntries)

func checkPackEntries(manifest value.Value) *value.Error {
	entries := manifest.Get("entries")
	for name, entry := range entries.Members() {
		block, offset := entry.Get("block"), entry.Get("offset")
		size, end := manifest.Get("blocks").Get(block.Text()).Get("size"), offset.Float()+entry.Get("size").Float()
		var problem string
		switch {
		case block.Defined() != offset.Defined():
			problem = `"block" and "offset" go together`
		case block.Defined() && !size.Defined():
			problem = fmt.Sprintf(`the block %s is not in "blocks"`, block.Brief())
		case block.Defined() && end > size.Float():
			problem = fmt.Sprintf("the file ends at byte %v, outside the %v bytes of the block %s", value.Number(end), size, block.Brief())
		default:
			continue
		}
		return &value.Error{Path: []string{"entries", name}, Message: problem}
	}
	var missing *value.Error
	EachPackPath(manifest, func(file string, place ...string) {
		if missing == nil && !entries.Get(file).Defined() {
			missing = &value.Error{Path: place, Message: fmt.Sprintf(`%q is not in "entries"`, file)}
		}
	})
	return missing
}

// EachPackPath visits the files that a pack's manifest or settings refer to.
func EachPackPath(doc value.Value, visit func(file string, place ...string)) {
	if notice := doc.Get("notice"); notice.Defined() {
		visit(notice.Text(), "notice")
	}
	for role, files := range doc.Get("provides").Members() {
		for i, file := range files.Elements() {
			visit(file.Text(), "provides", role, fmt.Sprint(i))
		}
	}
	for id, file := range doc.Get("ids").Members() {
		visit(file.Text(), "ids", id)
	}
	for name, entry := range doc.Get("entries").Members() {
		for key, file := range entry.Get("variants").Members() {
			visit(file.Text(), "entries", name, "variants", key)
		}
	}
}

var packIndex = Object(Required("packs", mapOf(namespace,
	Object(Required("version", Str), Required("file", packPath), Required("contentHash", sha), Required("size", Nat)))))

var assetHull = Object(Required("node", Text), Required("points", List(Num, 12))).where(func(v value.Value) *value.Error {
	if n := v.Get("points").Len(); n%3 != 0 || n > 3*64 {
		return mismatchAt(v, "points", "three numbers for each of 4 to 64 points")
	}
	return nil
})

func byteRange(most int64) *Shape {
	return Object(Required("byteOffset", Nat), Required("count", Integer(3, most))).where(func(v value.Value) *value.Error {
		if offset, _ := v.Get("byteOffset").Int(); offset%4 != 0 {
			return mismatchAt(v, "byteOffset", "a multiple of 4")
		}
		return nil
	})
}

var asset = Object(
	Required("id", namespace),
	Required("kind", Enum("model", "audio")),
	Required("files", Object(Required("main", filePath), Optional("collision", filePath), Optional("variants", mapOf(variant, filePath)))),
	Required("hash", sha),
	Optional("sourceHash", Str),
	Required("bounds", AnyObject),
	Required("stats", AnyObject),
	Optional("nodes", List(Any, 0)),
	Optional("nodesTruncated", Bool),
	Optional("animations", List(Any, 0)),
	Optional("materials", List(Any, 0)),
	Required("collision", Object(
		Optional("hulls", List(assetHull, 0)),
		Optional("trimesh", Object(
			Required("bin", filePath),
			Required("positions", byteRange(1_000_000)),
			Required("indices", byteRange(3_000_000)),
			Required("hash", sha),
		)),
	)),
	Optional("extensionsUsed", List(Text, 0)),
)

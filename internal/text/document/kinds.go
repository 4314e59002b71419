package document

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// schemaKey names a document's JSON Schema for editors. Its value is unused.
const schemaKey = "$schema"

type description struct {
	kind   string
	format string // empty for the kinds that have no "format" member
	shape  *Shape
}

var descriptions = []description{
	describe("scene", "molen/scene@3", scene),
	describe("prefab", "molen/prefab@1", prefab),
	describe("project", "molen/project@1", project),
	describe("types", "molen/types@1", types),
	describe("command", "", command),
	describe("commands", "", commands),
	describe("replay", "molen/replay@1", replay),
	describe("keyframe", "", keyframe),
	describe("delta", "", delta),
	describe("assert", "molen/assert@1", assert),
	describe("terrain", "molen/terrain@2", terrain),
	describe("transport-network", "molen/transport-network@1", transportNetwork),
	describe("pack", "molen/pack@1", packManifest),
	describe("pack-source", "molen/pack-source@1", packSource),
	describe("pack-index", "molen/pack-index@1", packIndex),
	describe("asset", "molen/asset@1", asset),
	describe("stylepack", "molen/stylepack@1", stylePack),
	describe("archstyle", "molen/archstyle@1", archStyle),
	describe("scatter", "molen/scatter@1", scatterSet),
	describe("worldgen-batch", "molen/worldgen-batch@1", worldBatch),
	describe("landmark", "molen/landmark@1", landmark),
	describe("landmark-catalog", "molen/landmark-catalog@1", landmarkCatalog),
	describe("business-catalog", "molen/business-catalog@1", businessCatalog),
	describe("matgraph", "molen/matgraph@1", materialGraph),
	describe("pixelgrid", "molen/pixelgrid@1", pixelGrid),
}

// describe adds what only the top of a file has: its format and schemaKey.
func describe(kind, format string, s *Shape) description {
	top := *s
	if top.kind == value.KindObject {
		top.fields = append(slices.Clone(s.fields), Optional(schemaKey, Text))
		if format != "" && !slices.Contains(s.keys(), "format") {
			top.fields = slices.Insert(top.fields, 0, Required("format", Enum(format)))
		}
	}
	return description{kind, format, &top}
}

// find returns the description of a kind. Settings count only for a scene.
func find(kind string, settings ...Field) (description, bool) {
	for _, d := range descriptions {
		if d.kind != kind {
			continue
		}
		if kind == "scene" {
			whole := *d.shape
			whole.fields = slices.Insert(slices.Clone(whole.fields), slices.Index(whole.keys(), "camera"), settings...)
			d.shape = &whole
		}
		return d, true
	}
	return description{}, false
}

// Kinds lists the kinds of document.
func Kinds() []string {
	kinds := make([]string, len(descriptions))
	for i, d := range descriptions {
		kinds[i] = d.kind
	}
	return kinds
}

var formatPattern = regexp.MustCompile(`^molen/([^@]+)@[0-9]+$`)

// KindOf returns the kind that doc claims to be, which may be an unknown one,
// or "" if it does not say.
func KindOf(doc value.Value) string {
	if format := doc.Get("format"); format.Kind() == value.KindString {
		if match := formatPattern.FindStringSubmatch(format.Text()); match != nil {
			return match[1]
		}
		return ""
	}
	if kind := doc.Get("kind").Text(); kind != "" {
		return kind
	}
	if doc.Kind() == value.KindArray || doc.Get("commands").Kind() == value.KindArray {
		return "commands"
	}
	return ""
}

// Check returns nil if doc has the structure of its kind, and otherwise a
// [*Report]. Settings are the keys that plugins add to a scene.
func Check(kind string, doc value.Value, settings ...Field) error {
	d, ok := find(kind, settings...)
	if !ok {
		issue := &value.Error{Message: fmt.Sprintf("unknown kind of document %q", kind), Hint: spell.Hint(kind, Kinds())}
		return NewReport("document", doc, []*value.Error{issue})
	}
	if issue := d.foreign(doc); issue != nil {
		return NewReport(kind, doc, []*value.Error{issue})
	}
	return NewReport(kind, doc, d.shape.Issues(doc))
}

// foreign returns the one issue worth giving for a document of another kind or
// version, whose members would otherwise all be reported.
func (d description) foreign(doc value.Value) *value.Error {
	if d.kind == "commands" && doc.Get("commands").Kind() == value.KindArray {
		return nil // any object with a log will do, such as a replay
	}
	format, claimed := doc.Get("format"), KindOf(doc)
	_, known := find(claimed)
	switch {
	case known && claimed != d.kind && format.Defined():
		return wrongKind(claimed, d.kind, "format", format)
	case known && claimed != d.kind && doc.Get("kind").Defined():
		return wrongKind(claimed, d.kind, "kind", doc.Get("kind"))
	case claimed == d.kind && d.format != "" && format.Defined() && format.Text() != d.format:
		return unsupported(d.kind, "format", value.String(d.format), format)
	case claimed == d.kind && slices.Contains(d.shape.keys(), "v") && doc.Get("v").Float() > 1:
		return unsupported(d.kind, "v", value.Int(1), doc.Get("v"))
	}
	return nil
}

func wrongKind(claimed, wanted, key string, got value.Value) *value.Error {
	message := fmt.Sprintf("this document is of kind %q, where one of kind %q is needed", claimed, wanted)
	return &value.Error{Path: []string{key}, Message: message, Received: got.Brief()}
}

func unsupported(kind, key string, want, got value.Value) *value.Error {
	message := "unsupported version of the " + kind + " format"
	return &value.Error{Path: []string{key}, Message: message, Expected: want.Brief(), Received: got.Brief()}
}

// WithDefaults returns a valid document with the defaults of its top-level
// members filled in.
func WithDefaults(kind string, doc value.Value) value.Value {
	if d, ok := find(kind); ok {
		return d.shape.filled(doc)
	}
	return doc
}

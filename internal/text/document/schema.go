package document

import (
	"fmt"
	"math"
	"slices"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// draft is the latest one that editors support in full.
const draft = "http://json-schema.org/draft-07/schema#"

// Schema returns the JSON Schema of a kind of document. It accepts all that
// [Check] does, but cannot compare one member's value with another's.
func Schema(kind string, settings ...Field) (value.Value, error) {
	d, ok := find(kind, settings...)
	if !ok {
		return value.Value{}, fmt.Errorf("unknown kind of document %q%s", kind, spell.Suffix(kind, Kinds()))
	}
	head := value.Object(value.M(schemaKey, value.String(draft)), value.M("title", value.String("molen "+kind)))
	if kind == "scene" {
		return value.Merge(head, d.shape.extensibleSchema()), nil
	}
	return value.Merge(head, d.shape.Schema()), nil
}

// Schema returns the shape as a JSON Schema.
func (s *Shape) Schema() value.Value {
	if s.stated == nil {
		return s.structure()
	}
	return s.structure().With(s.stated...)
}

func (s *Shape) structure() value.Value {
	switch {
	case s.either != nil:
		return value.Object(value.M("anyOf", schemas(s.either...)))
	case s.tag != "":
		return value.Object(value.M("anyOf", schemas(s.variants...)))
	}
	switch s.kind {
	case value.KindNull:
		return typed("null")
	case value.KindBool:
		return typed("boolean")
	case value.KindNumber:
		return s.numberSchema()
	case value.KindString:
		return s.textSchema()
	case value.KindArray:
		return typed("array", value.M("items", s.item.Schema()), bound("minItems", s.low), bound("maxItems", s.high))
	case value.KindObject:
		return s.objectSchema()
	default:
		return value.Object()
	}
}

func schemas(shapes ...*Shape) value.Value {
	return value.ArrayOf(len(shapes), func(i int) value.Value { return shapes[i].Schema() })
}

func typed(name string, keywords ...value.Member) value.Value {
	return value.Object(value.M("type", value.String(name))).With(keywords...)
}

// bound leaves out a limit that every number meets.
func bound(keyword string, limit float64) value.Member {
	if limit == math.MaxFloat64 || limit == -math.MaxFloat64 {
		return value.Member{Key: keyword}
	}
	return value.M(keyword, value.Number(limit))
}

func texts(list []string) value.Value {
	if list == nil {
		return value.Value{}
	}
	return value.ArrayOf(len(list), func(i int) value.Value { return value.String(list[i]) })
}

func (s *Shape) numberSchema() value.Value {
	name, low, high := "number", "minimum", "maximum"
	if s.integer {
		name = "integer"
	}
	if s.openLow {
		low = "exclusiveMinimum"
	}
	if s.openHigh {
		high = "exclusiveMaximum"
	}
	return typed(name, bound(low, s.low), bound(high, s.high))
}

func (s *Shape) textSchema() value.Value {
	text := typed("string", value.M("enum", texts(s.choices)))
	if s.nonEmpty {
		text = text.With(value.M("minLength", value.Int(1)))
	}
	if s.pattern != nil {
		text = text.With(value.M("pattern", value.String(s.pattern.String())), value.M("description", value.String(s.expected)))
	}
	return text
}

func (s *Shape) objectSchema() value.Value {
	object := typed("object")
	if s.key != nil {
		object = object.With(value.M("propertyNames", s.key.Schema()))
	}
	var properties []value.Member
	var required []string
	for _, f := range s.fields {
		properties = append(properties, value.M(f.key, f.shape.Schema().With(value.M("default", f.fallback))))
		if !f.optional {
			required = append(required, f.key)
		}
	}
	if properties != nil {
		object = object.With(value.M("properties", value.Object(properties...)), value.M("required", texts(required)))
	}
	if s.item != nil {
		return object.With(value.M("additionalProperties", s.item.Schema()))
	}
	return object.With(value.M("additionalProperties", value.Bool(s.open)))
}

// stating adds a keyword that says in JSON Schema what the shape's rule demands.
func (s Shape) stating(keyword string, v value.Value) *Shape {
	s.stated = append(slices.Clip(s.stated), value.M(keyword, v))
	return &s
}

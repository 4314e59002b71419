package shape

import (
	"slices"

	"github.com/molen-sim/molen/value"
)

// EntityFormat is the "format" that marks a schema's string as an entity's id.
const EntityFormat = "entity-id"

// Schema returns the JSON Schema of what Encode gives for a value that passes
// Check. It cannot say what a Validate method demands.
func (s *Shape) Schema() value.Value {
	switch s.Kind {
	case Float, Integer:
		return s.numberSchema()
	case Bool:
		return typed("boolean")
	case Wide:
		pattern := "^[0-9]{1,20}$"
		if s.signed {
			pattern = "^-?[0-9]{1,19}$"
		}
		return typed("string", value.M("format", value.String(s.Type.Kind().String())), value.M("pattern", value.String(pattern)))
	case String, ID, Enum:
		return s.textSchema()
	case Opt:
		return s.Elem.Schema()
	case Array:
		return typed("array", value.M("items", s.Elem.Schema()), value.M("minItems", value.Int(s.Len)), value.M("maxItems", value.Int(s.Len)))
	case Slice:
		return typed("array", value.M("items", s.Elem.Schema()))
	case Struct:
		return s.structSchema()
	default:
		return value.Object()
	}
}

func typed(name string, keywords ...value.Member) value.Value {
	return value.Object(value.M("type", value.String(name))).With(keywords...)
}

func texts(list []string) value.Value {
	return value.ArrayOf(len(list), func(i int) value.Value { return value.String(list[i]) })
}

func (s *Shape) numberSchema() value.Value {
	name := "number"
	var low, high, above value.Value
	if s.Kind == Integer || s.Rules.Integer {
		name = "integer"
	}
	if s.Kind == Integer {
		least, most := int64(0), int64(1)<<(8*s.Size)-1
		if s.signed {
			least, most = -most/2-1, most/2
		}
		low, high = value.Int(least), value.Int(most)
	}
	if bound := s.Rules.Min; bound != nil && (!low.Defined() || *bound > low.Float()) {
		low = value.Number(*bound)
	}
	if bound := s.Rules.Max; bound != nil && (!high.Defined() || *bound < high.Float()) {
		high = value.Number(*bound)
	}
	if s.Rules.Positive && low.Float() <= 0 {
		low, above = value.Value{}, value.Int(0)
	}
	return typed(name, value.M("minimum", low), value.M("exclusiveMinimum", above), value.M("maximum", high))
}

func (s *Shape) textSchema() value.Value {
	schema := typed("string")
	switch {
	case s.Kind == ID:
		schema = schema.With(value.M("format", value.String(EntityFormat)))
	case s.Kind == Enum || s.Rules.OneOf != nil:
		schema = schema.With(value.M("enum", texts(slices.Concat(s.Names, s.Rules.OneOf))))
	}
	if s.Rules.NonEmpty {
		schema = schema.With(value.M("minLength", value.Int(1)))
	}
	return schema
}

func (s *Shape) structSchema() value.Value {
	var properties []value.Member
	var required []string
	for _, f := range s.Fields {
		properties = append(properties, value.M(f.Key, f.Schema()))
		if !f.Optional() {
			required = append(required, f.Key)
		}
	}
	return typed("object", value.M("properties", value.Object(properties...)), value.M("required", texts(required)),
		value.M("additionalProperties", value.Bool(s.Rest != nil)))
}

package fuzz

import (
	"cmp"

	"github.com/molen-sim/molen/value"
)

var (
	axisSchema     = value.MustParse(`{"enum": [-1, 0, 1]}`)
	axis2dSchema   = value.MustParse(`{"type": "array", "minItems": 2, "maxItems": 2, "items": {"enum": [-1, 0, 1]}}`)
	positionSchema = value.MustParse(`{"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "number"}}`)
	pickedSchema   = value.MustParse(`{"type": ["string", "string", "null"]}`)
	selectedSchema = value.MustParse(`{"type": "array", "items": {"type": "string"}}`)
)

// boundSchemas describes, by type of command, the payloads that the rules of a
// scene's input block send. A command's own schema often says less, or nothing.
func boundSchemas(input value.Value) map[string][]value.Value {
	schemas := map[string][]value.Value{}
	for _, rule := range input.Get("emit").Elements() {
		name := rule.Get("command").Text()
		schemas[name] = append(schemas[name], schemaOfRule(rule))
	}
	return schemas
}

func schemaOfRule(rule value.Value) value.Value {
	constant := func(v value.Value) value.Value { return value.Object(value.M("const", v)) }
	field, payload := rule.Get("field").Text(), value.Merge(value.Object(), rule.Get("payload"))
	properties := value.Object()
	switch rule.Get("kind").Text() {
	case "axis":
		properties = properties.With(value.M(cmp.Or(field, "value"), axisSchema))
	case "axis2d":
		properties = properties.With(value.M(cmp.Or(field, "dir"), axis2dSchema))
	case "pointer":
		for key, member := range payload.Members() {
			properties = properties.With(value.M(key, constant(member)))
		}
		for _, part := range []value.Member{value.M("position", positionSchema), value.M("picked", pickedSchema), value.M("selected", selectedSchema)} {
			if name := rule.Get(part.Key); name.Defined() {
				properties = properties.With(value.M(name.Text(), part.Value))
			}
		}
	default:
		return constant(payload)
	}
	required := value.ArrayOf(properties.Len(), func(i int) value.Value { return value.String(properties.Key(i)) })
	return value.Object(value.M("properties", properties), value.M("required", required), value.M("additionalProperties", value.Bool(false)))
}

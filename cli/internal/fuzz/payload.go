package fuzz

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

// Limits on one payload, whose schema may refer to itself or ask for anything.
const (
	maxDepth  = 32
	leanDepth = 5 // below it, only what is required is made
	maxParts  = 10_000
	maxLength = 4096 // of a string or an array
)

// A maker makes values that are likely to fit a schema. The world has the last word on whether they do.
type maker struct {
	rand     *rand.Rand
	wild     float64
	entities entityList

	root  value.Value // the schema that references point into
	parts int
}

func (m *maker) chance(p float64) bool { return m.rand.Float64() < p }

func (m *maker) element(list value.Value) value.Value { return list.At(m.rand.IntN(list.Len())) }

func (m *maker) payload(schema value.Value) value.Value {
	m.root, m.parts = schema, 0
	return m.value(schema, 0)
}

func (m *maker) value(schema value.Value, depth int) value.Value {
	if m.parts++; depth > maxDepth || m.parts > maxParts {
		return value.Null()
	}
	if simpler, ok := m.unfold(schema); ok {
		return m.value(simpler, depth)
	}
	switch {
	case schema.Get("const").Defined():
		return schema.Get("const")
	case schema.Get("enum").Len() > 0:
		return m.element(schema.Get("enum"))
	case schema.Get("examples").Len() > 0 && m.chance(0.3):
		return m.element(schema.Get("examples"))
	case schema.Get("default").Defined() && m.chance(0.2):
		return schema.Get("default")
	}
	switch kind := m.kind(schema, depth); kind {
	case "object":
		return m.object(schema, depth+1)
	case "array":
		return m.array(schema, depth+1)
	case "number", "integer":
		return value.Number(m.number(schema, kind == "integer"))
	case "string":
		return value.String(m.text(schema))
	case "boolean":
		return value.Bool(m.chance(0.5))
	}
	return value.Null()
}

// unfold replaces one reference or combinator with what it stands for.
func (m *maker) unfold(schema value.Value) (value.Value, bool) {
	for key, argument := range schema.Members() {
		var parts []value.Value
		switch {
		case key == "$ref":
			parts = append(parts, m.resolve(argument.Text()))
		case (key == "anyOf" || key == "oneOf") && argument.Len() > 0:
			parts = append(parts, m.element(argument))
		case key == "allOf":
			for _, part := range argument.Elements() {
				parts = append(parts, part)
			}
		default:
			continue
		}
		schema = schema.With(value.M(key, value.Value{}))
		for _, part := range parts {
			required := slices.Concat(texts(schema.Get("required")), texts(part.Get("required")))
			if schema = value.Merge(schema, part.With()); required != nil {
				schema = schema.With(value.M("required", value.ArrayOf(len(required), func(i int) value.Value { return value.String(required[i]) })))
			}
		}
		return schema, true
	}
	return schema, false
}

func (m *maker) resolve(reference string) value.Value {
	schema := m.root
	for _, key := range strings.Split(reference, "/")[1:] {
		schema = schema.Get(strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~"))
	}
	return schema
}

func texts(list value.Value) (all []string) {
	for _, text := range list.Elements() {
		all = append(all, text.Text())
	}
	return all
}

// kind chooses a type. Where the schema names none, its keywords suggest one.
func (m *maker) kind(schema value.Value, depth int) string {
	if named := schema.Get("type"); named.Len() > 0 {
		return m.element(named).Text()
	} else if named.Defined() {
		return named.Text()
	}
	for key := range schema.Members() {
		switch key {
		case "properties", "required", "additionalProperties":
			return "object"
		case "items", "prefixItems", "minItems", "maxItems":
			return "array"
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
			return "number"
		case "pattern", "minLength", "maxLength":
			return "string"
		}
	}
	if depth == 0 && !m.chance(m.wild) {
		return "object" // what an input binding sends
	}
	return pick(m.rand, "null", "boolean", "integer", "number", "string", "string", "array", "object")
}

func forbids(schema value.Value) bool { return schema.Kind() == value.KindBool && !schema.Bool() }

func (m *maker) object(schema value.Value, depth int) value.Value {
	properties, others := schema.Get("properties"), schema.Get("additionalProperties")
	required := texts(schema.Get("required"))
	var members []value.Member
	for key, property := range properties.Members() {
		if slices.Contains(required, key) || depth < leanDepth && !forbids(property) && m.chance(0.7) {
			members = append(members, value.M(key, m.value(property, depth)))
		}
	}
	keys := required
	if depth < leanDepth && !forbids(others) && (others.Kind() == value.KindObject || m.chance(m.wild)) {
		for range m.rand.IntN(3) {
			keys = append(keys, m.text(schema.Get("propertyNames")))
		}
	}
	for _, key := range keys {
		if !properties.Get(key).Defined() {
			members = append(members, value.M(key, m.value(others, depth)))
		}
	}
	return value.Object(members...)
}

func (m *maker) array(schema value.Value, depth int) value.Value {
	prefix, items := schema.Get("prefixItems"), schema.Get("items")
	least, most := lengths(schema.Get("minItems"), schema.Get("maxItems"))
	if forbids(items) {
		most = max(least, min(most, prefix.Len()))
	}
	n := m.length(least, most, 40)
	switch {
	case prefix.Len() > 0 && !m.chance(m.wild):
		n = min(max(least, prefix.Len()), most)
	case depth >= leanDepth:
		n = least
	}
	return value.ArrayOf(n, func(i int) value.Value {
		if i < prefix.Len() {
			return m.value(prefix.At(i), depth)
		}
		return m.value(items, depth)
	})
}

// lengths reads a pair of limits. With no upper one, most is maxLength.
func lengths(low, high value.Value) (least, most int) {
	n, _ := low.Int()
	least, most = int(min(n, maxLength)), maxLength
	if n, ok := high.Int(); ok {
		most = max(least, int(min(n, maxLength)))
	}
	return least, most
}

// length is near least, or at either limit. Long stands in for no limit.
func (m *maker) length(least, most, long int) int {
	if most == maxLength {
		most = min(least+long, most)
	}
	if m.chance(m.wild) {
		return pick(m.rand, least, most)
	}
	return min(least+m.rand.IntN(4), most)
}

package document

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/value"
)

// AddSettings returns settings and the keys that properties, which is that keyword of a
// JSON Schema, declares for a scene. They must be new.
func AddSettings(settings []Field, properties value.Value) ([]Field, error) {
	added, err := fromSchema(value.Object(value.M("type", value.String("object")), value.M("properties", properties)))
	if err != nil {
		return nil, err
	}
	d, _ := find("scene", settings...)
	for _, f := range added.fields {
		if slices.Contains(d.shape.keys(), f.key) || f.key == schemaKey || f.key == "remove" { // an overlay's
			return nil, fmt.Errorf("a scene already has the key %q", f.key)
		}
	}
	return slices.Concat(settings, added.fields), nil
}

// settingSchema is the part of JSON Schema that a Shape can stand for.
var settingSchema = Union("type",
	Case("boolean"),
	Case("number", Optional("minimum", Num), Optional("maximum", Num)),
	Case("integer", Optional("minimum", wholeNumber), Optional("maximum", wholeNumber)),
	Case("string", Optional("enum", List(Text, 1)), Optional("minLength", Integer(1, 1)), Optional("format", Enum("path"))),
	Case("array", Required("items", AnyObject), Optional("minItems", itemCount), Optional("maxItems", itemCount)),
	Case("object", Required("properties", AnyObject), Optional("required", List(Str, 0))),
)

var wholeNumber, itemCount = Integer(-value.MaxInteger, value.MaxInteger), Integer(0, math.MaxInt32)

// fromSchema is the inverse of [Shape.Schema].
func fromSchema(schema value.Value) (*Shape, error) {
	if err := settingSchema.Check(schema); err != nil {
		return nil, err
	}
	low, high := schema.Get("minimum"), schema.Get("maximum")
	switch schema.Get("type").Text() {
	case "boolean":
		return Bool, nil
	case "integer":
		return Integer(integerOr(schema, "minimum", -value.MaxInteger), integerOr(schema, "maximum", value.MaxInteger)), nil
	case "number":
		expected := "a number"
		if low.Defined() {
			expected += ", at least " + low.String()
		}
		if high.Defined() {
			expected += ", at most " + high.String()
		}
		return number(expected, numberOr(schema, "minimum", Num.low), numberOr(schema, "maximum", Num.high)), nil
	case "string":
		return textFromSchema(schema), nil
	case "array":
		return listFromSchema(schema)
	}
	required := textsOf(schema.Get("required"))
	var fields []Field
	for key, property := range schema.Get("properties").Members() {
		s, err := fromSchema(property)
		if err != nil {
			return nil, value.Within(err, key)
		}
		fields = append(fields, Field{key: key, shape: s, optional: !slices.Contains(required, key)})
	}
	for _, key := range required {
		if !schema.Get("properties").Get(key).Defined() {
			return nil, value.Within(errors.New(`"required" names it, and "properties" does not`), key)
		}
	}
	return Object(fields...), nil
}

func textFromSchema(schema value.Value) *Shape {
	switch {
	case schema.Get("enum").Defined():
		return Enum(textsOf(schema.Get("enum"))...)
	case schema.Get("format").Defined():
		return filePath
	case schema.Get("minLength").Defined():
		return Str
	}
	return Text
}

func listFromSchema(schema value.Value) (*Shape, error) {
	item, err := fromSchema(schema.Get("items"))
	if err != nil {
		return nil, value.Within(err, "items")
	}
	least := int(integerOr(schema, "minItems", 0))
	s := List(item, least)
	if most := schema.Get("maxItems"); most.Defined() {
		s.high, s.expected = most.Float(), fmt.Sprintf("an array of %d to %s elements", least, most)
	}
	if s.low == s.high && item.kind == value.KindNumber {
		return tuple(least, item), nil
	}
	return s, nil
}

func textsOf(list value.Value) (texts []string) {
	for _, text := range list.Elements() {
		texts = append(texts, text.Text())
	}
	return texts
}

// MapPaths returns a scene, which may be partial or invalid, with the path of each file
// that it names replaced. Place is the keys that lead to the path.
func MapPaths(scene value.Value, settings []Field, replace func(path string, place []string) string) value.Value {
	d, _ := find("scene", settings...)
	return d.shape.mapPaths(scene, nil, replace)
}

func (s *Shape) mapPaths(v value.Value, place []string, replace func(string, []string) string) value.Value {
	for _, alternative := range s.either {
		v = alternative.mapPaths(v, place, replace)
	}
	switch {
	case s.either != nil || s.kind != v.Kind() || !s.holdsPaths():
		return v
	case s == filePath:
		return value.String(replace(v.Text(), place))
	case s.kind == value.KindArray:
		return value.ArrayOf(v.Len(), func(i int) value.Value {
			return s.item.mapPaths(v.At(i), append(slices.Clip(place), strconv.Itoa(i)), replace)
		})
	}
	for _, f := range s.fields {
		if member := v.Get(f.key); member.Defined() && f.shape.holdsPaths() {
			v = v.With(value.M(f.key, f.shape.mapPaths(member, append(slices.Clip(place), f.key), replace)))
		}
	}
	return v
}

func (s *Shape) holdsPaths() bool {
	return s == filePath || s.kind == value.KindArray && s.item.holdsPaths() || slices.ContainsFunc(s.either, (*Shape).holdsPaths) ||
		slices.ContainsFunc(s.fields, func(f Field) bool { return f.shape.holdsPaths() })
}

func integerOr(schema value.Value, key string, fallback int64) int64 {
	if n, ok := schema.Get(key).Int(); ok {
		return n
	}
	return fallback
}

package typings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

const (
	anything  = "any"
	nothing   = "never"
	anyObject = "{ readonly [key: string]: any }"

	longestTuple = 16   // a longer one is an array
	mostInlined  = 1000 // references in one schema; the rest are any
)

// typeOf returns the type of what a JSON Schema accepts. It ignores the keywords
// that TypeScript has no word for, such as minimum and not.
func typeOf(schema value.Value) string {
	return (&translator{root: schema}).typeOf(schema)
}

type translator struct {
	root    value.Value
	open    []string // the references being inlined
	inlined int
}

func (t *translator) typeOf(schema value.Value) string {
	if schema.Kind() == value.KindBool && !schema.Bool() {
		return nothing
	}
	parts := []string{t.own(schema), t.reference(schema.Get("$ref").Text())}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if list := schema.Get(keyword); list.Defined() {
			parts = append(parts, union(each(list, t.typeOf)))
		}
	}
	parts = append(parts, each(schema.Get("allOf"), t.typeOf)...)
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == anything }); len(parts) == 0 {
		return anything
	} else if len(parts) == 1 {
		return parts[0]
	}
	if parts[0] == anyObject { // it would let any misspelt key through
		parts = parts[1:]
	}
	return "(" + strings.Join(parts, ") & (") + ")"
}

// own is typeOf without references and combinators.
func (t *translator) own(schema value.Value) string {
	named := func(name value.Value) string { return t.named(name.Text(), schema) }
	switch kind := schema.Get("type"); {
	case schema.Get("const").Defined():
		return literal(schema.Get("const"))
	case schema.Get("enum").Defined():
		return union(each(schema.Get("enum"), literal))
	case kind.Kind() == value.KindArray:
		return union(each(kind, named))
	case kind.Defined():
		return named(kind)
	case schema.Get("properties").Defined():
		return t.object(schema)
	}
	return anything
}

func (t *translator) named(name string, schema value.Value) string {
	switch name {
	case "object":
		return t.object(schema)
	case "array":
		return t.array(schema)
	case "integer":
		return "number"
	case "number", "string", "boolean", "null":
		return name
	}
	return anything
}

// reference inlines a pointer into the schema. Where a type contains itself, the
// inner one is any.
func (t *translator) reference(ref string) string {
	pointer, local := strings.CutPrefix(ref, "#/")
	if !local || slices.Contains(t.open, ref) || t.inlined == mostInlined {
		return anything
	}
	target := t.root
	for key := range strings.SplitSeq(pointer, "/") {
		if i, err := strconv.Atoi(key); err == nil && target.Kind() == value.KindArray {
			target = target.At(i)
		} else {
			target = target.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(key))
		}
	}
	t.open, t.inlined = append(t.open, ref), t.inlined+1
	defer func() { t.open = t.open[:len(t.open)-1] }()
	return t.typeOf(target)
}

// object takes a list of properties to be complete unless the schema says that
// it is not, so that a misspelt one is an error.
func (t *translator) object(schema value.Value) string {
	properties, others := schema.Get("properties"), schema.Get("additionalProperties")
	var required []string
	for _, key := range schema.Get("required").Elements() {
		required = append(required, key.Text())
	}
	var b strings.Builder
	for key, member := range properties.Members() {
		mark := "?"
		if slices.Contains(required, key) {
			mark = ""
		}
		b.WriteString(comment(member.Get("description").Text()) + "readonly " + property(key) + mark + ": " + t.typeOf(member) + ";\n")
	}
	for _, key := range required {
		if !properties.Get(key).Defined() {
			b.WriteString("readonly " + property(key) + ": any;\n")
		}
	}
	rest := t.typeOf(others)
	if schema.Get("patternProperties").Defined() {
		others, rest = value.Bool(true), anything
	}
	switch {
	case b.Len() == 0:
		return "{ readonly [key: string]: " + rest + " }"
	case rest != nothing && (others.Defined() || properties.Len() == 0):
		b.WriteString("readonly [key: string]: any;\n") // a narrower type would bind the listed keys too
	}
	return block(b.String())
}

func (t *translator) array(schema value.Value) string {
	prefix, items := schema.Get("prefixItems"), schema.Get("items")
	if items.Kind() == value.KindArray { // as drafts before 2020 spell it
		prefix, items = items, schema.Get("additionalItems")
	}
	elements, rest := each(prefix, t.typeOf), t.typeOf(items)
	least, _ := schema.Get("minItems").Int()
	if most, bounded := schema.Get("maxItems").Int(); bounded && most <= longestTuple && (most == least || most <= int64(len(elements))) {
		for int64(len(elements)) < most {
			elements = append(elements, rest)
		}
		elements, rest = elements[:max(most, 0)], nothing
	}
	if len(elements) == 0 && rest != nothing {
		return "readonly " + atom(rest) + "[]"
	}
	for i := range elements {
		if int64(i) >= least {
			elements[i] = atom(elements[i]) + "?"
		}
	}
	if rest != nothing {
		elements = append(elements, "..."+atom(rest)+"[]")
	}
	return "readonly [" + strings.Join(elements, ", ") + "]"
}

// atom returns a type that a suffix applies to as a whole.
func atom(typ string) string {
	if identifier.MatchString(typ) {
		return typ
	}
	return "(" + typ + ")"
}

// literal relies on JSON text being the type of exactly that value.
func literal(v value.Value) string {
	if v.Kind() == value.KindArray {
		return "readonly [" + strings.Join(each(v, literal), ", ") + "]"
	}
	return string(v.AppendJSON(nil))
}

func each(list value.Value, translate func(value.Value) string) (types []string) {
	for _, element := range list.Elements() {
		types = append(types, translate(element))
	}
	return types
}

func union(types []string) string {
	var distinct []string
	seen := map[string]bool{nothing: true}
	for _, typ := range types {
		if !seen[typ] {
			seen[typ], distinct = true, append(distinct, typ)
		}
	}
	switch {
	case seen[anything]:
		return anything
	case distinct == nil:
		return nothing
	}
	return strings.Join(distinct, " | ")
}

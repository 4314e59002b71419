package schema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/value"
)

// maxSubschemas bounds one schema. The library takes time to compile it that grows with
// the square of their number.
const maxSubschemas = 10_000

// possibleSubschemas counts the objects and booleans in v, since a $ref can make a
// subschema of any of them.
func possibleSubschemas(v value.Value) (n int) {
	if v.Kind() == value.KindObject || v.Kind() == value.KindBool {
		n = 1
	}
	for i := range v.Len() {
		n += possibleSubschemas(v.At(i))
	}
	return n
}

// reachable returns how many subschemas root can reach, and whether any has a reference.
func reachable(root *jsonschema.Schema) (subschemas int, refers bool) {
	seen := map[*jsonschema.Schema]bool{}
	for pending := []*jsonschema.Schema{root}; len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; s != nil && !seen[s] {
			seen[s] = true
			refers = refers || s.Ref != nil || s.RecursiveRef != nil || s.DynamicRef != nil
			pending = append(appendInPlace(append(pending, s.Then, s.Else), s), below(s)...)
		}
	}
	return len(seen), refers
}

// appendInPlace appends what s applies to the value that it is given, but for
// then and else. Some are nil.
func appendInPlace(all []*jsonschema.Schema, s *jsonschema.Schema) []*jsonschema.Schema {
	all = append(all, s.Ref, s.RecursiveRef, s.Not, s.If)
	all = append(append(append(all, s.AllOf...), s.AnyOf...), s.OneOf...)
	if s.DynamicRef != nil {
		all = append(all, s.DynamicRef.Ref)
	}
	if len(s.Dependencies)+len(s.DependentSchemas) == 0 {
		return all
	}
	for _, key := range slices.Sorted(maps.Keys(s.Dependencies)) {
		one, _ := s.Dependencies[key].(*jsonschema.Schema)
		all = append(all, one)
	}
	for _, key := range slices.Sorted(maps.Keys(s.DependentSchemas)) {
		all = append(all, s.DependentSchemas[key])
	}
	return all
}

// below returns what s applies to the parts of its value. Some are nil.
func below(s *jsonschema.Schema) []*jsonschema.Schema {
	all := append([]*jsonschema.Schema{s.PropertyNames, s.UnevaluatedProperties, s.Contains, s.Items2020, s.UnevaluatedItems}, s.PrefixItems...)
	for _, either := range []any{s.AdditionalProperties, s.Items, s.AdditionalItems} {
		one, _ := either.(*jsonschema.Schema)
		many, _ := either.([]*jsonschema.Schema)
		all = append(append(all, one), many...)
	}
	all = slices.AppendSeq(all, maps.Values(s.Properties))         //dmath:allow every order finds the same fault
	return slices.AppendSeq(all, maps.Values(s.PatternProperties)) //dmath:allow likewise
}

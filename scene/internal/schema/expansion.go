package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// maxApplied bounds the subschemas that one value meets. Each $ref may double
// them, so that forty lines could ask for 2⁴⁰ checks.
const maxApplied = 10_000

// checkExpansion looks at every subschema that root can reach. It returns how many
// there are, and whether any has a reference.
func checkExpansion(root *jsonschema.Schema) (subschemas int, refers bool, err error) {
	applied := map[*jsonschema.Schema]int{}
	pending := []*jsonschema.Schema{root}
	var count func(*jsonschema.Schema) int
	count = func(s *jsonschema.Schema) int {
		if s == nil || applied[s] > 0 {
			return applied[s]
		}
		applied[s] = 1 // for a circle, which the library stops
		refers = refers || s.Ref != nil || s.RecursiveRef != nil || s.DynamicRef != nil
		total := 1
		for _, other := range appendInPlace([]*jsonschema.Schema{s.Then, s.Else}, s) {
			total = min(total+count(other), maxApplied+1)
		}
		applied[s], pending = total, append(pending, below(s)...)
		return total
	}
	for i := 0; i < len(pending); i++ {
		if count(pending[i]) > maxApplied {
			return 0, false, fmt.Errorf("with its references followed, it applies more than the limit of %d schemas to one value", maxApplied)
		}
	}
	return len(applied), refers, nil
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

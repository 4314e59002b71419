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

// checkExpansion looks at every subschema that root can reach.
func checkExpansion(root *jsonschema.Schema) error {
	applied := map[*jsonschema.Schema]int{}
	pending := []*jsonschema.Schema{root}
	var count func(*jsonschema.Schema) int
	count = func(s *jsonschema.Schema) int {
		if s == nil || applied[s] > 0 {
			return applied[s]
		}
		applied[s] = 1 // for a circle, which the library stops
		total := 1
		for _, other := range inPlace(s) {
			total = min(total+count(other), maxApplied+1)
		}
		applied[s], pending = total, append(pending, below(s)...)
		return total
	}
	for i := 0; i < len(pending); i++ {
		if count(pending[i]) > maxApplied {
			return fmt.Errorf("with its references followed, it applies more than the limit of %d schemas to one value", maxApplied)
		}
	}
	return nil
}

// inPlace returns what s applies to the value that it is given. Some are nil.
func inPlace(s *jsonschema.Schema) []*jsonschema.Schema {
	all := slices.Concat([]*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf)
	if s.DynamicRef != nil {
		all = append(all, s.DynamicRef.Ref)
	}
	return slices.AppendSeq(all, maps.Values(s.DependentSchemas)) //dmath:allow they are only summed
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

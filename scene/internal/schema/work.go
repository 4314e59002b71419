package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/value"
)

// A check applies one subschema to one part of a value. Branches that meet again
// through $ref multiply the checks at each level of the value.
const (
	maxChecks        = 100_000
	maxChecksPerPart = 100 // more for each part, or as many as there are subschemas
	levelsPerCheck   = 16  // a deep check counts for more, as its failure holds its path
)

// checkWork counts beforehand the most that validating may take. The library's
// own count would depend on the order of Go's maps.
func (s *Schema) checkWork(v value.Value, data any) error {
	if !s.refers && s.subschemas <= maxChecksPerPart { // none meets a part twice
		return nil
	}
	limit := maxChecks + int64(min(s.subschemas, maxChecksPerPart))*parts(v)
	t := tally{left: limit}
	if t.apply(s.compiled, data, 0, make([]*jsonschema.Schema, 0, 16)); t.left < 0 {
		return &value.Error{
			Message: fmt.Sprintf("the schema's branches need more than the limit of %d checks for this value", limit),
			Hint:    "choose among alternatives with if and then, rather than anyOf or oneOf",
		}
	}
	return nil
}

func parts(v value.Value) int64 {
	n := int64(1)
	for i := range v.Len() {
		n += parts(v.At(i))
	}
	return n
}

type tally struct{ left int64 }

// apply counts s, which may be nil. It was reached through outer, on the same part.
func (t *tally) apply(s *jsonschema.Schema, v any, depth int, outer []*jsonschema.Schema) {
	if s == nil || t.left < 0 {
		return
	}
	if t.left -= int64(1 + depth/levelsPerCheck); slices.Contains(outer, s) {
		return // the library stops a circle
	}
	outer = append(outer, s)
	for _, other := range appendInPlace(make([]*jsonschema.Schema, 0, 16), s) {
		t.apply(other, v, depth, outer)
	}
	if s.If != nil && t.left >= 0 { // which has been counted, so is safe to run
		branch := s.Then
		if s.If.Validate(v) != nil {
			branch = s.Else
		}
		t.apply(branch, v, depth, outer)
	}
	switch v := v.(type) {
	case []any:
		for i := 0; i < len(v) && t.left >= 0; i++ {
			for _, sub := range [...]*jsonschema.Schema{ofElement(s, i), s.Contains} {
				t.apply(sub, v[i], depth+1, outer[len(outer):])
			}
		}
	case map[string]any:
		t.members(s, v, depth+1, outer[len(outer):])
	}
}

func (t *tally) members(s *jsonschema.Schema, object map[string]any, depth int, outer []*jsonschema.Schema) {
	for key, member := range object { //dmath:allow they are only summed
		if t.left < 0 {
			return
		}
		sub, declared := s.Properties[key]
		for pattern, matching := range s.PatternProperties { //dmath:allow likewise
			if pattern.MatchString(key) {
				declared = true
				t.apply(matching, member, depth, outer)
			}
		}
		if !declared {
			additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
			sub = cmp.Or(additional, s.UnevaluatedProperties)
		}
		t.apply(sub, member, depth, outer)
		if s.PropertyNames != nil {
			t.apply(s.PropertyNames, key, depth, outer)
		}
	}
}

// ofElement returns what s applies to element i of an array, in any draft, or nil.
func ofElement(s *jsonschema.Schema, i int) *jsonschema.Schema {
	prefix, isOld := s.Items.([]*jsonschema.Schema)
	if !isOld {
		prefix = s.PrefixItems
	}
	if i < len(prefix) {
		return prefix[i]
	}
	items, _ := s.Items.(*jsonschema.Schema)
	additional, _ := s.AdditionalItems.(*jsonschema.Schema)
	return cmp.Or(s.Items2020, items, additional, s.UnevaluatedItems)
}

package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/internal/text/backtrack"
	"github.com/molen-sim/molen/value"
)

// A check applies one subschema to one part of a value. Branches that meet again
// through $ref multiply the checks at each level of the value.
const (
	maxChecks        = 100_000
	maxChecksPerPart = 100 // more for each part, or as many as there are subschemas
	levelsPerCheck   = 16  // a deep check counts for more, as its failure holds its path
)

// A move is one of a backtracking match. All the patterns that a value meets share these.
const (
	maxMoves        = 1_000_000
	maxMovesPerByte = 32 // more for each byte of its strings and keys
)

// checkWork counts beforehand the most that validating may take. The library's
// own count would depend on the order of Go's maps. It returns the checks and moves.
func (s *Schema) checkWork(v value.Value, data any) (work int64, err error) {
	if !s.hasPattern && !s.refers && s.subschemas <= maxChecksPerPart { // none meets a part twice
		return 0, nil
	}
	limit := maxChecks + int64(min(s.subschemas, maxChecksPerPart))*parts(v)
	t := tally{left: limit, moveLimit: maxMoves + maxMovesPerByte*textBytes(v)}
	t.apply(s.compiled, data, 0, make([]*jsonschema.Schema, 0, 16))
	work = limit - max(t.left, 0) + t.moves
	switch {
	case t.slowMatch != nil:
		return work, t.slowMatch
	case t.left < 0:
		return work, &value.Error{
			Message: fmt.Sprintf("the schema's branches need more than the limit of %d checks for this value", limit),
			Hint:    "choose among alternatives with if and then, rather than anyOf or oneOf",
		}
	}
	return work, nil
}

// Steps returns what a script pays for the patterns and references that v meets.
func (s *Schema) Steps(v value.Value) int64 {
	if !s.hasPattern && !s.refers {
		return 0
	}
	work, _ := s.checkWork(v, native(v))
	return backtrack.StepsPerMove * work
}

func textBytes(v value.Value) int64 {
	n := int64(len(v.Text()))
	for i := range v.Len() {
		if v.Kind() == value.KindObject {
			n += int64(len(v.Key(i)))
		}
		n += textBytes(v.At(i))
	}
	return n
}

func parts(v value.Value) int64 {
	n := int64(1)
	for i := range v.Len() {
		n += parts(v.At(i))
	}
	return n
}

// A tally goes through keys and patterns in sorted order, so that one value always
// stops it at the same place.
type tally struct {
	left             int64 // checks; negative once either limit is passed
	moves, moveLimit int64
	slowMatch        error // about the match that passed the limit on moves
}

// afford counts a match, and reports whether it is safe to make.
func (t *tally) afford(expression jsonschema.Regexp, text string) bool {
	if t.left < 0 {
		return false
	}
	p, ours := expression.(*pattern)
	if !ours { // none, or a metaschema's, which does not backtrack
		return true
	}
	t.moves += p.moves(text, t.moveLimit-t.moves)
	if t.moves < t.moveLimit {
		return true
	}
	t.left, t.slowMatch = -1, &value.Error{
		Message:  fmt.Sprintf("matching %s takes the value past the limit of %d moves", p, t.moveLimit),
		Received: value.String(text).Brief(),
		Hint:     "write the pattern so that it can match a text in only one way",
	}
	return false
}

// within puts a key before the path of a slow match.
func (t *tally) within(key string) { t.slowMatch = value.Within(t.slowMatch, key) }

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
	if t.left < 0 {
		return
	}
	switch v := v.(type) {
	case string:
		t.afford(s.Pattern, v)
	case []any:
		for i := 0; i < len(v) && t.left >= 0; i++ {
			for _, sub := range [...]*jsonschema.Schema{ofElement(s, i), s.Contains} {
				t.apply(sub, v[i], depth+1, outer[len(outer):])
			}
			if t.left < 0 {
				t.within(strconv.Itoa(i))
			}
		}
	case map[string]any:
		t.members(s, v, depth+1, outer[len(outer):])
	}
}

func (t *tally) members(s *jsonschema.Schema, object map[string]any, depth int, outer []*jsonschema.Schema) {
	patterns := slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b jsonschema.Regexp) int {
		return cmp.Compare(a.String(), b.String())
	})
	for _, key := range slices.Sorted(maps.Keys(object)) {
		member := object[key]
		sub, declared := s.Properties[key]
		for _, pattern := range patterns {
			if t.afford(pattern, key) && pattern.MatchString(key) {
				declared = true
				t.apply(s.PatternProperties[pattern], member, depth, outer)
			}
		}
		if !declared {
			additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
			sub = cmp.Or(additional, s.UnevaluatedProperties)
		}
		t.apply(sub, member, depth, outer)
		t.apply(s.PropertyNames, key, depth, outer)
		if t.left < 0 {
			t.within(key)
			return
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

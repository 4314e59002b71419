package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/cli/internal/ignored"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

func (s *session) diffKeyframes(first, second string, flags diffFlags) (differ bool, err error) {
	before, err := readDocument(s, first, keyframe.FromJSON)
	if err != nil {
		return false, err
	}
	after, err := readDocument(s, second, keyframe.FromJSON)
	if err != nil {
		return false, err
	}
	s.warnAll(ignored.IdleInKeyframes(flags.Ignore, before, after))
	var text strings.Builder
	var listed []value.Value
	for _, d := range append(matchDifference(before, after), keyframe.Diff(before, after)...) {
		filter := flags.Filter
		if d.Entity == keyframe.WorldEntity && d.Component != "plugins" {
			filter.Tolerance = 0 // a counter that is nearly the same is not the same
		}
		if len(filter.Apply([]keyframe.Difference{d})) > 0 {
			describeDifference(&text, d, filter)
			listed = append(listed, differenceJSON(d, filter.Fields(d)))
		}
	}
	changes := before.Identity().Changes(after.Identity())
	if len(changes) > 0 && !flags.json {
		s.warn("the keyframes were saved from different worlds: " + strings.Join(changes, "; "))
	}
	return len(listed) > 0, s.printEither(flags.json, value.Object(
		value.M("same", value.Bool(len(listed) == 0)),
		value.M("differences", value.Array(listed...)),
		value.M("identity", value.ArrayOf(len(changes), func(i int) value.Value { return value.String(changes[i]) })),
	), cmp.Or(text.String(), "no differences\n"))
}

// matchDifference is no part of the state, but the seats and parameters decide what
// becomes of it.
func matchDifference(before, after *keyframe.Keyframe) []keyframe.Difference {
	a, b := before.Config().Match.JSON(), after.Config().Match.JSON()
	if value.Equal(a, b) {
		return nil
	}
	return []keyframe.Difference{{Entity: keyframe.WorldEntity, Component: "match", Before: a, After: b}}
}

// describeDifference prints the line that Molen JS does. The plugins' state can be far
// too long for that, as with the contacts of rigid bodies, and then goes field by field.
func describeDifference(text *strings.Builder, d keyframe.Difference, filter keyframe.Filter) {
	const longest = 1000
	line := d.String()
	if d.Entity != keyframe.WorldEntity || d.Component != "plugins" || len(line) <= longest {
		fmt.Fprintln(text, line)
		return
	}
	for _, f := range filter.Fields(d) {
		path := strings.TrimPrefix(f.Name(), f.Entity+".")
		fmt.Fprintln(text, keyframe.Difference{Entity: f.Entity, Component: path, Before: f.Before, After: f.After})
	}
}

func differenceJSON(d keyframe.Difference, fields []keyframe.Field) value.Value {
	return value.Object(
		value.M("entity", value.String(d.Entity)),
		value.M("component", value.String(d.Component)),
		value.M("fields", value.ArrayOf(len(fields), func(i int) value.Value {
			f := fields[i]
			field := value.Object(value.M("name", value.String(f.Name())), value.M("before", f.Before), value.M("after", f.After))
			if !f.Numeric() {
				return field
			}
			return field.With(value.M("distance", value.Number(f.Distance())), value.M("ulp", value.Number(float64(f.ULP()))))
		})),
	)
}

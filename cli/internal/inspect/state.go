package inspect

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/molen-sim/molen/cli/internal/screen"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A State is what a selector picks at one tick.
type State struct {
	JSON     value.Value
	Warnings []string // why nothing was picked

	lines []line
}

// Select lists entities and components in string order, as diff does.
func Select(tick int64, entities []kernel.Entity, selector assertion.Selector) (state State) {
	slices.SortFunc(entities, func(a, b kernel.Entity) int { return value.Compare(a.ID, b.ID) })
	candidates := make([]assertion.Entity, len(entities))
	for i, e := range entities {
		candidates[i] = assertion.Entity(e)
	}
	selector = selector.Among(candidates)
	anyValue := false
	var picked []value.Value
	var lines []line
	for i, e := range entities {
		candidate := candidates[i]
		if !selector.Matches(candidate) {
			continue
		}
		entry := value.Object(value.M("id", value.String(e.ID)))
		if selector.Path() != "" {
			v := selector.Value(candidate)
			picked, lines = append(picked, entry.With(value.M("value", v))), append(lines, selectedLine(e.ID+selector.Path(), v))
			anyValue = anyValue || v.Defined()
			continue
		}
		var members []value.Member
		lines = append(lines, line{label: e.ID})
		for _, name := range slices.SortedFunc(slices.Values(componentNames([]kernel.Entity{e})), value.Compare) {
			data := e.Components.Get(name)
			members, lines = append(members, value.M(name, data)), append(lines, line{"  " + name + ": ", data})
		}
		picked = append(picked, entry.With(value.M("components", value.Object(members...))))
	}
	if len(picked) == 0 {
		state.Warnings = unknownNames(selector, entities)
	} else if selector.Path() != "" && !anyValue {
		state.Warnings = []string{fmt.Sprintf("the path %s leads nowhere in any match at this tick", selector.Path())}
	}
	state.lines = slices.Insert(lines, 0, line{label: fmt.Sprintf("before tick %d: %d of %d entities", tick, len(picked), len(entities))})
	state.JSON = value.Object(value.M("tick", value.Int(tick)), value.M("entities", value.Array(picked...)))
	return state
}

// A line is a label, and then a value unless that is undefined.
type line struct {
	label string
	value value.Value
}

func selectedLine(name string, v value.Value) line {
	if !v.Defined() {
		return line{label: name + " = " + orAbsent(v)}
	}
	return line{name + " = ", v}
}

// WriteText writes the state for a terminal, in pieces, since a component may be very large.
func (s State) WriteText(to io.Writer) error {
	out := bufio.NewWriter(to) // it keeps its first error
	for _, l := range s.lines {
		_, _ = out.WriteString(document.Escape(l.label))
		if l.value.Defined() {
			screen.WriteJSON(out, l.value, false)
		}
		_ = out.WriteByte('\n')
	}
	return out.Flush()
}

func orAbsent(v value.Value) string {
	if !v.Defined() {
		return "(absent)"
	}
	return v.String()
}

// unknownNames points out the tests of a selector that no entity passes.
func unknownNames(selector assertion.Selector, entities []kernel.Entity) (warnings []string) {
	var known []string
	for _, e := range entities {
		known = append(known, "#"+e.ID)
		if tag := e.Components.Get("tag").Get("name").Text(); tag != "" {
			known = append(known, "tag:"+tag)
		}
	}
	for _, name := range componentNames(entities) {
		known = append(known, "has:"+name)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	for _, test := range selector.Tests() {
		if !slices.Contains(known, test) {
			warnings = append(warnings, fmt.Sprintf("no entity matches %q at this tick%s", test, spell.Suffix(test, known)))
		}
	}
	return warnings
}

// componentNames has a name once for each entity that holds it.
func componentNames(entities []kernel.Entity) (names []string) {
	for _, e := range entities {
		for name := range e.Components.Members() {
			names = append(names, name)
		}
	}
	return names
}

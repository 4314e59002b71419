// Package pick evaluates the --select flags of sim sweep and referee at the end of a run.
package pick

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Named is a list of selectors, each with the name that it has in an outcome.
type Named struct {
	names, texts []string
	selectors    []assertion.Selector
}

// No selector begins like this: its tests start with "#", "tag:" or "has:".
var namedSelector = regexp.MustCompile(`(?s)^([\w-]+)=(.*)`)

// ParseNamed parses flags of the form [NAME=]SELECTOR.
func ParseNamed(flags []string) (n Named, err error) {
	for _, flag := range flags {
		name, text := flag, flag
		if parts := namedSelector.FindStringSubmatch(flag); parts != nil {
			name, text = parts[1], parts[2]
		}
		selector, err := assertion.ParseSelector(text)
		switch {
		case err != nil:
			return n, fmt.Errorf("--select: %w", err)
		case text == "":
			return n, fmt.Errorf("--select %q has no selector", flag)
		case slices.Contains(n.names, name):
			return n, fmt.Errorf("--select names %q twice", name)
		}
		n.names, n.texts, n.selectors = append(n.names, name), append(n.texts, text), append(n.selectors, selector)
	}
	return n, nil
}

// Values gives for a selector without a path the number of matches; with one,
// the value of a single match, or an array of several. For each that matches nothing,
// unknown says which of its names the game lacks, or is "".
func Values(names *assertion.Names, selectors []assertion.Selector) (values []value.Value, unknown []string) {
	if len(selectors) == 0 {
		return nil, nil
	}
	entities := names.Entities()
	values, unknown = make([]value.Value, len(selectors)), make([]string, len(selectors))
	for i, written := range selectors {
		selector := names.Resolve(written)
		var found []value.Value
		for _, e := range entities {
			if selector.Matches(e) {
				found = append(found, value.Merge(value.Null(), selector.Value(e)))
			}
		}
		switch {
		case selector.Path() == "":
			values[i] = value.Int(len(found))
		case len(found) == 1:
			values[i] = found[0]
		case len(found) > 1:
			values[i] = value.Array(found...)
		}
		if len(found) == 0 {
			unknown[i] = names.Unknown(selector)
		}
	}
	return values, unknown
}

// Object returns what each selector picks in a world, by name, with null for nothing.
func (n Named) Object(w *kernel.World, warn func(string)) value.Value {
	values, unknown := Values(assertion.WatchNames(w, nil), n.selectors)
	members := make([]value.Member, len(values))
	for i, picked := range values {
		if unknown[i] != "" {
			w.Warn(fmt.Sprintf("the selector %q finds nothing: %s", n.texts[i], unknown[i]))
		}
		if !picked.Defined() {
			warn(fmt.Sprintf("the selector %q matches no entity", n.texts[i]))
		}
		members[i] = value.M(n.names[i], value.Merge(value.Null(), picked))
	}
	return value.Object(members...)
}

// Mistakes names the selectors whose null or 0 comes of a typing mistake, and would
// otherwise read as a match that nobody won.
func (n Named) Mistakes(w *kernel.World) (err error) {
	if len(n.selectors) == 0 {
		return nil
	}
	names := assertion.WatchNames(w, nil)
	entities := names.Entities()
	for i, selector := range n.selectors {
		if mistake := names.Mistake(names.Resolve(selector), entities); mistake != "" {
			err = errors.Join(err, fmt.Errorf("--select %q picks nothing: %s", n.texts[i], mistake))
		}
	}
	return err
}

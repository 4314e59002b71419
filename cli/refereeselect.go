package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// questions are referee's --select flags.
type questions struct {
	names, texts []string
	selectors    []assertion.Selector
}

// No selector begins like this: its tests start with "#", "tag:" or "has:".
var namedSelector = regexp.MustCompile(`(?s)^([\w-]+)=(.*)`)

func parseQuestions(flags []string) (q questions, err error) {
	for _, flag := range flags {
		name, text := flag, flag
		if parts := namedSelector.FindStringSubmatch(flag); parts != nil {
			name, text = parts[1], parts[2]
		}
		selector, err := assertion.ParseSelector(text)
		switch {
		case err != nil:
			return q, fmt.Errorf("--select: %w", err)
		case text == "":
			return q, fmt.Errorf("--select %q has no selector", flag)
		case slices.Contains(q.names, name):
			return q, fmt.Errorf("--select names %q twice", name)
		}
		q.names, q.texts, q.selectors = append(q.names, name), append(q.texts, text), append(q.selectors, selector)
	}
	return q, nil
}

// pickValues gives for a selector without a path the number of matches; with one,
// the value of a lone match, or an array of several. For each that matches nothing,
// unknown says which of its names the game lacks, or is "".
func pickValues(names *assertion.Names, selectors []assertion.Selector) (values []value.Value, unknown []string) {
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

// pickValues answers the questions in a world, which warns of names that it lacks.
func (q questions) pickValues(w *kernel.World) []value.Value {
	values, unknown := pickValues(assertion.WatchNames(w, nil), q.selectors)
	for i, reason := range unknown {
		if reason != "" {
			w.Warn(fmt.Sprintf("the selector %q finds nothing: %s", q.texts[i], reason))
		}
	}
	return values
}

// mistakes names the selectors whose null or 0 comes of a typing mistake, and would
// otherwise read as a match that nobody won.
func (q questions) mistakes(w *kernel.World) (err error) {
	if len(q.selectors) == 0 {
		return nil
	}
	names := assertion.WatchNames(w, nil)
	entities := names.Entities()
	for i, selector := range q.selectors {
		if mistake := names.Mistake(names.Resolve(selector), entities); mistake != "" {
			err = errors.Join(err, fmt.Errorf("--select %q picks nothing: %s", q.texts[i], mistake))
		}
	}
	return err
}

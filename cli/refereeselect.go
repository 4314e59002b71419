package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/assertion"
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
// the value of a lone match, or an array of several.
func pickValues(world *kernel.World, selectors []assertion.Selector, texts []string) []value.Value {
	if len(selectors) == 0 {
		return nil
	}
	matches := make([][]value.Value, len(selectors))
	for id := range world.Entities() {
		e := assertion.Entity{ID: world.Name(id), Components: world.Components(id)}
		for i, selector := range selectors {
			if selector.Matches(e) {
				matches[i] = append(matches[i], value.Merge(value.Null(), selector.Value(e)))
			}
		}
	}
	values := make([]value.Value, len(matches))
	for i, found := range matches {
		switch {
		case !strings.Contains(texts[i], "."):
			values[i] = value.Int(len(found))
		case len(found) == 1:
			values[i] = found[0]
		case len(found) > 1:
			values[i] = value.Array(found...)
		}
	}
	return values
}

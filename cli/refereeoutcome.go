package cli

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/molen-sim/molen/internal/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An outcome is the end of a match, as the referee's own world has it.
type outcome struct {
	world     *kernel.World
	unchecked int64 // the last ticks of a recording, which no checksum covers
	disputed  bool
}

// questions are the --select flags.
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

func (s *session) printOutcome(o outcome, q questions) error {
	var answers []value.Member
	for i, picked := range pickValues(o.world, q.selectors, q.texts) {
		if !picked.Defined() {
			s.warn(fmt.Sprintf("the selector %q matches no entity", q.texts[i]))
		}
		answers = append(answers, value.M(q.names[i], value.Merge(value.Null(), picked)))
	}
	doc := value.Object(
		value.M("outcome", value.Object(answers...)),
		value.M("tick", value.Int(o.world.Tick())),
		value.M("hash", value.String(o.world.Hash())),
		value.M("version", o.world.Identity().JSON().Get("version")),
		value.M("match", o.world.Match().JSON()),
		value.M("unchecked", value.Int(o.unchecked)),
		value.M("disputed", value.Bool(o.disputed)),
	)
	return s.printJSON(doc)
}

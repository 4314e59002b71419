package assertion

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
)

// Watch listens to w from now on, and returns the function that judges its run.
// A nil set has no results.
//
// An assertion that passes only because it names nothing in the game fails, if
// that is certain or the world is audited, as by --strict. Otherwise w warns.
func (s *Set) Watch(w *kernel.World) (judge func() []Result) {
	if s == nil {
		return func() []Result { return nil }
	}
	var selectors []Selector
	for _, a := range s.assertions {
		if !a.isEvent {
			selectors = append(selectors, a.selector)
		}
	}
	tally, names := s.NewTally(), WatchNames(w, selectors)
	w.On("*", func(e *kernel.Event) error {
		if !w.Rehearsing() {
			tally.Hear(w.Tick(), e.Type)
			names.hear(e.Type)
		}
		return nil
	})
	return func() []Result {
		entities, resolved := names.Entities(), Set{slices.Clone(s.assertions)}
		for i, a := range resolved.assertions {
			resolved.assertions[i].selector = names.Resolve(a.selector)
		}
		results := resolved.Evaluate(entities, tally)
		for i, a := range resolved.assertions {
			if !results[i].Passed {
				continue
			}
			switch d := names.doubt(a, entities); {
			case d.text == "":
			case d.certain || tooling.Of(w).Audited():
				results[i].Passed, results[i].Message = false, d.text
			default:
				w.Warn(fmt.Sprintf("the assertion [%s] %s passes, but %s", a.op, a.target, d.text))
			}
		}
		return results
	}
}

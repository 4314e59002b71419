package assertion

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
)

// Watch listens to w from now on, and returns the function that judges its run.
// A nil set has no results.
func (s *Set) Watch(w *kernel.World) (judge func() []Result) { return s.Monitor(w).Results }

// A Monitor judges one run. That of a nil set is nil, and has no results.
type Monitor struct {
	set       *Set
	world     *kernel.World
	first     int64 // the tick at which it began
	tally     *Tally
	names     *Names
	followers []*follower // by assertion; nil for one about the end
}

// Monitor judges w as it is now, and after each step. The world must only go forward:
// one that rolls back would be judged on ticks that it then takes back.
func (s *Set) Monitor(w *kernel.World) *Monitor {
	if s == nil {
		return nil
	}
	var selectors []Selector
	for _, a := range s.assertions {
		if !a.isEvent {
			selectors = append(selectors, a.selector)
		}
	}
	m := &Monitor{set: s, world: w, first: w.Tick(), tally: s.NewTally(), names: WatchNames(w, selectors), followers: make([]*follower, len(s.assertions))}
	var ofState []*follower
	ofEvent := map[string][]*follower{}
	for i, a := range s.assertions {
		if !a.timed {
			continue
		}
		f := &follower{assertion: a}
		m.followers[i] = f
		if a.isEvent {
			ofEvent[a.target] = append(ofEvent[a.target], f)
		} else {
			f.probe, ofState = NewProbe(w, m.names.Resolve(a.selector)), append(ofState, f)
			f.look(w)
		}
	}
	w.On("*", func(e *kernel.Event) error {
		if !w.Rehearsing() {
			m.tally.Hear(w.Tick(), e.Type)
			m.names.hear(e.Type)
			for _, f := range ofEvent[e.Type] {
				f.hear(w.Tick())
			}
		}
		return nil
	})
	if len(ofState) > 0 {
		w.Observe(kernel.Observer{Leave: func(scope kernel.Scope) {
			if scope.Kind == kernel.ScopeStep && !w.Rehearsing() && w.Fault() == nil {
				for _, f := range ofState {
					f.look(w)
				}
			}
		}})
	}
	return m
}

// Broken returns the indices of the assertions that have failed at some tick, however
// the run goes on. It is cheap enough to ask after each step.
func (m *Monitor) Broken() (indices []int) {
	if m == nil {
		return nil
	}
	for i, f := range m.followers {
		if f != nil && f.settled.Present() && !f.passed {
			indices = append(indices, i)
		}
	}
	return indices
}

// Results judges the run as if it ended now, with a result for each assertion.
//
// An assertion that passes only because it names nothing in the game fails, if
// that is certain or the world is audited, as by --strict. Otherwise the world warns.
func (m *Monitor) Results() []Result {
	if m == nil {
		return nil
	}
	w, names := m.world, m.names
	entities, resolved := names.Entities(), Set{slices.Clone(m.set.assertions)}
	for i, a := range resolved.assertions {
		resolved.assertions[i].selector = names.Resolve(a.selector)
		if f := m.followers[i]; f != nil && f.matched {
			resolved.assertions[i].selector = f.probe.Selector
			for _, t := range f.probe.tests {
				names.seen[t.kind][t.name] = true
			}
		}
	}
	results := resolved.Evaluate(entities, m.tally)
	for i, a := range resolved.assertions {
		r := &results[i]
		if f := m.followers[i]; f != nil {
			*r = f.result(m.first, w.Tick())
			if !r.Passed && !f.isEvent && !f.matched {
				if unknown := names.Unknown(a.selector); unknown != "" {
					r.Message += "; " + unknown
				}
			}
		}
		if !r.Passed {
			continue
		}
		switch d := names.doubt(a, entities); {
		case d.text == "":
		case d.certain || tooling.Of(w).Audited():
			r.Passed, r.Message = false, d.text
		default:
			w.Warn(fmt.Sprintf("the assertion [%s] %s passes, but %s", spaced(r.When, a.op), a.target, d.text))
		}
	}
	return results
}

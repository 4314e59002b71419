package assertion

import "github.com/molen-sim/molen/kernel"

// Watch listens to w from now on, and returns the function that judges its run.
// A nil set has no results.
func (s *Set) Watch(w *kernel.World) (judge func() []Result) {
	if s == nil {
		return func() []Result { return nil }
	}
	tally := s.NewTally()
	w.On("*", func(e *kernel.Event) error {
		if !w.Rehearsing() {
			tally.Hear(w.Tick(), e.Type)
		}
		return nil
	})
	return func() []Result {
		var entities []Entity
		for id := range w.Entities() {
			entities = append(entities, Entity{ID: w.Name(id), Components: w.Components(id)})
		}
		return s.Evaluate(entities, tally)
	}
}

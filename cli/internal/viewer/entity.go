package viewer

import (
	"slices"

	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A lastWrite says who last changed a component or a field, and in which tick's step.
type lastWrite struct {
	Writer string `json:"writer"`
	Tick   int64  `json:"tick"`
}

type entityView struct {
	ID         string               `json:"id"`
	Components value.Value          `json:"components"`
	Changed    []string             `json:"changed"`
	Writers    map[string]lastWrite `json:"writers"` // by path
}

// entity describes the picked entity, or returns nil while that does not exist.
func (r *run) entity(id string) *entityView {
	before, now, writes := r.Picked()
	if !now.Defined() {
		return nil
	}
	view := &entityView{id, now, []string{}, map[string]lastWrite{}}
	for path, w := range writes {
		view.Writers[path] = lastWrite{w.Writer.String(), w.Tick}
	}
	if !before.Defined() {
		before = value.Object()
	}
	for _, f := range differing(id, before, now) {
		if len(view.Changed) < maxListed {
			view.Changed = append(view.Changed, value.FormatPath(f.Path))
		}
	}
	return view
}

// differing leaves out what differs only in the order of its members.
func differing(id string, a, b value.Value) []keyframe.Field {
	fields := keyframe.Filter{}.Fields(keyframe.Difference{Entity: id, Before: a, After: b})
	return slices.DeleteFunc(fields, func(f keyframe.Field) bool { return !f.Numeric() && value.Equal(f.Before, f.After) })
}

package replay

import (
	"fmt"

	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

const (
	shownValues = 10_000 // the most of one component that a report's text prints in full
	shownDepth  = 8      // of the place in a larger one
)

// differenceLine gives a difference as one line. Of a large component it gives the first place that differs.
func differenceLine(d keyframe.Difference) string {
	a, b, place := d.Before, d.After, ""
	if !a.Defined() || !b.Defined() || valuesLeft(a, shownValues) >= 0 && valuesLeft(b, shownValues) >= 0 {
		return d.String()
	}
	for depth := 0; depth < shownDepth && a.Kind() == b.Kind() && a.Kind() >= value.KindArray; depth++ {
		var step string
		step, a, b = firstDifferingChild(a, b)
		place += step
	}
	return fmt.Sprintf("changed %s.%s, first at %s%s: %s -> %s", d.Entity, d.Component, d.Component, place, a.Brief(), b.Brief())
}

// valuesLeft takes the values in v from a budget, and stops once that is negative.
func valuesLeft(v value.Value, budget int) int {
	budget--
	for i := 0; v.Kind() >= value.KindArray && i < v.Len() && budget >= 0; i++ {
		budget = valuesLeft(v.At(i), budget)
	}
	return budget
}

// firstDifferingChild takes two arrays or two objects. If they are equal, it returns them with no step.
func firstDifferingChild(a, b value.Value) (step string, x, y value.Value) {
	for i := 0; a.Kind() == value.KindArray && i < max(a.Len(), b.Len()); i++ {
		if x, y = a.At(i), b.At(i); !value.Equal(x, y) {
			return fmt.Sprintf("[%d]", i), x, y
		}
	}
	for _, object := range [...]value.Value{a, b} {
		for key := range object.Members() {
			if x, y = a.Get(key), b.Get(key); !value.Equal(x, y) {
				return "." + key, x, y
			}
		}
	}
	return "", a, b
}

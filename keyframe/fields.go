package keyframe

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

// A Filter passes over the differences that do not matter to the question.
type Filter struct {
	// Ignore lists components, as "renderable", or their fields, as
	// "renderable.color" or "transform.pos[1]".
	Ignore    []string
	Tolerance float64 // numbers no further apart than this are the same
}

// IsZero reports whether the filter passes over nothing.
func (f Filter) IsZero() bool { return len(f.Ignore) == 0 && f.Tolerance == 0 }

// A Field is the smallest part of a [Difference] that differs.
type Field struct {
	Entity        string
	Path          []string    // from the component's name down; empty for a whole entity
	Before, After value.Value // undefined where it is absent
}

// Name returns the field as "player.transform.pos[1]".
func (f Field) Name() string { return value.FormatPath(append([]string{f.Entity}, f.Path...)) }

// Numeric reports whether both values are numbers.
func (f Field) Numeric() bool {
	return f.Before.Kind() == value.KindNumber && f.After.Kind() == value.KindNumber
}

// Distance returns how far apart two numbers are, and 0 for other values.
func (f Field) Distance() float64 {
	if !f.Numeric() {
		return 0
	}
	return min(math.Abs(f.After.Float()-f.Before.Float()), math.MaxFloat64)
}

// ULP returns how many steps from one float64 to the next lie between two
// numbers, and 0 for other values.
func (f Field) ULP() uint64 {
	if !f.Numeric() {
		return 0
	}
	a, b := rank(f.Before.Float()), rank(f.After.Float())
	return max(a, b) - min(a, b)
}

// rank numbers the floats in order, with both zeros alike.
func rank(x float64) uint64 {
	if bits := math.Float64bits(x); bits>>63 == 0 {
		return 1<<63 + bits
	}
	return 1<<63 - math.Float64bits(-x)
}

// Gap says in words how the two values are apart, or "" if that is plain to see.
func (f Field) Gap() string {
	switch ulp := f.ULP(); {
	case f.Numeric() && ulp == 0:
		return "the sign of zero"
	case f.Numeric() && ulp < 1e6:
		return fmt.Sprintf("%d ULP apart", ulp)
	case f.Numeric() && math.Trunc(f.Distance()) == f.Distance(): // a count, not a rounding error
		return fmt.Sprintf("%.6g apart", f.Distance())
	case f.Numeric():
		return fmt.Sprintf("%.6g apart, %.2g ULP", f.Distance(), float64(ulp))
	case value.Equal(f.Before, f.After):
		return "the order of members"
	}
	return ""
}

// Fields returns the parts of a difference that the filter does not pass over.
// Unlike [Diff], it sees the sign of zero and the order of members.
func (f Filter) Fields(d Difference) []Field {
	var path []string
	if d.Component != "" {
		path = []string{d.Component}
	}
	return f.appendFields(nil, Field{d.Entity, path, d.Before, d.After})
}

func (f Filter) appendFields(fields []Field, at Field) []Field {
	a, b := at.Before, at.After
	if value.Identical(a, b) || f.ignores(at.Path) {
		return fields
	}
	inner := func(key string, a, b value.Value) {
		fields = f.appendFields(fields, Field{at.Entity, append(slices.Clip(at.Path), key), a, b})
	}
	switch {
	case a.Kind() == value.KindArray && b.Kind() == value.KindArray:
		for i := range max(a.Len(), b.Len()) {
			inner(strconv.Itoa(i), a.At(i), b.At(i))
		}
	case a.Kind() == value.KindObject && b.Kind() == value.KindObject && !reordered(a, b):
		for _, key := range keysOfEither(a, b) {
			inner(key, a.Get(key), b.Get(key))
		}
	case !at.Numeric() || f.Tolerance == 0 || at.Distance() > f.Tolerance:
		fields = append(fields, at)
	}
	return fields
}

// reordered reports whether two equal objects list their members differently.
func reordered(a, b value.Value) bool {
	for i := range min(a.Len(), b.Len()) {
		if a.Key(i) != b.Key(i) {
			return value.Equal(a, b)
		}
	}
	return false
}

// ignores compares text, since a component's name may itself hold a dot.
func (f Filter) ignores(path []string) bool {
	return len(f.Ignore) > 0 && (slices.Contains(f.Ignore, value.FormatPath(path)) || slices.Contains(f.Ignore, strings.Join(path, ".")))
}

// Apply returns the differences in which the filter leaves something.
func (f Filter) Apply(differences []Difference) []Difference {
	return slices.DeleteFunc(slices.Clone(differences), func(d Difference) bool {
		return !slices.ContainsFunc(f.Fields(d), func(field Field) bool { return !value.Equal(field.Before, field.After) })
	})
}

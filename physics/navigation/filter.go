package navigation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Filter chooses entities. A field is written "component.field".
type Filter struct {
	With     kernel.Opt[[]string] `json:"with"`
	Without  kernel.Opt[[]string] `json:"without"`
	Where    value.Value          `json:"where"`    // an object of fields, and the values that they must have
	WhereNot value.Value          `json:"whereNot"` // and that they must not
	Same     kernel.Opt[string]   `json:"same"`     // a field that must equal the seeker's
	Differ   kernel.Opt[string]   `json:"differ"`   // and one that must not
}

// A fieldTest compares one field with a value. An entity without the field fails it.
type fieldTest struct {
	path  []string
	want  value.Value
	equal bool
}

// A matcher is a filter made ready.
type matcher struct {
	with, without []string
	fixed         []fieldTest
	relative      []fieldTest // want is the seeker's
}

func (f *Filter) matcher(w *kernel.World) (s matcher, err error) {
	s.with, s.without = f.With.Or(nil), f.Without.Or(nil)
	add := func(tests *[]fieldTest, key, field string, want value.Value, equal bool) {
		path := strings.Split(field, ".")
		if len(path) < 2 || slices.Contains(path, "") {
			err = fmt.Errorf(`%s: the field is %q; expected a component and a field, as in "owner.team"`, key, field)
		}
		*tests = append(*tests, fieldTest{joinComponent(w, path), want, equal})
	}
	for i, fields := range [2]value.Value{f.Where, f.WhereNot} {
		key := [2]string{"where", "whereNot"}[i]
		if fields.Defined() && fields.Kind() != value.KindObject {
			return s, value.Within(value.Mismatch("an object", fields), key)
		}
		for field, want := range fields.Members() {
			add(&s.fixed, key, field, want, i == 0)
		}
	}
	if field, ok := f.Same.Get(); ok {
		add(&s.relative, "same", field, value.Value{}, true)
	}
	if field, ok := f.Differ.Get(); ok {
		add(&s.relative, "differ", field, value.Value{}, false)
	}
	return s, err
}

// joinComponent makes one step of a component's name that holds dots, as
// "model.signals" does. Only declared names count, since no run changes those.
func joinComponent(w *kernel.World, path []string) []string {
	if len(path) <= 2 {
		return path
	}
	plugins := w.Plugins()
	for steps := 1; steps < len(path); steps++ {
		name := strings.Join(path[:steps], ".")
		for _, p := range plugins {
			if slices.ContainsFunc(p.Components, func(c kernel.Component) bool { return c.Name() == name }) {
				return append([]string{name}, path[steps:]...)
			}
		}
	}
	return path
}

func (t *fieldTest) read(w *kernel.World, id kernel.ID) value.Value {
	v := w.Get(id, t.path[0])
	for _, key := range t.path[1:] {
		v = v.Get(key)
	}
	return v
}

func (t *fieldTest) accepts(v value.Value) bool {
	return v.Defined() && value.Equal(v, t.want) == t.equal
}

// admits applies the tests that do not depend on who seeks.
func (s *matcher) admits(w *kernel.World, id kernel.ID) bool {
	for _, name := range s.with {
		if !w.Has(id, name) {
			return false
		}
	}
	for _, name := range s.without {
		if w.Has(id, name) {
			return false
		}
	}
	for i := range s.fixed {
		if t := &s.fixed[i]; !t.accepts(t.read(w, id)) {
			return false
		}
	}
	return true
}

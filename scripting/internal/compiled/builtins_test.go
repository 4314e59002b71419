package compiled

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// Package scripting checks that goja has exactly what builtins.txt lists.
func TestTheBuiltinsAreThoseOfGoja(t *testing.T) {
	listed := map[string][]string{}
	for line := range strings.Lines(string(must.Get(os.ReadFile("../../testdata/builtins.txt")))) {
		path, names, _ := strings.Cut(line, ":")
		listed[path] = slices.DeleteFunc(strings.Fields(names), func(name string) bool { return name[0] == '@' })
	}
	compare := func(path string, got, want []string) {
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", path, got, want)
		}
	}
	m := newMachine(engine.NewBudget(engine.Limits{}, &work.Meter{}))
	compare("globalThis", append(slices.Collect(maps.Keys(m.globals)), "config", "console", "molen"),
		slices.DeleteFunc(listed["globalThis"], func(name string) bool { return slices.Contains(lackedGlobals, name) }))

	owners := map[string]*object{
		"Iterator.prototype": m.iteratorProto, "ArrayIterator": m.arrayIteratorProto, "MapIterator": m.mapIteratorProto, "SetIterator": m.setIteratorProto,
		"Function.prototype": m.functionProto,
	}
	for name, v := range m.globals {
		if v.isObject() {
			owners[name] = v.object()
			if proto, _, found := m.own(v, "prototype"); found {
				owners[name+".prototype"] = proto.object()
			}
		}
	}
	for path, o := range owners {
		unlisted := "constructor"
		if o.value().isFunction() {
			unlisted = "prototype"
		}
		got := slices.DeleteFunc(slices.Clone(m.ownKeys(o.value(), 0)), func(key string) bool { return key == unlisted })
		if o.class == classArray {
			got = append(got, "length")
		}
		compare(path, got, listed[path])
		if o.lock != frozen {
			t.Errorf("%s is not frozen", path)
		}
	}
}

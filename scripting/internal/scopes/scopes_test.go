package scopes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// describe lists the variables that are used, in the order of their declarations.
func describe(code string) string {
	info := scopes.Resolve(must.Get(goja.Parse("", code)))
	byPlace := make([][]string, len(code)+1)
	note := func(f *scopes.Function) {
		for _, v := range f.Variables {
			text := v.Name
			for i, is := range []bool{v.TopLevel, v.Assigned, v.Captured, v.UsedEarly} {
				if is {
					text += "/" + []string{"top", "assigned", "captured", "early"}[i]
				}
			}
			if v.Used {
				byPlace[v.At] = append(byPlace[v.At], text)
			}
		}
	}
	note(info.Top)
	for _, f := range info.Functions {
		note(f)
	}
	return strings.Join(strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(fmt.Sprint(byPlace))), " ")
}

func TestWhatIsLearntOfVariables(t *testing.T) {
	for _, c := range [][2]string{
		{`let a = 1; { let a = 2; a++ } a`, "a/top a/assigned"},
		{`const a = 1, f = () => a + b, b = 2; f()`, "a/top/captured f/top b/top/captured/early"},
		{`{ const a = 1; function f() { return a } }`, "a/captured/early"},
		{`function f(a, { b = a, c = d }, d) { var a; return () => this[b + c] }`, "this/captured a/assigned b/captured c/captured d/early"},
		{`switch (1) { case 0: let a; case 1: a }`, "a/early"},
		{`for (const a of [a]) a`, "a/early"},
		{`let a, b; [a, { x: b = 1 }] = []`, "a/top/assigned b/top/assigned"},
		{`(function f() { f })`, "f"},
		{`({ a: 1, b() { a } }); let a`, "a/top/captured/early"},
		{`try {} catch ({ e }) { e }`, "e"},
		{`0, class A { m() { return A } }`, "A/captured/early"},
	} {
		if got := describe(c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestFreeVariablesPassThroughTheFunctionsBetween(t *testing.T) {
	info := scopes.Resolve(must.Get(goja.Parse("", `let a, b; (c) => () => b + c + a + unknown`)))
	var got []string
	for _, f := range info.Functions {
		if f.Outer == info.Top {
			for _, v := range f.Free {
				got = append(got, v.Name)
			}
		}
	}
	if fmt.Sprint(got) != "[b a]" {
		t.Errorf("got %v", got)
	}
}

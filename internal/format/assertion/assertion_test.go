package assertion_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/value"
)

var entities = []assertion.Entity{
	{ID: "hero", Components: value.MustParse(`{"transform":{"pos":[-0,2,3]},"bag":{"a":1,"b":null,"7":"x","hit-points":4}}`)},
	{ID: "e0", Components: value.MustParse(`{"tag":{"name":"crate"},"health":{"hp":1}}`)},
	{ID: "e1", Components: value.MustParse(`{"tag":{"name":"crate"},"health":{"hp":5}}`)},
}

func parse(assertions string) (*assertion.Set, error) {
	return assertion.Parse(value.MustParse(`{"format":"molen/assert@1","assertions":[` + assertions + `]}`))
}

func TestVerdictsAndMessages(t *testing.T) {
	for _, c := range []struct {
		members string
		passed  bool
		message string
	}{
		{`"select":" ","op":"count","value":3`, true, "count 3 == 3"},
		{`"select":"tag:crate has:health","op":"count","value":"2"`, false, "count 2 != 2"},
		{`"select":"#hero #e0","op":"count"`, false, "count 0 != undefined"},
		{`"select":"tag:crate","op":"exists"`, true, "matched 2"},
		{`"select":".health.hp","op":"exists"`, true, "matched 2"},
		{`"select":"#hero.bag.c","op":"exists"`, false, "no matches"},
		{`"select":"#hero.transform.pos","op":"eq","value":[0,2,3]`, true, "eq 0,2,3 over [0,2,3]: pass"},
		{`"select":"#hero.transform.pos.length","op":"gte","value":3`, true, "gte 3 over 3: pass"},
		{`"select":"#hero.transform.pos[01]","op":"gt","value":2`, false, "gt 2 over 2: fail"},
		{`"select":"#hero.transform.pos[99999999999999999999]","op":"eq"`, true, "eq undefined over undefined: pass"},
		{`"select":"#hero .bag [7]","op":"eq","value":"x"`, true, `eq x over "x": pass`},
		{`"select":"#hero.bag.hit-points","op":"lte","value":4`, true, "lte 4 over 4: pass"},
		{`"select":"#hero.bag.b","op":"eq","value":null`, true, "eq null over null: pass"},
		{`"select":"#hero.bag.c","op":"eq","value":null`, false, "eq null over undefined: fail"},
		{`"select":"#hero.bag.c","op":"lt","value":1`, false, "lt 1 over undefined: fail"},
		{`"select":"#hero.bag","op":"eq","value":{"hit-points":4,"b":null,"a":1,"7":"x"}`, true,
			`eq [object Object] over {"7":"x","a":1,"b":null,"hit-points":4}: pass`},
		{`"select":"#hero.bag.a","op":"approx","value":1.0000001`, true, "approx 1.0000001 over 1: pass"},
		{`"select":"#hero.bag.a","op":"approx","value":1.5`, false, "approx 1.5 over 1: fail"},
		{`"select":"#hero.bag.a","op":"approx","value":1.5,"tol":0.5`, true, "approx 1.5 over 1: pass"},
		{`"select":"tag:crate.health.hp","op":"all_lt","value":5`, false, "all_lt 5 over 2 values: fail"},
		{`"select":"tag:crate.health.hp","op":"any_lt","value":5`, true, "any_lt 5 over 2 values: pass"},
		{`"select":"tag:crate.health.hp","op":"any_eq","value":2`, false, "any_eq 2 over 2 values: fail"},
		{`"select":"#ghost.health.hp","op":"all_eq"`, false, "no entities matched the selector"},
		{`"event":"hit","op":"occurred"`, true, "occurred 2 time(s)"},
		{`"event":"won","op":"occurred"`, false, "occurred 0 time(s)"},
		{`"event":"hit","op":"never"`, false, "occurred 2 time(s)"},
		{`"event":"won","op":"never"`, true, "never occurred"},
		{`"event":"hit","op":"count","value":2`, true, "count 2 == 2"},
		{`"event":"hit","op":"at_tick","value":4`, true, "occurred at tick 4"},
		{`"event":"hit","op":"at_tick","value":3`, false, "not at tick 3"},
		{`"event":"hit","op":"at_tick"`, false, "not at tick undefined"},
	} {
		set, err := parse("{" + c.members + "}")
		if err != nil {
			t.Fatal(err)
		}
		tally := set.NewTally()
		tally.Hear(0, "hit")
		tally.Hear(3, "miss")
		tally.Hear(4, "hit")
		if r := set.Evaluate(entities, tally)[0]; r.Passed != c.passed || r.Message != c.message {
			t.Errorf("%s: got %v %q, want %v %q", c.members, r.Passed, r.Message, c.passed, c.message)
		}
	}
}

func TestBadSelectorIsFoundBeforeTheRun(t *testing.T) {
	_, err := parse(`{"event":"a","op":"never"},{"select":"hero.health","op":"exists"}`)
	if err == nil || !strings.Contains(err.Error(), "1. /assertions/1/select\n   unknown test \"hero.health\"") {
		t.Error(err)
	}
}

func Example() {
	set, err := parse(`{"select": "#hero .transform.pos[1]", "op": "gt", "value": 1}, {"event": "won\n", "op": "occurred"}`)
	if err != nil {
		panic(err)
	}
	fmt.Print(assertion.Format(set.Evaluate(entities, set.NewTally())))
	// Output:
	// ✖ 1/2 assertions passed
	//   ✓ [gt] #hero .transform.pos[1] — gt 1 over 2: pass
	//   ✗ [occurred] won\u000a — occurred 0 time(s)
}

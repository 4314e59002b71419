package navigation

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestVerbsAnswerOrRefuse(t *testing.T) {
	w := mapped("..#.")
	spawn(w, "a", `{"transform": {"pos": [0.5, 0, 0.5]}, "owner": {"team": 1}, "navAgent": {"speed": 1}}`)
	spawn(w, "b", `{"transform": {"pos": [3.5, 0, 0.5]}, "owner": {"team": 1}}`)
	for call, want := range map[string]string{
		`path ["a", "b"]`:                                    `{"points":[[0.5,0.5],[1.5,0.5]],"cost":1,"reached":false}`,
		`flow [["a"], [1.5, 7, 0.5]]`:                        `[{"dir":[1,0],"cost":1,"reached":true}]`,
		`lineOfSight ["a", "b"]`:                             `false`,
		`costAt [[2.5, 0.5]]`:                                `0`,
		`go [["a", "gone"], "b"]`:                            `undefined`,
		`nearest ["a", {"same": "owner.team"}]`:              `["b"]`,
		`nearest [[9, 0], {"without": ["navAgent"]}]`:        `["b"]`,
		`nearest ["a", {"where": {"owner.team": 2}}]`:        `[]`,
		`scan [{"with": ["navAgent"]}, {"with": ["owner"]}]`: `[{"entity":"a","target":"b","distance":3}]`,
		`path ["a", "gone"]`:                                 `error: to: no entity "gone"`,
		`costAt [[1, "2"]]`:                                  `error: point`,
		`nearest [[0, 0], {"differ": "owner.team"}]`:         `error: same and differ`,
		`nearest ["a", {"differ": "team"}]`:                  `error: differ: the field is "team"`,
		`nearest ["a", {"where": 3}]`:                        `error: where`,
		`nearest ["a", {}, {"count": 0}]`:                    `error: count is 0`,
		`scan [{}, {}, {"every": 0}]`:                        `error: every is 0`,
	} {
		name, arguments, _ := strings.Cut(call, " ")
		var list []value.Value
		for _, argument := range value.MustParse(arguments).Elements() {
			list = append(list, argument)
		}
		result, err := verbs[slices.IndexFunc(verbs, func(v *kernel.Verb) bool { return v.Name() == "nav."+name })].Call(w, list)
		got := result.String()
		if err != nil {
			got = "error: " + err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %s; expected %s", call, got, want)
		}
	}
}

func TestBadGridsAreRefused(t *testing.T) {
	for components, want := range map[string]string{
		`{"navGrid": {"size": [513, 1]}}`:                "1 to 512 cells",
		`{"navGrid": {"size": [2, 2], "rows": [".."]}}`:  "expected 2 rows",
		`{"navGrid": {"size": [2, 1], "rows": ["."]}}`:   "expected 2 cells",
		`{"navGrid": {"size": [2, 1], "rows": [".x"]}}`:  `found "x"`,
		`{"navGrid": {"size": [2, 1], "maxSlope": 0.5}}`: "needs a terrain",
		`{"navObstacle": {}}`:                            "exactly one",
		`{"navObstacle": {"radius": 1}}`:                 "no entity has a navGrid",
	} {
		w := newWorld()
		_, err := w.SpawnJSON(kernel.ID{}, value.MustParse(components))
		if err == nil {
			_, err = CostAt(w, dmath.Vec2{})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v; expected %q", components, err, want)
		}
	}
}

package navigation_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestVerbsNameABadArgument(t *testing.T) {
	a := newArea("..")
	verbs := a.Verbs()
	for _, c := range []struct{ verb, arguments, want string }{
		{"nav.flow", `[[[1, 0], [1]], [0, 0]]`, "points[1]: invalid value; expected [x, z]"},
		{"nav.flow", `[["nobody"], [0, 0]]`, `points[0]: no entity "nobody"`},
		{"nav.go", `[[], {"x": 1}]`, "point: invalid value"},
		{"nav.path", `[[0, 0], [0, "1"]]`, "to: invalid value"},
		{"nav.nearest", `[[0, 0], {}, {"count": 1025}]`, "count is 1025"},
		{"nav.nearest", `[[0, 0], {"same": "side.team"}]`, "from is a point"},
		{"nav.scan", `[{}, {"where": {"team": 1}}]`, `targets: where: the field is "team"`},
		{"nav.scan", `[{"same": "side.team"}, {}]`, "expected them in targets"},
		{"nav.scan", `[{}, {}, {"every": 0}]`, "every is 0"},
	} {
		list := value.MustParse(c.arguments)
		arguments := make([]value.Value, list.Len())
		for i := range arguments {
			arguments[i] = list.At(i)
		}
		verb := verbs[slices.IndexFunc(verbs, func(v *kernel.Verb) bool { return v.Name() == c.verb })]
		if _, err := verb.Call(a.World, arguments); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%s: got %v; expected %q", c.verb, c.arguments, err, c.want)
		}
	}
}

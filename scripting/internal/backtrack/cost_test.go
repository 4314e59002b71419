package backtrack

import (
	"strings"
	"testing"
)

// Each prefix is followed by a costly tail, which is reached only if it matched.
func TestCostFollowsTheMatch(t *testing.T) {
	const budget = 20_000
	for _, c := range []struct{ prefix, flags, matching, other string }{
		{`x|y`, "", "y", "z"},
		{`[^\]b-d]\d{2,3}?`, "", "x123", "x1234"},
		{`X`, "i", "x", "y"},
		{`.`, "s", "\n", ""},
		{`(x|y)\1`, "", "yy", "xy"},
		{`(?<n>x|y)\k<n>`, "", "yy", "xy"},
		{`(?!y).`, "", "x", "y"},
		{`..(?<=xy)`, "", "xy", "yx"},
		{`x\b.`, "", "x ", "xx"},
		{`x$\n`, "m", "x\n", "xx"},
		{`(?:x*)*`, "", "xx", "y"},
	} {
		p := Compile(`^(?:`+c.prefix+`)-(?:a+)+b`, c.flags)
		tail := "-" + strings.Repeat("a", 30)
		if cost := p.Cost([]rune(c.matching+tail), 0, budget); cost != budget {
			t.Errorf("%s did not match %q: cost %d", c.prefix, c.matching, cost)
		}
		if cost := p.Cost([]rune(c.other+tail), 0, budget); cost > 500 {
			t.Errorf("%s matched %q: cost %d", c.prefix, c.other, cost)
		}
	}
}

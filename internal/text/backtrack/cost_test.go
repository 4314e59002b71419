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
		{`(?i:X)x`, "", "xx", "xX"},
		{`(?i)X(?-i)x`, "", "xx", "xX"},
		{`(?x: x \  y+ ) `, "", "x yy ", "xyy "},
		{`x(?#a|b)+`, "", "xx", "b"},
		{`(?>x+)x?y|(?>z+)z`, "", "xxy", "zz"},
		{`(?'n'x|y)\k<n>`, "", "yy", "xy"},
		{`(x)?(?(1)y|z)`, "", "xy", "xz"},
		{`(?(x)xy|.z)`, "", "yz", "xz"},
		{`\Ax`, "u", "x", "Ax"},
		{`\p{L}`, "u", "ë", "1"},
		{`\p{2}`, "", "pp", "p"},
		{`\uD83D\uDE00`, "u", "😀", "x"},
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

func TestWhichPatternsUseUnicodeTables(t *testing.T) {
	for _, c := range []struct {
		source, flags string
		want          bool
	}{
		{`[\p{L}]`, "u", true}, {`é`, "i", true}, {`(?i:\u00e9)`, "", true}, {`(.)\1`, "i", true},
		{`\p{L}`, "", false}, {`é`, "u", false}, {`[a-z]\w`, "iu", false},
	} {
		if got := Compile(c.source, c.flags).UsesUnicodeTables(); got != c.want {
			t.Errorf("/%s/%s: got %v", c.source, c.flags, got)
		}
	}
}

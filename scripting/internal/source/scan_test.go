package source

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func repeated(piece string) string { return strings.Repeat(piece, maxChain+1) }

func TestWhatAParserWouldRecurseIntoIsRefused(t *testing.T) {
	for _, piece := range []string{
		"[", "(a,", "{a;", "`${", "!", "!\n", ".b", "()", "``", "a=", "a=>", "a?b:", "1+", "typeof ", "new\n", "A<B,",
		"if(a)", "if(a)\n", "if(a)b;else ", "if(a){}\nelse ", "l:", `["]",`, "[/]/,", "[//]\n", "[/*]*/",
		"a++/[b/", "a--/[[b]/", "a!/[[b]/", "1./[[b]/", "a.if(b)/[[c]/", "{}/(a/", "of/(a/", "++\n", "a+\n", "while(a)\n",
	} {
		if err := checkLimits("a.ts", repeated(piece)); !strings.Contains(fmt.Sprint(err), "more than") {
			t.Errorf("%q: got %v", piece, err)
		}
	}
}

func TestLongFlatScriptsPass(t *testing.T) {
	for _, piece := range []string{
		"a = b + 1;", "a.b = f(c)\n", "-1,", "[1, 2],", "a: {b: 1},", "function f() {}", "if (a) { b() } else { c() }\n", "if (a < b) c;",
		`"(",`, `'\'(',`, "/[/(]/,", "/\\(/,", "// (\n", "/* ( */", "`(${a}(`,", "a = (b) / (c / d);", "x = a.of / (b / c);", "(a) => a,",
		"f<A, B>(),", "case 1: return /\\(/;", "`\n<<<<<<< a`;",
		`if (s) /\(/.test(s) && n++;`, `while (f(s)) /[(]/.test(s);`, `for await (a of b) /\(/;`, `if (a) {} /\(/.test(s);`, `if (a) !/\(/.test(s);`,
		"a\n!/\\(/.test(s);", `a + +/\(/.lastIndex;`, "a++\n", "do {} while (a)\n", "f()\nif (a) g()\n", "x = `${a}` / (b / c);",
		"a ? (b) : c => d,", "x = a ? (b): c => d : e;", "namespace a.b { type c = d.e }", "module.a.b = 1\n",
	} {
		if err := checkLimits("a.ts", repeated(piece)); err != nil {
			t.Errorf("%q: %v", piece, err)
		}
	}
	if err := checkLimits("a.ts", "`"+repeated("${a}")+"`"); err != nil {
		t.Error(err)
	}
}

func TestASlashTakenForARegexpHidesNothing(t *testing.T) {
	deep := strings.Repeat("(", maxDepth+1) + "1" + strings.Repeat(")", maxDepth+1)
	for _, before := range []string{"x++", "x!", "x = {}", "of", "x as A<B>"} {
		for _, divisor := range []string{deep, repeated("!") + "1"} {
			if err := checkLimits("a.ts", before+" / "+divisor+" / 1"); !strings.Contains(fmt.Sprint(err), "more than") {
				t.Errorf("%s / %.5s: got %v", before, divisor, err)
			}
		}
	}
}

func TestTypeScriptThatCostsMoreThanItsLength(t *testing.T) {
	const fine, enum, namespaces, rereads = "<nil>", "an enum is not", "namespaces nest more than 32", "nests more than 4"
	for _, c := range [][2]string{
		{"enum E { a = 'x', b = a + a }", "1:1: " + enum},
		{"export const enum /* a */ E // b\n{}", enum},
		{"declare const a: 1\nenum E {}", enum},
		{"declare global {} enum E {}", enum},
		{"declare\nenum E {}", enum},
		{"declare const enum E { a }", fine},
		{"declare global { type A = 1; namespace N { enum E {} enum F {} } }", fine},
		{"a = { enum: [1] }; a.enum as {}; 'enum E {}'; import { enum as b } from 'c'", fine},
		{"namespace a" + strings.Repeat(".a", 31) + " {}", fine},
		{"namespace a" + strings.Repeat(".a", 32) + " {}", namespaces},
		{strings.Repeat("module a.b {", 17), namespaces},
		{"module" + strings.Repeat(".module", 99), fine},
		{strings.Repeat("a ? (b) : c => ", 4), fine},
		{strings.Repeat("a ? (b) : c => ", 5), rereads},
		{strings.Repeat("a ? (b) : C<D, E> => ", 5), rereads},
		{strings.Repeat("a ? (b) : c => (d): e => ", 5), rereads},
		{strings.Repeat("a ? (b) : c => { f(); return ", 5), rereads},
		{strings.Repeat("a ? (b) : (c => ", 50), fine},
		{strings.Repeat("k === 1 ? (a): number => f(a) : ", 50), fine},
		{strings.Repeat("k === 1 ? () => (a) : ", 50), fine},
	} {
		if got := fmt.Sprint(checkLimits("a.ts", c[0])); !strings.Contains(got, c[1]) {
			t.Errorf("%.60q: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestErrorsGiveThePlace(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("[", maxDepth):            "<nil>",
		"\né=" + strings.Repeat("[", maxDepth+1): "a.js:2:515: brackets nest more than 512 deep",
		"a\n<<<<<<< HEAD\n":                      "a.js:2:1: this is the marker of a merge conflict",
		"//" + strings.Repeat(" ", maxBytes):     "a.js: the script is larger than the limit of 4 MiB",
	} {
		if got := fmt.Sprint(checkLimits("a.js", text)); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

var refusedWhenShort = regexp.MustCompile(`(?s)<<<<<<< |enum|namespace|module|(\?.*=>.*){5}`)

func FuzzCheck(f *testing.F) {
	f.Add("a = `b${/[/]\\//.c('\\")
	f.Add("}]) /* `\\")
	f.Fuzz(func(t *testing.T, text string) {
		if err := checkLimits("a.js", text); err != nil && len(text) < 400 && !refusedWhenShort.MatchString(text) {
			t.Error(err)
		}
	})
}

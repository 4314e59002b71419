package scripttext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/scripttext"
)

func repeated(piece string) string { return strings.Repeat(piece, scripttext.MaxChain+1) }

func TestWhatAParserWouldRecurseIntoIsRefused(t *testing.T) {
	for _, piece := range []string{
		"[", "(a,", "{a;", "`${", "!", "!\n", ".b", "()", "``", "a=", "a=>", "a?b:", "1+", "typeof ", "new\n", "A<B,",
		"if(a)", "if(a)\n", "if(a)b;else ", "if(a){}\nelse ", "l:", `["]",`, "[/]/,", "[//]\n", "[/*]*/",
	} {
		if err := scripttext.Check("a.ts", repeated(piece)); !strings.Contains(fmt.Sprint(err), "more than") {
			t.Errorf("%q: got %v", piece, err)
		}
	}
}

func TestLongFlatScriptsPass(t *testing.T) {
	for _, piece := range []string{
		"a = b + 1;", "a.b = f(c)\n", "-1,", "[1, 2],", "a: {b: 1},", "function f() {}", "if (a) { b() } else { c() }\n", "if (a < b) c;",
		`"(",`, `'\'(',`, "/[/(]/,", "/\\(/,", "// (\n", "/* ( */", "`(${a}(`,", "a = (b) / (c / d);", "x = a.of / (b / c);", "(a) => a,",
		"f<A, B>(),", "case 1: return /\\(/;", "`\n<<<<<<< a`;",
	} {
		if err := scripttext.Check("a.ts", repeated(piece)); err != nil {
			t.Errorf("%q: %v", piece, err)
		}
	}
	if err := scripttext.Check("a.ts", "`"+repeated("${a}")+"`"); err != nil {
		t.Error(err)
	}
}

func TestErrorsGiveThePlace(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("[", scripttext.MaxDepth):            "<nil>",
		"\né=" + strings.Repeat("[", scripttext.MaxDepth+1): "a.js:2:515: brackets nest more than 512 deep",
		"a\n<<<<<<< HEAD\n":                                 "a.js:2:1: this is the marker of a merge conflict",
		"//" + strings.Repeat(" ", scripttext.MaxBytes):     "a.js: the script is larger than the limit of 4 MiB",
	} {
		if got := fmt.Sprint(scripttext.Check("a.js", text)); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("a = `b${/[/]\\//.c('\\")
	f.Add("}]) /* `\\")
	f.Fuzz(func(t *testing.T, text string) {
		if err := scripttext.Check("a.js", text); err != nil && len(text) < 400 && !strings.Contains(text, "<<<<<<< ") {
			t.Error(err)
		}
	})
}

package value_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/value"
)

func TestParseAcceptsWhatPeopleWrite(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF{}":                          `{}`,
		"// a\r\n[1, /* b */ 2,]\r\n// end": `[1,2]`,
		`{"url":"a//b/*c*/",}`:              `{"url":"a//b/*c*/"}`,
		`{"a":1,"b":2,"a":3}`:               `{"a":3,"b":2}`,
		`{"__proto__":{"a":1},"b":2}`:       `{"b":2}`,
		`[-0,1E2,1e-400,9007199254740993]`:  `[-0,100,0,9007199254740992]`,
		`"\ud83e\udda6 \ud83e \/\u000b"`:    `"🦦 \ud83e /\u000b"`,

		// Objects with the same keys share them, which must not carry an order over.
		`[{"b":1,"1":2},{"b":3,"1":4},{"a":1,"a":2},{"a":3,"a":4}]`: `[{"1":2,"b":1},{"1":4,"b":3},{"a":2},{"a":4}]`,
	} {
		if got, err := value.Parse(text); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestSyntaxErrorsSayWhere(t *testing.T) {
	for _, c := range []struct {
		text         string
		line, column int
		message      string
	}{
		{"", 1, 1, "empty"},
		{" \n", 2, 1, "empty"},
		{"{\n  \"a\": [1,", 2, 11, "cut off"},
		{`"ab\u00`, 1, 8, "cut off"},
		{"{\r\n\"é\": 1\r\n\"b\": 2}", 3, 1, "expected ',' or '}'"},
		{`{"é": tru}`, 1, 7, `found "tru"`},
		{"\uFEFF[,]", 1, 2, "expected a value"},
		{`{a: 1}`, 1, 2, "a key in double quotes"},
		{`{“a”: 1}`, 1, 2, "straight double quotes"},
		{`{"a" 1}`, 1, 6, "expected ':'"},
		{"[\"a\n]", 1, 4, "closing quote"},
		{`"scripts\game.js"`, 1, 9, "/ in paths"},
		{`"\u12"`, 1, 2, "not an escape"},
		{"\"caf\xe9\"", 1, 5, "save the file as UTF-8"},
		{`[01]`, 1, 2, `found "01"`},
		{`[.5]`, 1, 2, `found ".5"`},
		{`[NaN]`, 1, 2, `found "NaN"`},
		{`[1e999]`, 1, 2, "too large"},
		{`1 /* a`, 1, 3, "never closed"},
		{`{} {}`, 1, 4, "the end of the text"},
		{strings.Repeat("[", 1_000_000), 1, value.MaxDepth + 2, "nest more than"},
	} {
		_, err := value.Parse(c.text)
		got, ok := errors.AsType[*value.SyntaxError](err)
		if !ok || got.Line != c.line || got.Column != c.column || !strings.Contains(got.Message, c.message) {
			t.Errorf("%.30q: got %v; want line %d, column %d and %q", c.text, err, c.line, c.column, c.message)
		}
	}
}

func TestEveryCutOffDocumentIsAnError(t *testing.T) {
	const text = `{"a": [1.5e3, true, null, "é\u00e9\n"], /* b */ "c": {}}`
	for n := range len(text) {
		if v, err := value.Parse(text[:n]); err == nil {
			t.Errorf("%q parses as %v", text[:n], v)
		}
	}
}

func TestRepeatedKeysDrawTenWarningsAtMost(t *testing.T) {
	_, warnings, err := value.ParseDocument("[\n" + strings.Repeat(`{"hp":1,"hp":2},`, 50) + "]")
	if err != nil || len(warnings) != 10 || !strings.HasPrefix(warnings[0], `line 2, column 1: this object has the key "hp"`) {
		t.Errorf("%q, %v", warnings, err)
	}
}

func TestNumbersAreWrittenAsInECMAScript(t *testing.T) {
	for want, f := range map[string]float64{
		"0":                       0,
		"-0":                      math.Copysign(0, -1),
		"0.7016570306969449":      0.7016570306969449,
		"0.000001":                1e-6,
		"1e-7":                    1e-7,
		"-1.5e-10":                -1.5e-10,
		"1e-100":                  1e-100,
		"5e-324":                  5e-324,
		"9007199254740991":        value.MaxInteger,
		"123456789012345680000":   123456789012345678901,
		"1e+21":                   1e21,
		"1.7976931348623157e+308": math.MaxFloat64,
		"null":                    math.Inf(1),
	} {
		if got := value.Number(f).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

package schema_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/scene/internal/schema"
	"github.com/molen-sim/molen/value"
)

func compile(t *testing.T, source string) *schema.Schema {
	t.Helper()
	s, err := schema.Compile(value.MustParse(source))
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return s
}

func TestOneValueAlwaysDrawsOneText(t *testing.T) {
	for _, c := range []struct{ schema, data, want string }{
		{`{"additionalProperties":{"type":"string"}}`, `{"d":1,"b":2,"c":3,"a":""}`, "b: invalid value; expected string; received 2"},
		{`{"additionalProperties":false}`, `{"d":1,"b":2,"c":3}`, "b: unknown key"},
		{`{"required":["to"]}`, `{}`, "to: missing"},
		{`{"items":{"minimum":0}}`, `[0,-1.5]`, "1: minimum: got -1.5, want 0; received -1.5"},
		{`{"additionalProperties":{"propertyNames":{"maxLength":1}}}`, `{"a":{"zz":1,"yy":1},"b":{"x":1},"c":{}}`,
			`the schema does not allow a key named "yy"`},
		{`{"anyOf":[{"type":"null"},{"required":["a"]}]}`, `{}`, "invalid value; expected a match for one of the alternatives; received {}"},
		{`{"$ref":"#/$defs/n","$defs":{"n":{"type":"integer"}}}`, `1e300`, "invalid value; expected integer; received 1e+300"},
		{`{"type":["integer","number"]}`, `1e300`, "<nil>"},
		{`{"type":"integer"}`, `-9007199254740991`, "<nil>"},
		{`{"pattern":"^[a-z]+$"}`, `"a\n"`, `invalid value; expected a match for ^[a-z]+$; received "a\n"`},
		{`{"pattern":"^\\d$"}`, `"٣"`, `invalid value; expected a match for ^\d$; received "٣"`},
		{`{"pattern":"^(?!admin)(\\w)\\1"}`, `"llama"`, "<nil>"},
		{`true`, `[1]`, "<nil>"},
	} {
		s := compile(t, c.schema)
		for range 50 {
			if got := fmt.Sprint(s.Check(value.MustParse(c.data))); got != c.want {
				t.Errorf("%s on %s:\n got %s\nwant %s", c.schema, c.data, got, c.want)
				break
			}
		}
	}
}

func TestNaNFailsOnlyWhereTheSchemaLooks(t *testing.T) {
	s := compile(t, `{"properties":{"a":{"minimum":0}}}`)
	nan := value.Number(math.NaN())
	if s.Check(value.Object(value.M("a", nan))) == nil || s.Check(value.Object(value.M("b", nan))) != nil {
		t.Error("want an error for a, and none for b")
	}
}

func TestBadSchemasAreRefused(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(other, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`{"properties":{"a":{"type":"int"}}}`:               "properties.a.type: ",
		`{"minimum":"0"}`:                                   "minimum: invalid value; expected number",
		`{"$ref":"#/$defs/absent"}`:                         "/$defs/absent",
		`{"$ref":"other.json"}`:                             "only to its own parts",
		`{"$ref":"file://` + filepath.ToSlash(other) + `"}`: "only to its own parts",
		`{"pattern":"(a"}`:                                  "pattern: ",
		`{"pattern":"` + strings.Repeat("a", 1001) + `"}`:   "limit of 1000",
		`{"patternProperties":{"(a+":{}}}`:                  "(a+",
		`{"pattern":"\\p{Leter}"}`:                          "Leter",
	} {
		if _, err := schema.Compile(value.MustParse(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", source, err, want)
		}
	}
}

func TestAPatternLimitsEveryStringOfAPayload(t *testing.T) {
	payload := func(units int) value.Value {
		return value.MustParse(`{"notes":["` + strings.Repeat("é", units) + `"]}`)
	}
	with, without := compile(t, `{"properties":{"id":{"pattern":"a"}}}`), compile(t, `{"properties":{"pattern":{}}}`)
	if err := with.CheckPayload(payload(4097)); err == nil || !strings.HasPrefix(err.Error(), "notes[0]: ") {
		t.Error(err)
	}
	for _, err := range []error{with.CheckPayload(payload(4096)), with.Check(payload(4097)), without.CheckPayload(payload(4097))} {
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAnUnknownKeySuggestsADeclaredOne(t *testing.T) {
	s, err := schema.Compile(value.MustParse(`{"items":{"$ref":"#/$defs/a b"},
		"$defs":{"a b":{"additionalProperties":false,"properties":{"speed":{},"bounty":{}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Check(value.MustParse(`[{"sped":1}]`)); err == nil || !strings.Contains(err.Error(), `did you mean "speed"?`) {
		t.Errorf("got %v", err)
	}
}

func TestBranchesCannotMultiplyDownAValue(t *testing.T) {
	nest := func(open, end string, depth int) value.Value {
		return value.MustParse(strings.Repeat(open, depth) + "1" + strings.Repeat(end, depth))
	}
	arrays, objects := nest("[", "]", 18), nest(`{"a":`, "}", 18)
	const self, old = `{"$ref":"#"}`, `"$schema":"http://json-schema.org/draft-07/schema#",`
	for source, v := range map[string]value.Value{
		`{"type":"array","anyOf":[{"items":@},{"items":@}]}`:                                arrays,
		`{"prefixItems":[@],"contains":@}`:                                                  arrays,
		`{"if":{"items":@},"then":{"unevaluatedItems":@}}`:                                  arrays,
		`{"properties":{"a":@},"patternProperties":{"a":@}}`:                                objects,
		`{` + old + `"additionalProperties":@,"dependencies":{"a":{"properties":{"a":@}}}}`: objects,
	} {
		if err := compile(t, strings.ReplaceAll(source, "@", self)).CheckPayload(v); err == nil || !strings.Contains(err.Error(), "checks for this value") {
			t.Errorf("%s: %v", source, err)
		}
	}
	kind := func(name string) string {
		return `{"if":{"required":["` + name + `"]},"then":{"additionalProperties":@}}`
	}
	for source, v := range map[string]value.Value{
		`{"allOf":[` + kind("a") + "," + kind("b") + "," + kind("c") + `]}`:                   nest(`{"a":`, "}", 200),
		`{"anyOf":[{"type":"number"},{"type":"array","items":@},{"additionalProperties":@}]}`: value.ArrayOf(40_000, value.Int),
		`{"anyOf":[{"type":"array"},@]}`:                                                      arrays,
	} {
		if err := compile(t, strings.ReplaceAll(source, "@", self)).Check(v); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

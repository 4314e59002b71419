package typings

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTypeOf(t *testing.T) {
	for schema, want := range map[string]string{
		`true`:                        `any`,
		`false`:                       `never`,
		`{"type":["integer","null"]}`: `number | null`,
		`{"enum":["a\"",1,[2]]}`:      `"a\"" | 1 | readonly [2]`,
		`{"const":null}`:              `null`,
		`{"type":"array","items":{"type":["string","null"]}}`:                                `readonly (string | null)[]`,
		`{"type":"array","items":{"type":"number"},"minItems":2,"maxItems":2}`:               `readonly [number, number]`,
		`{"type":"array","minItems":1e9,"maxItems":1e9}`:                                     `readonly any[]`,
		`{"type":"array","prefixItems":[{"const":1},{"const":2}],"minItems":1}`:              `readonly [1, (2)?, ...any[]]`,
		`{"properties":{"a":{"type":"string"},"b-c":true},"required":["a"]}`:                 `{ readonly a: string; readonly "b-c"?: any; }`,
		`{"properties":{"a":true},"additionalProperties":true}`:                              `{ readonly a?: any; readonly [key: string]: any; }`,
		`{"type":"object","additionalProperties":{"type":"number"}}`:                         `{ readonly [key: string]: number }`,
		`{"type":"string","oneOf":[{"const":"a"},{"const":"b"}]}`:                            `(string) & ("a" | "b")`,
		`{"$ref":"#/$defs/n","$defs":{"n":{"properties":{"next":{"$ref":"#/$defs/n"}}}}}`:    `{ readonly next?: any; }`,
		`{"properties":{"a":{"description":"ends */ here\u2028and here","type":"boolean"}}}`: `{ /** ends *\/ here and here */ readonly a?: boolean; }`,
	} {
		if got := oneLine(typeOf(value.MustParse(schema))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", schema, got, want)
		}
	}
}

func TestPluginVerbsAndDisagreeingScenes(t *testing.T) {
	type hit struct {
		At [2]float64 `json:"at"`
	}
	var g Game
	scan := kernel.DefineVerb("radar.deep.scan(in, id, range)", "Looks about.",
		func(*kernel.World, kernel.Opt[bool], kernel.ID, kernel.Opt[float64]) (*hit, error) {
			return &hit{}, nil
		})
	w, _ := kernel.New(kernel.Config{})
	g.Verb(scan.Name(), tooling.Of(w).Signature(scan))
	g.Component("figure", "", kernel.Unsupported("figure", &value.Error{}).Schema())
	for _, config := range []string{`{"a":1}`, `{"a":"x"}`, `{"a":2}`} {
		g.Config(value.MustParse(config))
	}
	got := oneLine(g.String())
	for _, want := range []string{
		`readonly radar: { readonly deep: { /** Looks about. */ scan(in_: boolean | undefined, id: string, range?: number): ` +
			`{ readonly at: readonly [number, number]; } | null; }; };`,
		`interface Components {}`,
		`interface Config { a: number | string; }`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestAmbientVerbsAreTypedByTheirDocuments(t *testing.T) {
	var n namespace
	n.add("addRoad", withDocuments("ambient.addRoad", tooldata.Signature{}))
	got := oneLine(n.String())
	if !strings.Contains(got, "addRoad(points: readonly (readonly number[])[], options?: {") || !strings.Contains(got, "readonly oneway?: boolean") || strings.Contains(got, "readonly class") {
		t.Error(got)
	}
}

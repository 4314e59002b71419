package document_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

var settings = must.Get(stock.Settings())

// judges compiles the schema of each kind, which also checks it against its draft.
func judges(t *testing.T) map[string]func(value.Value) error {
	t.Helper()
	decode := func(v value.Value) any {
		decoded, err := jsonschema.UnmarshalJSON(strings.NewReader(string(v.AppendJSON(nil))))
		if err != nil {
			t.Fatal(err)
		}
		return decoded
	}
	all := map[string]func(value.Value) error{}
	for _, kind := range document.Kinds() {
		text, err := stock.Schema(kind)
		compiler := jsonschema.NewCompiler()
		if err != nil || compiler.AddResource("urn:"+kind, decode(text)) != nil {
			t.Fatalf("%s has no schema: %v", kind, err)
		}
		compiled := compiler.MustCompile("urn:" + kind)
		all[kind] = func(doc value.Value) error { return compiled.Validate(decode(doc)) }
	}
	return all
}

func TestSchemasAcceptTheRepositorysDocuments(t *testing.T) {
	judge, accepted := judges(t), 0
	try := func(file string, text []byte) {
		doc, _, err := value.ParseDocument(string(text))
		kind := document.KindOf(doc)
		if path.Ext(file) != ".json" || err != nil || document.Check(kind, doc, settings...) != nil {
			return
		}
		accepted++
		if err := judge[kind](doc); err != nil {
			t.Errorf("%s: %v", file, err)
		}
		if doc.Get("format").Defined() {
			if err := judge[kind](doc.With(value.M("$schema", value.String("x.json")))); err != nil {
				t.Errorf("%s with a $schema: %v", file, err)
			}
			if judge[kind](doc.With(value.M("stray", value.Null()))) == nil {
				t.Errorf("%s passes with an unknown key", file)
			}
		}
	}
	root := os.DirFS("../../..")
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if ext := path.Ext(file); err != nil || ext != ".json" && ext != ".txtar" {
			return err
		}
		text, err := fs.ReadFile(root, file)
		try(file, text)
		for _, inner := range txtar.Parse(text).Files {
			try(file+"/"+inner.Name, inner.Data)
		}
		return err
	})
	if t.Log(accepted, "documents"); err != nil || accepted < 50 {
		t.Errorf("found only %d documents: %v", accepted, err)
	}
}

func TestASceneThatExtendsMayBePartial(t *testing.T) {
	judge := judges(t)["scene"]
	part := value.MustParse(`{"format":"molen/scene@3","extends":"b.json","camera":{"viewHeight":9},"scripts":[{"id":"a","config":{}}]}`)
	if err := judge(part); err != nil {
		t.Error(err)
	}
	if judge(part.With(value.M("extends", value.Value{}))) == nil || judge(part.With(value.M("tickRate", value.Int(0)))) == nil {
		t.Error("the schema passes a part that extends nothing, or a wrong value")
	}
}

func TestSchemasRefuseWhatCheckDoes(t *testing.T) {
	judge := judges(t)
	for good, changes := range map[string][]string{
		`{"format":"molen/scene@3","name":"x"}`: {
			`{"name":""}`, `{"format":"molen/scene@2"}`, `{"tickRate":241}`, `{"tickRate":1.5}`, `{"seed":null}`,
			`{"entities":[{"prefabs":"a"}]}`, `{"entities":[{"type":"coin"}]}`, `{"entities":[{"components":{"tag":1}}]}`,
			`{"physics":{}}`, `{"physics":{"engine":"box"}}`, `{"physics":{"engine":"none","gravity":[0,1]}}`,
			`{"scripts":[{"id":"a"}]}`, `{"scripts":[{"id":"a","code":"1","path":"a.js"}]}`, `{"scripts":[{"id":"a","code":"1","path":"a.py"}]}`,
			`{"scripts":[{"id":"a","path":"a.py"}]}`, `{"scripts":[{"id":"a","path":"/a.js"}]}`,
			`{"components":{"1a":{"description":"d","examples":[{}]}}}`, `{"components":{"a":{"description":"d","examples":[]}}}`,
			`{"camera":{"mode":"fixed"}}`, `{"camera":{"mode":"top-down-ortho","center":[0,0],"viewHeight":0}}`,
			`{"input":{"bindings":{},"axes":[{"action":"a","axis":0,"deadZone":1}]}}`,
		},
		`{"format":"molen/project@1","name":"x"}`:            {`{"scenes":{"Main":"a.json"}}`, `{"codegen":{"out":1}}`},
		`{"format":"molen/types@1","namespace":"a"}`:         {`{"namespace":"A"}`, `{"types":{"a":{}}}`},
		`{"format":"molen/replay@1","engine":"e","ticks":1}`: {`{"ticks":0}`, `{"commands":[{"kind":"command"}]}`},
		`{"kind":"delta","v":1,"tick":1,"baseTick":0}`:       {`{"v":2}`, `{"tick":-1}`},
		`{"commands":[]}`: {`{"commands":[1]}`},
		`{"format":"molen/assert@1","assertions":[{"event":"a","op":"never"}]}`: {`{"assertions":[]}`, `{"assertions":[{"event":"a","op":"eq"}]}`},
	} {
		doc := value.MustParse(good)
		kind := document.KindOf(doc)
		if err := judge[kind](doc); err != nil {
			t.Errorf("%s: %v", good, err)
		}
		for _, change := range changes {
			bad := value.Merge(doc, value.MustParse(change))
			if ours, its := document.Check(kind, bad, settings...), judge[kind](bad); ours == nil || its == nil {
				t.Errorf("%v: Check says %v, and the schema %v", bad, ours, its)
			}
		}
	}
}

func TestSettingsKeepTheirSchema(t *testing.T) {
	properties := value.MustParse(`{"wind": {"type": "object", "properties": {
		"on": {"type": "boolean"}, "name": {"type": "string", "minLength": 1}, "note": {"type": "string"},
		"speed": {"type": "number", "minimum": 0, "maximum": 9.5}, "gusts": {"type": "integer", "minimum": 1, "maximum": 4},
		"from": {"type": "array", "items": {"type": "string", "enum": ["north", "south"]}, "minItems": 1, "maxItems": 2}
	}, "required": ["on"]}}`)
	got := document.Object(must.Get(document.AddSettings(nil, properties))...).Schema().Get("properties")
	if want := value.Merge(properties, value.MustParse(`{"wind": {"additionalProperties": false}}`)); !value.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

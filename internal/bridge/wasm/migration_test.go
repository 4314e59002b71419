package wasm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func TestRestoreMigrates(t *testing.T) {
	b := newBridge(nil, func(string) {}, func(string) {})
	call := func(method string, number int, argument string) string {
		answer, err := b.call(method, number, argument)
		if err != nil {
			return "error: " + err.Error()
		}
		return string(answer)
	}
	for i, project := range []string{`"version": "1"`, `"version": "2", "migrations": [{"from": "1", "to": "2", "path": "m.ts"}]`} {
		game, _, err := Pack(fstest.MapFS{
			"project.json": {Data: []byte(`{"format": "molen/project@1", "name": "p", ` + project + `}`)},
			"s.json":       {Data: []byte(`{"format": "molen/scene@3", "name": "s", "entities": [{"components": {"health": {"hp": 7}}}]}`)},
			"m.ts":         {Data: []byte(`const factor: number = 111; save.entities[0].components.health.hp *= factor;`)},
		}, "s.json", scene.Options{TypeScript: typescript.Transpile})
		if err != nil {
			t.Fatal(err)
		}
		packed, err := json.Marshal(game)
		if got := call("load", 0, `{"game": `+string(packed)+`}`); err != nil || got != fmt.Sprint(i+1) {
			t.Fatal(got, err)
		}
	}
	if got := call("restore", 2, call("save", 1, "null")); got != "null" {
		t.Fatal(got)
	}
	migrated := call("save", 2, "null")
	if text, _ := value.Parse(migrated); !strings.Contains(text.Text(), `"hp": 777`) {
		t.Errorf("the migration did not run: %s", migrated)
	}
	if got := call("restore", 1, migrated); !strings.Contains(got, `it has version "2", and the game has version "1"`) {
		t.Errorf("a later save gave %s", got)
	}
}

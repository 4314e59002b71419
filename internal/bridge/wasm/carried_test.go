package wasm

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/value"
)

func TestASaveKeepsWhatAnUnknownPluginStored(t *testing.T) {
	b := newBridge(nil, func(string) {}, func(string) {})
	call := func(method string, number int, argument string) string {
		answer, err := b.call(method, number, argument)
		if err != nil {
			t.Fatal(err)
		}
		return string(answer)
	}
	call("load", 0, `{"game": {"scene": "s.json", "files": {"s.json": "{\"format\": \"molen/scene@3\", \"name\": \"s\"}"}}}`)
	saved := value.MustParse(call("save", 1, "null")).Text()
	call("restore", 1, value.String(strings.Replace(saved, `"plugins": {`, `"plugins": {"inventory": 7,`, 1)).String())
	call("step", 1, "2")
	saved = value.MustParse(call("save", 1, "null")).Text()
	if !strings.Contains(saved, `"inventory": 7`) {
		t.Errorf("the save is %s", saved)
	}
}

package wasm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// noisy emits one more event in a tick than half of what may wait.
var noisy = kernel.Plugin{Name: "noisy", Setup: func(w *kernel.World) error {
	return w.AddSystem("shout", func(*kernel.Tick) (err error) {
		for i := 0; i <= maxEvents/2 && err == nil; i++ {
			err = w.Emit("shout", value.Null())
		}
		return err
	})
}}

type panicky struct{ handle }

func (panicky) call(string, value.Value) ([]byte, error) { panic("snapped") }

func TestBridgeOutlivesMistakes(t *testing.T) {
	const game = `"game": {"scene": "s.json", "files": {"s.json": "{\"format\": \"molen/scene@3\", \"name\": \"s\", \"uses\": [\"noisy\"]}"}}`
	b := newBridge([]kernel.Plugin{noisy}, func(string) {}, func(string) {})
	b.open[9] = panicky{}
	for _, c := range []struct {
		method         string
		number         int
		argument, want string
	}{
		{"load", 0, `{` + game + `, "options": {"events": true}}`, "1 <nil>"},
		{"load", 0, `{` + game + `, "options": {"events": "yes"}}`, "options.events: expected bool, received string"},
		{"load", 0, `{"game": {"scene": "s.json", "files": {"s.json": 7}}}`, "a file is a string"},
		{"join", 0, `{` + game + `, "options": {"players": 1}}`, "players is 1; expected 2 to 16"},
		{"step", 9, "1", "step panicked: snapped"},
		{"step", 1, "1.5", "a whole number of ticks"},
		{"submit", 1, `"move"`, "a command, such as"},
		{"step", 1, "2", "null <nil>"},
		{"tick", 1, "null", "2 <nil>"},
		{"events", 1, "null", "2 events were dropped"},
		{"events", 1, "null", `[{"tick":0,"type":"shout"`},
		{"events", 1, "null", "[] <nil>"},
		{"free", 1, "null", "null <nil>"},
		{"load", 0, `{` + game + `}`, "2 <nil>"},
		{"tick", 1, "null", "has been freed"},
	} {
		answer, err := b.call(c.method, c.number, c.argument)
		if got := fmt.Sprint(string(answer), " ", err); !strings.Contains(got, c.want) {
			t.Errorf("%s(%s) of %d: got %.200s, want %q", c.method, c.argument, c.number, got, c.want)
		}
	}
}

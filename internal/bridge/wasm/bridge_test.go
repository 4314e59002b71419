package wasm

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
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

func TestBridgeOutlivesMistakes(t *testing.T) {
	const game = `"game": {"scene": "s.json", "files": {"s.json": "{\"format\": \"molen/scene@3\", \"name\": \"s\", \"uses\": [\"noisy\"]}"}}`
	b := newBridge([]kernel.Plugin{noisy}, func(string) {}, func(string) {})
	b.open[9] = &world{} // which has no game
	for _, c := range []struct {
		method         string
		number         int
		argument, want string
	}{
		{"load", 0, `{` + game + `, "options": {"events": true}}`, "1 <nil>"},
		{"load", 0, `{` + game + `, "options": {"events": "yes"}}`, "options.events: expected bool, received string"},
		{"load", 0, `{"game": {"scene": "s.json", "files": {"s.json": 7}}}`, "a file is a string"},
		{"join", 0, `{` + game + `, "options": {"players": 1}}`, "players is 1; expected 2 to 16"},
		{"step", 9, "1", "step panicked"},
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

// Joining uses up each seat's first seq.
func TestLocalPlayersAreHeardAfterTheFirstTick(t *testing.T) {
	b := newBridge(nil, func(string) {}, func(warning string) { t.Error(warning) })
	must.Get(b.call("load", 0, `{"game": {"scene": "s.json", "files": {"s.json": `+strconv.Quote(fuzzedScene)+`}}, "options": {"localPlayers": 2}}`))
	must.Get(b.call("step", 1, "1"))
	must.Get(b.call("player", 1, `[1, "key", {"code": "KeyW", "down": true}]`))
	must.Get(b.call("step", 1, "1"))
	if got := string(must.Get(b.call("player", 1, `[1, "submit", {"type": "move"}]`))); !strings.Contains(got, `"seq":2`) || !strings.Contains(got, `"p2"`) {
		t.Errorf("after a join and a key, the next command is %s", got)
	}
}

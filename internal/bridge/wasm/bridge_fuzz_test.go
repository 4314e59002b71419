package wasm

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
)

const fuzzedScene = `{
	"format": "molen/scene@3", "name": "s",
	"entities": [{"id": "a", "components": {"transform": {"pos": [0, 0, 0]}, "unit": {}}}],
	"commands": {"move": {}, "select": {}},
	"input": {"bindings": {"KeyW": "up"}, "emit": [
		{"kind": "press", "action": "up", "command": "move"},
		{"kind": "pointer", "button": "left", "gesture": "box", "command": "select", "selected": "units", "with": "unit"},
		{"kind": "pointer", "button": "right", "gesture": "click", "command": "move", "position": "to"}]}}`

// FuzzBridge makes a page's calls to a solo world, one to a line. Each is answered
// in JSON or refused, and the world must then still step and load its own save.
func FuzzBridge(f *testing.F) {
	const view = `"view": {"position": [0, 9, 9], "target": [0, 0, 0], "up": [0, 1, 0], "fov": 60, "width": 8, "height": 6}`
	f.Add(`{"events": true, "seed": 3}`, `key {"code": "KeyW", "down": true}`+"\nstep 2\nevents null\nreleaseAll null\ndraw [\"box\"]")
	f.Add(`{"source": "me"}`, "keyframe null\n"+`submit {"type": "move", "payload": [1], "tick": 4, "seq": 2, "source": "you"}`+"\ndelta null\nentity \"a\"")
	f.Add(`{}`, `point {"button": "left", "pressed": [0, 0], "released": [8, 6], `+view+"}\nabout null")
	f.Add(`{}`, `point {"button": "right", "pressed": [4, 3], "released": [4, 3], `+view+"}\nrestore \"{}\"")
	game := `{"scene": "s.json", "files": {"s.json": ` + strconv.Quote(fuzzedScene) + `}}`
	f.Fuzz(func(t *testing.T, options, calls string) {
		b := newBridge(nil, func(string) {}, func(string) {})
		call := func(method string, number int, argument string) (string, error) {
			answer, err := b.call(method, number, argument)
			if err == nil && !json.Valid(answer) || err != nil && strings.HasPrefix(err.Error(), method+" panicked") {
				t.Fatalf("%s(%s) gives %s, %v", method, argument, answer, err)
			}
			return string(answer), err
		}
		insist := func(method, argument string) string {
			answer, err := call(method, 1, argument)
			if err != nil {
				t.Fatalf("%s: %v", method, err)
			}
			return answer
		}
		if _, err := call("load", 0, `{"game": `+game+`, "options": `+options+`}`); err != nil {
			if options == "{}" {
				t.Fatal(err)
			}
			return
		}
		for line := range strings.Lines(calls) {
			method, argument, _ := strings.Cut(line, " ")
			if ticks, _ := strconv.ParseFloat(strings.TrimSpace(argument), 64); method == "free" || ticks > 1000 { // which is only slow
				continue
			}
			before := insist("hash", "null")
			if _, err := call(method, 1, argument); err != nil && insist("hash", "null") != before {
				t.Fatalf("%s was refused, and changed the world: %v", line, err)
			}
		}
		insist("step", "1")
		before := insist("hash", "null")
		insist("restore", insist("save", "null"))
		if insist("hash", "null") != before {
			t.Error("its own save gives another hash")
		}
	})
}

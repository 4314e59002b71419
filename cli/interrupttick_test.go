package cli_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

const (
	stallScene = `{"format": "molen/scene@3", "name": "stall", "tickRate": 240, "uses": ["stall"], "commands": {"push": {}},
		"entities": [{"id": "cart", "components": {"transform": {"pos": [0, 0, 0]}}}],
		"input": {"bindings": {"KeyD": "push"}, "emit": [{"kind": "press", "action": "push", "command": "push"}]},
		"scripts": [{"id": "stall", "path": "stall.js", "checkpoint": "state"}]}`
	stallScript = `molen.onCommand("push", () => {});
		molen.on("tick", (_, { tick }) => { if (tick === 5) try { while (molen.stalls()); } catch {} });`
)

// A staller's game never ends its tick 5 once press is set, and presses Ctrl-C in it.
type staller struct {
	press atomic.Pointer[context.CancelFunc]
	turns atomic.Int64
}

func (s *staller) program() cli.Program {
	stalls := kernel.DefineVerb("stalls()", "", func(*kernel.World) (bool, error) {
		press := s.press.Load()
		if press == nil {
			return false, nil
		}
		(*press)()
		if s.turns.Add(1) > 1_000_000 {
			return false, errors.New("nobody heard")
		}
		return true, nil
	})
	return cli.Program{Plugins: []kernel.Plugin{{Name: "stall", Verbs: []*kernel.Verb{stalls}}}}
}

// arm returns a context that ends when the game next reaches its tick 5.
func (s *staller) arm(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	s.turns.Store(0)
	s.press.Store(&cancel)
	return ctx
}

func (s *staller) disarm(t *testing.T, what string) {
	t.Helper()
	s.press.Store(nil)
	if turns := s.turns.Load(); turns == 0 || turns > 100_000 {
		t.Errorf("%s: the loop made %d turns", what, turns)
	}
}

func newStallProject(t *testing.T) *viewTest {
	v := newViewTest(t)
	v.write("scene.json", stallScene)
	v.write("stall.js", stallScript)
	v.write("a.replay.json", `{"format": "molen/replay@1", "engine": "e", "scene": "scene.json", "ticks": 9}`)
	return v
}

func TestCtrlCIsHeardInsideATick(t *testing.T) {
	var s staller
	v := newStallProject(t)
	v.program = s.program()
	v.exits(0, "", "replay", "a.replay.json", "--record")
	v.exits(0, "", "sim", "run", "scene.json", "--ticks", "9", "--record", "whole.mrec")
	fixture, _ := os.ReadFile("a.replay.json")
	relay := startRelay(t)

	for _, line := range []string{
		"sim run scene.json --ticks 9 --record cut.mrec",
		"sim sweep scene.json --ticks 9 --seeds 1..2",
		"sim watch scene.json --ticks 9",
		"replay a.replay.json", "replay a.replay.json --record", "replay .", "replay whole.mrec --scene scene.json",
		"check scene.json --ticks 9", "check a.replay.json",
		"fuzz scene.json --ticks 9",
		"shot scene.json --ticks 9 --out a.png",
		"inspect a.replay.json --tick 8", "inspect whole.mrec --scene scene.json --tick 8",
		"view --no-open a.replay.json", "view --no-open whole.mrec --scene scene.json",
		"referee whole.mrec --scene scene.json",
		"bot scene.json --ticks 30 --window 0 --room a --token secret --reports reports --relay " + relay.url,
		"bot scene.json --ticks 30 --reject-faults --room b --token secret --reports reports --relay " + relay.url,
	} {
		var opponent *process
		if strings.HasPrefix(line, "bot") {
			opponent = inProcess(t.Context(), t, new(staller).program(), strings.Fields(line)...)
		}
		var out strings.Builder
		code := v.program.Run(s.arm(t), strings.Fields(line), &out, &out)
		s.disarm(t, line)
		if text := strings.ToLower(out.String()); code != 130 || strings.Contains(text, "fault") || strings.Contains(text, "drift") || strings.Contains(text, "stall.js") {
			t.Errorf("%s: exit %d\n%s", line, code, &out)
		}
		if opponent != nil {
			opponent.exits(1, "finished alone")
		}
	}
	v.exits(0, "5 ticks", "replay", "cut.mrec", "--scene", "scene.json")
	if now, _ := os.ReadFile("a.replay.json"); string(now) != string(fixture) {
		t.Error("the fixture has changed")
	}
	if reports, _ := os.ReadDir("reports"); len(reports) > 0 {
		t.Errorf("got reports: %v", reports)
	}
}

func TestCtrlCInATickOfPlayKeepsTheTicksBeforeIt(t *testing.T) {
	var s staller
	v := newStallProject(t)
	v.program = s.program()
	v.view("scene.json")
	v.ask("frame", `{"advance": 3, "keys": [{"code": "KeyD", "down": true}]}`)

	s.press.Store(&v.cancel)
	request, _ := http.NewRequestWithContext(t.Context(), "POST", v.url+"api/frame", strings.NewReader(`{"advance": 9}`))
	request.Header.Set("Content-Type", "application/json")
	if response, err := http.DefaultClient.Do(request); err == nil { // the server may close first
		_ = response.Body.Close()
	}
	rest := v.stop()
	s.disarm(t, "view")
	if !strings.Contains(rest, "kept what was played") {
		t.Fatal(rest)
	}
	v.exits(0, "5 ticks", "replay", "unsaved.mrec", "--scene", "scene.json")
}

package input_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func mapper(block string) *input.Mapper { return must.Get(input.New(value.MustParse(block), "p")) }

func expect(t *testing.T, m *input.Mapper, want string) {
	t.Helper()
	var got []string
	for _, c := range m.Commands(1) {
		got = append(got, c.Type+c.Payload.String())
	}
	if got := strings.Join(got, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

const fire = `"emit": [{"kind": "press", "action": "fire", "command": "down"},
	{"kind": "release", "action": "fire", "command": "up", "payload": {"n": 1}}]`

func TestAnActionIsHeldUntilItsLastControlIsReleased(t *testing.T) {
	m := mapper(`{"bindings": {"KeyA": "fire", "KeyB": "fire"}, ` + fire + `}`)
	m.Key("KeyA", true)
	m.Key("KeyA", true)
	m.Key("KeyB", true)
	m.Key("KeyZ", true)
	m.Key("KeyA", false)
	expect(t, m, `down{}`)
	m.Key("KeyB", false)
	m.Key("KeyB", true)
	m.ReleaseAll()
	expect(t, m, `up{"n":1} down{} up{"n":1}`)
}

func TestAxis2dIsSentWhenItChanges(t *testing.T) {
	m := mapper(`{"bindings": {"KeyA": "l", "KeyD": "r", "KeyW": "u", "KeyS": "d"},
		"emit": [{"kind": "axis2d", "command": "go", "xNeg": "l", "xPos": "r", "yNeg": "u", "yPos": "d"}]}`)
	expect(t, m, ``)
	m.Key("KeyD", true)
	m.Key("KeyW", true)
	expect(t, m, `go{"dir":[1,-1]}`)
	expect(t, m, ``)
	m.Key("KeyA", true)
	expect(t, m, `go{"dir":[0,-1]}`)
}

func TestATapMovesItsAxisThoughAllIsReleased(t *testing.T) {
	m := mapper(`{"bindings": {"KeyD": "r"}, "emit": [{"kind": "axis", "action": "r", "command": "go"}]}`)
	m.Key("KeyD", true)
	m.Key("KeyD", false)
	m.ReleaseAll()
	expect(t, m, `go{"value":1}`)
	expect(t, m, `go{"value":0}`)
}

func TestAxesAreShaped(t *testing.T) {
	for _, c := range []struct {
		options   string
		raw, want float64
	}{
		{`"mode": "signed"`, -0.25, -0.25},
		{`"mode": "signed"`, 7, 1},
		{`"mode": "signed"`, math.NaN(), 0},
		{`"invert": true`, 0.25, -0.25},
		{`"mode": "positive"`, -0.5, 0},
		{`"mode": "negative"`, -0.5, 0.5},
		{`"mode": "unit"`, -0.5, 0.25},
		{`"mode": "unit", "invert": true`, -0.5, 0.75},
		{`"mode": "unit", "min": 0, "center": 1, "max": 8`, 2, 0.25},
		{`"deadZone": 0.5`, -0.5, 0},
		{`"deadZone": 0.5`, -0.75, -0.5},
		{`"deadZone": 0.5, "curve": 2`, -0.75, -0.25},
		{`"min": 0, "center": 100, "max": 500`, 50, -0.5},
		{`"min": 0, "center": 100, "max": 500`, 200, 0.25},
	} {
		m := mapper(`{"bindings": {}, "axes": [{"action": "a", "axis": 2, ` + c.options + `}],
			"emit": [{"kind": "axis", "action": "a", "command": "c", "field": "x"}]}`)
		m.Axis(input.Device{}, 2, 0.9)
		m.Axis(input.Device{}, 2, c.raw)
		m.Axis(input.Device{}, 0, 1)
		m.Button(input.Device{}, 2, 1)
		want := ""
		if c.want != 0 {
			want = fmt.Sprintf(`c{"x":%v}`, c.want)
		}
		t.Run(c.options, func(t *testing.T) { expect(t, m, want) })
	}
}

func TestButtonsHaveThresholdsAndDevices(t *testing.T) {
	m := mapper(`{"bindings": {}, "axes": [{"action": "fire", "axis": 0}],
		"buttons": [{"action": "fire", "button": 0, "threshold": 0.75, "device": {"id": "pad", "index": 1}}], ` + fire + `}`)
	pad := input.Device{ID: "pad", Index: 1}
	m.Button(input.Device{ID: "pad"}, 0, 1)
	m.Button(input.Device{ID: "wheel", Index: 1}, 0, 1)
	m.Button(pad, 0, 0.7)
	m.Axis(pad, 0, 0.4)
	expect(t, m, ``)
	m.Button(pad, 0, 0.75)
	m.Button(pad, 0, 0)
	m.Axis(pad, 0, 0.5)
	expect(t, m, `down{} up{"n":1} down{}`)
}

func TestAProfileReplacesTheBindings(t *testing.T) {
	m := mapper(`{"bindings": {"KeyA": "fire"}, "profiles": {"lefty": {"bindings": {"KeyL": "fire"}}}, "profile": "lefty", ` + fire + `}`)
	m.Key("KeyA", true)
	expect(t, m, ``)
	if err := m.SetProfile("leftie"); err == nil || !strings.Contains(err.Error(), `"lefty"`) {
		t.Errorf("got %v, want the nearest name", err)
	}
	if err := m.SetProfile(""); err != nil {
		t.Fatal(err)
	}
	expect(t, m, `down{}`)
}

func TestBlocksAreChecked(t *testing.T) {
	_, err := input.New(value.MustParse(`{"bindings": {}, "axes": [{"action": "a", "axis": 0, "deadZone": 1}]}`), "p")
	if err == nil || !strings.Contains(err.Error(), "/input/axes/0/deadZone") {
		t.Errorf("got %v, want the place", err)
	}
	none := must.Get(input.New(value.Value{}, "p"))
	none.Key("KeyA", true)
	expect(t, none, ``)
}

func TestResyncStopsAPlayerWhoWasSavedRunning(t *testing.T) {
	game := must.Get(scene.Load(os.DirFS("../samples/platformer"), "scene.json", scene.Options{}))
	w := must.Get(game.Build(kernel.Match{}))
	play := func(m *input.Mapper, want string) {
		t.Helper()
		for _, c := range m.Commands(w.Tick() + 1) {
			if err := w.Submit(c); err != nil {
				t.Fatal(err)
			}
		}
		for range 2 {
			if err := w.Step(); err != nil {
				t.Fatal(err)
			}
		}
		intent := w.Get(w.ID("player"), "platformIntent")
		if got := fmt.Sprint(intent.Get("move"), intent.Get("jumpHeld")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	yesterday, today := must.Get(input.New(game.Input(), "p")), must.Get(input.New(game.Input(), "p"))
	yesterday.Key("KeyD", true)
	yesterday.Key("Space", true)
	play(yesterday, "1 true")
	if err := today.Resync(w); err != nil {
		t.Fatal(err)
	}
	play(today, "0 false")
}

package input_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const mouse = `{"bindings": {}, "emit": [
	{"kind": "pointer", "button": "left", "gesture": "box", "command": "select", "selected": "ids", "with": "unit"},
	{"kind": "pointer", "button": "left", "gesture": "click", "command": "poke", "picked": "id"},
	{"kind": "pointer", "button": "right", "gesture": "click", "command": "go", "position": "to", "payload": {"run": true}}]}`

func units(w *kernel.World, prefix string, count int) (ids []kernel.ID) {
	for i := range count {
		ids = append(ids, must.Get(w.SpawnJSON(w.ID(fmt.Sprint(prefix, i)), value.MustParse(`{"unit": {}}`))))
	}
	return ids
}

func TestPointerRules(t *testing.T) {
	w, m := must.Get(kernel.New(kernel.Config{})), mapper(mouse)
	all := append([]kernel.ID{must.Get(w.SpawnJSON(w.ID("tree"), value.Object()))}, units(w, "u", 2)...)
	for _, c := range []struct {
		button string
		pick   input.Pick
		want   string
	}{
		{"left", input.Pick{Under: all}, `select{"ids":["u0"]} poke{"id":"tree"}`},
		{"left", input.Pick{}, `select{"ids":[]} poke{"id":null}`},
		{"left", input.Pick{Dragged: true, Boxed: all}, `select{"ids":["u0","u1"]}`},
		{"right", input.Pick{Ground: dmath.Vec2{1.23678, -0.001}, OnGround: true, Dragged: true}, `go{"run":true,"to":[1.24,0]}`},
		{"right", input.Pick{Under: all}, ``},
		{"middle", input.Pick{Under: all}, ``},
	} {
		must.Do(m.Point(w, c.button, c.pick))
		expect(t, m, c.want)
	}
	must.Do(m.Resync(w))
	expect(t, m, ``)
	if err := m.Point(w, "back", input.Pick{}); err == nil {
		t.Error("an unknown button was taken")
	}
}

func TestASelectionIsBounded(t *testing.T) {
	for prefix, want := range map[string]int{"u": 256, strings.Repeat("u", 295): 10} {
		w, m := must.Get(kernel.New(kernel.Config{})), mapper(mouse)
		must.Do(m.Point(w, "left", input.Pick{Dragged: true, Boxed: units(w, prefix, 300)}))
		if ids := m.Commands(1)[0].Payload.Get("ids"); ids.Len() != want || ids.At(0).Text() != prefix+"0" {
			t.Errorf("got %d ids from %s, want the first %d", ids.Len(), ids.At(0).Brief(), want)
		}
	}
}

func TestAPointerRuleWritesEachFieldOnce(t *testing.T) {
	for _, field := range []string{`"picked": "ids"`, `"payload": {"ids": 1}`} {
		_, err := input.New(value.MustParse(strings.Replace(mouse, `"with": "unit"`, field, 1)), "p")
		if err == nil || !strings.Contains(err.Error(), "/input/emit/0/selected") {
			t.Errorf("with %s: got %v, want the place", field, err)
		}
	}
}

func TestAHoldFollowsThePointerUntilItIsLetGo(t *testing.T) {
	const block = `{"bindings": {}, "emit": [{"kind": "pointer", "button": "left", "gesture": "hold", "command": "aim", "position": "at"}]}`
	w, m := must.Get(kernel.New(kernel.Config{})), mapper(block)
	at := func(x float64) input.Pick { return input.Pick{Ground: dmath.Vec2{x, 0}, OnGround: true} }
	hold := func(picks ...input.Pick) {
		for _, pick := range picks {
			must.Do(m.Hold(w, "left", pick))
		}
	}
	expect(t, m, ``)
	hold(at(1), at(2), at(3))
	expect(t, m, `aim{"at":[1,0]} aim{"at":[3,0]}`)
	hold(at(3), input.Pick{}) // over the sky
	must.Do(m.Point(w, "right", at(4)))
	expect(t, m, ``)
	must.Do(m.Resync(w))
	expect(t, m, `aim{"at":[3,0]}`)
	must.Do(m.Point(w, "left", input.Pick{}))
	expect(t, m, `aim{"at":null}`)
	must.Do(m.Point(w, "left", at(5)))
	expect(t, m, `aim{"at":[5,0]} aim{"at":null}`)
	hold(at(6))
	m.ReleaseAll()
	expect(t, m, `aim{"at":[6,0]} aim{"at":null}`)

	if _, err := input.New(value.MustParse(strings.Replace(block, "position", "picked", 1)), "p"); err == nil || !strings.Contains(err.Error(), `needs a "position"`) {
		t.Errorf("a hold whose release could not be told from its press gave %v", err)
	}
}

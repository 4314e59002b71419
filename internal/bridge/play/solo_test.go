package play_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// The first use of the controls after a load may come when the world cannot be saved.
func TestControlsAreTakenAfterALoadWhateverTheWorldHasBecome(t *testing.T) {
	for name, onTick := range map[string]string{"faulted": "throw new Error('slip')", "unsavable": "held = 'ab'[Symbol.iterator]()"} {
		files := fstest.MapFS{"scene.json": {Data: []byte(`{
			"format": "molen/scene@3", "name": "slip",
			"scripts": [{"id": "slip", "checkpoint": "state", "code": "let held; molen.on('tick', () => { ` + onTick + `; return held })"}]
		}`)}}
		g := must.Get(play.Open(must.Get(scene.Load(files, "scene.json", scene.Options{})), play.Options{}))
		must.Do(g.Load(must.Get(g.Keyframe()).Bytes()))
		_ = g.Step(1)
		if _, err := g.Keyframe(); err == nil {
			t.Fatalf("%s: the world can still be saved", name)
		}
		if _, err := g.Controls(0); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestALoadSeatsThisMachinesPlayers(t *testing.T) {
	files := fstest.MapFS{"scene.json": {Data: []byte(`{
		"format": "molen/scene@3", "name": "door", "prefabs": {"note": {"components": {"transform": {"pos": [0, 0, 0]}}}},
		"scripts": [{"id": "door", "checkpoint": "state", "code":
			"for (const type of ['$join', '$leave']) molen.onCommand(type, (_, __, c) => { molen.spawn('note', {}, c.source + type + c.seq) })"}]
	}`)}}
	door := must.Get(scene.Load(files, "scene.json", scene.Options{}))
	session := func(players int, save value.Value, want string) value.Value {
		t.Helper()
		g := must.Get(play.Open(door, play.Options{Players: players}))
		if save.Defined() {
			must.Do(g.Load(save.AppendJSON(nil)))
		}
		must.Do(g.Step(2))
		var heard []string
		w := must.Get(g.World())
		for id := range w.Entities() {
			heard = append(heard, w.Name(id))
		}
		if got := strings.Join(heard, " "); got != want {
			t.Errorf("%d players: got %q, want %q", players, got, want)
		}
		return must.Get(g.Keyframe()).JSON()
	}
	const both = "p1$join0 p2$join0"
	two := session(2, value.Value{}, both)
	session(2, two, both)
	three := session(3, two, both+" p3$join0")
	session(2, session(2, three, both+" p3$join0 p3$leave1"), both+" p3$join0 p3$leave1")
	left := two.With(value.M("plugins", two.Get("plugins").With(value.M("$left", value.MustParse(`["p2"]`)))))
	session(2, session(2, left, both+" p2$join1"), both+" p2$join1")
}

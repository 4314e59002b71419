package play_test

import (
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scene"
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

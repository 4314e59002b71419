package figures_test

import (
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func build(t testing.TB, entities string) *kernel.World {
	t.Helper()
	text := `{"format":"molen/scene@3","name":"chase","entities":[` + entities + `]}`
	game, err := scene.Load(fstest.MapFS{"scene.json": {Data: []byte(text)}}, "scene.json", scene.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return must.Get(game.Build(kernel.Match{}))
}

func run(t testing.TB, w *kernel.World, ticks int) {
	t.Helper()
	for range ticks {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

const chase = `
	{"id":"a","components":{"transform":{"pos":[0,0,0]},"figure":{"preset":"human.child"},"velocity":{"linear":[2,0,1],"angular":[0,0,0]},
		"figureIntent":{"lookAt":{"entity":"b"},"ik":{"hand.l":[0.2,0.7,0.2]}}}},
	{"id":"b","components":{"transform":{"pos":[3,0,4]},"figure":{"preset":"deer"},"velocity":{"linear":[-6,0,0],"angular":[0,0,0]},
		"figureState":{"mode":"sit","speed":0,"strideRate":0,"phaseAt":0.5,"phaseAtTick":0,"modeAtTick":0}}},
	{"id":"c","components":{"parent":{"id":"a"},"figureAttachment":{"socket":"hand.l"}}},
	{"id":"d","components":{"parent":{"id":"a"},"figureAttachment":{"socket":"foot.r"}}},
	{"id":"e","components":{"parent":{"id":"a"},"figureAttachment":{"socket":"face"}}},
	{"id":"f","components":{"parent":{"id":"b"},"figureAttachment":{"socket":"foot.hl"}}}`

func TestReferenceHashes(t *testing.T) {
	w := build(t, chase)
	for _, c := range []struct {
		tick int
		hash string
	}{
		{1, "ce76e2f837cc357aa411f85aea718f7dbec9ebbb50192843ece430d75ce5c3d2"},
		{7, "1d77a30188ada28e71364495cae86b3dfc220181441341ec419cb9ac7cee9d3f"},
		{20, "55417acc385042cd0a7bd1fc806f82424b7389c823c888b4a6fc0c870a3fdf23"},
	} {
		run(t, w, c.tick-int(w.Tick()))
		if got := w.Hash(); got != "sha256:"+c.hash {
			t.Errorf("after %d ticks the hash is %s", c.tick, got)
		}
	}
}

func TestProbe(t *testing.T) {
	p := figures.Plugin()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Errorf("the probe gives %s, %v", got, err)
	}
}

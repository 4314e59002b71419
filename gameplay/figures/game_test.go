package figures_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

// The verbs store what validation would refuse, which a save must still hold.
func TestARideSurvivesSavesAndRollbacks(t *testing.T) {
	const entities = `{"id":"horse","components":{"transform":{"pos":[0,0,0]},"figure":{"preset":"horse"},"velocity":{"linear":[5,0,3],"angular":[0,0,0]}}},
		{"id":"ann","components":{"transform":{"pos":[1,0,0]},"figure":{"preset":"human.adult"}}},
		{"id":"bob","components":{"transform":{"pos":[2,0,0]},"figure":{"preset":"human.child"}}},
		{"id":"odd","components":{"transform":{"pos":[2,0,0]},"figure":{"preset":"cat"}}},{"id":"hat"}`
	w, loaded := build(t, entities), build(t, entities)
	call(w, "mount", `"ann","bob"`) // leaves him a mountable with no seats
	call(w, "mount", `"ann","horse"`)
	call(w, "attach", `"hat","ann","head.top"`)
	call(w, "setDescriptor", `"odd",{"preset":"dragon"}`)
	call(w, "setDescriptor", `"bob",{"height":9}`)
	run(t, w, 7)
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	must.Do(loaded.Load(must.Get(w.Save())))
	finish := func(w *kernel.World) string {
		run(t, w, 9)
		if !figures.Riders.Has(w, w.ID("ann")) || !call(w, "dismount", `"ann"`).Bool() {
			t.Error("she was not riding")
		}
		call(w, "attach", `"hat","bob","face"`)
		call(w, "setDescriptor", `"horse",{"height":2}`)
		run(t, w, 3)
		return w.Hash()
	}
	want := finish(w)
	must.Do(w.Restore(&snapshot))
	if finish(w) != want || finish(loaded) != want {
		t.Error("the same ticks gave another state")
	}
}

func TestAGameKeepsItsOwnNames(t *testing.T) {
	load := func(components string, options scene.Options) (*scene.Scene, error) {
		text := `{"format":"molen/scene@3","name":"s","uses":["game","vehicle"],"entities":[{"id":"a","components":{` + components + `}}]}`
		return scene.Load(fstest.MapFS{"scene.json": {Data: []byte(text)}}, "scene.json", options)
	}
	for _, name := range []string{"figure", "figureState", "mounted", "mountable"} {
		for _, bare := range []bool{false, true} {
			game := kernel.Plugin{Name: "game", Components: []kernel.Component{kernel.DefineJSON(name, nil)}}
			w := must.Get(must.Get(load(`"transform":{"pos":[0,0,0]},"`+name+`":{"own":1}`, scene.Options{Bare: bare, Plugins: []kernel.Plugin{game}})).Build(kernel.Match{}))
			run(t, w, 2)
			if got := w.Get(w.ID("a"), name).String(); got != `{"own":1}` {
				t.Errorf("%s is %s", name, got)
			}
		}
	}
	game := kernel.Plugin{Name: "game", Events: []string{"vehicle-mounted"}}
	run(t, must.Get(must.Get(load(``, scene.Options{Plugins: []kernel.Plugin{game}})).Build(kernel.Match{})), 1)
	_, err := load(`"figure":{"preset":"dog"}`, scene.Options{Bare: true, Plugins: []kernel.Plugin{game}})
	if err == nil || !strings.Contains(err.Error(), "bare profile") {
		t.Errorf("a figure in the bare profile gives %v", err)
	}
}

package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"testing/fstest"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

const smallScene = `{"format": "molen/scene@3", "name": "room", "seed": "room",
	"entities": [{"id": "ball", "components": {"transform": {"pos": [0, 0, 0]}}}], "scripts": [%s]}`

// manyWorlds builds worlds from one scene, steps each once, and keeps them all.
func manyWorlds() []row {
	var rows []row
	for _, kind := range []struct{ name, scripts string }{
		{"without scripts", ""},
		{"with a script", `{"id": "roll", "path": "roll.js"}`},
	} {
		s := must.Get(scene.Load(fstest.MapFS{
			"scene.json": {Data: fmt.Appendf(nil, smallScene, kind.scripts)},
			"roll.js":    {Data: []byte("molen.on('tick', () => molen.patch('ball', 'transform', { pos: [molen.tick, 0, 0] }))")},
		}, "scene.json", scene.Options{}))
		fewTime, fewBytes := perWorld(s, 100)
		manyTime, manyBytes := perWorld(s, 1000)
		work := "1,000 worlds in one process, " + kind.name
		rows = append(rows,
			row{work + ": time for each", ratio(manyTime, fewTime), "× that among 100", atMost(1.3), brief(manyTime)},
			row{work + ": memory for each", manyBytes / fewBytes, "× that among 100", atMost(1.1), fmt.Sprintf("%.0f kB", manyBytes/1e3)})
	}
	return rows
}

func perWorld(s *scene.Scene, n int) (took time.Duration, bytes float64) {
	worlds := make([]*kernel.World, n)
	debug.FreeOSMemory() // or the few would fit in pages that are already mapped
	before, began := liveHeap(), time.Now()
	for i := range worlds {
		worlds[i] = must.Get(s.Build(kernel.Match{Seed: value.Int(i)}))
		must.Do(worlds[i].Step())
	}
	took = time.Since(began)
	bytes = liveHeap() - before
	runtime.KeepAlive(worlds)
	return took / time.Duration(n), bytes / float64(n)
}

package main

import (
	"fmt"
	"os"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// newBattle has four armies of 100 that make for the middle of the map. Nobody
// dies, so that the fight is as large when it is timed as when it began.
func newBattle() *kernel.World {
	opts := scene.Options{TypeScript: typescript.Transpile, Overlays: []string{"blitz.overlay.json"}}
	match := kernel.Match{Seats: []string{"p1", "p2", "p3", "p4"}, Game: value.MustParse(`{"startingUnits": 100, "limitTicks": 9000}`)}
	w := must.Get(must.Get(scene.Load(os.DirFS("samples/skirmish"), "scene.json", opts)).Build(match))
	for _, id := range w.Select([]string{"unit"}, nil) {
		must.Do(w.Set(id, "health", value.MustParse(`{"hp": 1000000}`)))
	}
	var joins []kernel.Command
	for _, seat := range match.Seats {
		joins = append(joins, kernel.Command{Source: seat, Type: kernel.Join, Payload: value.Null()})
	}
	must.Do(w.Step(joins...))
	return w
}

func skirmishRollback() (rows []row) {
	w, swarm := newBattle(), stepper(swarm(true))
	health := func() (total float64) {
		for _, id := range w.Select([]string{"unit"}, nil) {
			total += w.Get(id, "health").Get("hp").Float()
		}
		return total
	}
	for _, phase := range []struct {
		name  string
		ticks int
	}{{"on the march", 30}, {"in one battle", 170}} {
		for range phase.ticks {
			must.Do(w.Step())
		}
		var snapshot kernel.Snapshot
		must.Do(w.Snapshot(&snapshot))
		before := health()
		t := race(40, swarm, func() {
			must.Do(w.Restore(&snapshot))
			for range 8 {
				must.Do(w.Step())
				w.Checksum()
			}
		})
		work := fmt.Sprintf("Restoring `skirmish` and running 8 steps with checksums, %d units %s", len(w.Select([]string{"unit"}, nil)), phase.name)
		rows = append(rows, row{work, ratio(t[1], t[0]), " interpreted steps of `swarm`", atMost(1),
			fmt.Sprintf("%s against %s; %.0f damage dealt", brief(t[1]), brief(t[0]), before-health())})
	}
	return rows
}

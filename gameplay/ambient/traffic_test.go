package ambient

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

var hour = flag.Bool("hour", false, "run the grid's traffic for a whole hour")

func build(config kernel.Config, block string) *kernel.World {
	plugins := []kernel.Plugin{gameplay.Plugin(), physics.Plugin(), figures.Plugin(), Plugin(Options{Block: value.MustParse(block)})}
	return must.Get(kernel.New(config, plugins...))
}

func network(rest string) string {
	return `"network": {"format": "molen/transport-network@1", ` + rest + `}`
}

func run(w *kernel.World, seconds int, each func()) {
	for range seconds * w.TickRate() {
		must.Do(w.Step())
		if each != nil {
			each()
		}
	}
}

func observe(w *kernel.World, policy string) {
	must.Do(setObserver(w, "", &Viewpoint{Pos: kernel.Some(dmath.Vec3{})}))
	must.Do(setPolicy(w, value.MustParse(policy)))
}

// town has 100 junctions: with signals, with arms that give way, and with neither. Its streets end in dead ends.
func town(side string) string {
	var ways []string
	for i := range 10 {
		subclass, at := []string{"residential", "primary", "residential", "service", "residential"}[i%5], i*70-315
		ways = append(ways, fmt.Sprintf(`{"class": "road", "subclass": %q, "points": [[-370, %d], [370, %[2]d]]},
			{"class": "road", "subclass": %[1]q, "points": [[%[2]d, -370], [%[2]d, 370]]}`, subclass, at))
	}
	return `{"classes": ["car", "pedestrian"], "drivingSide": "` + side + `", ` + network(`"sidewalks": true, "ways": [`+strings.Join(ways, ",")+`]`) + `}`
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func TestTrafficNeitherOverlapsNorLocks(t *testing.T) {
	seconds, longest := 240, 200.0
	if *hour {
		seconds, longest = 3600, 600
	}
	for _, side := range []string{"right", "left"} {
		w := build(kernel.Config{TickRate: 5, Seed: value.String(side)}, town(side))
		// Nothing is removed, so a lock would stay to be seen.
		observe(w, `{"stuckSeconds": 1e9, "spawnBudget": 40, "car": {"near": 0, "far": 900, "keep": 9000, "perLaneKm": 99, "max": 500},
			"pedestrian": {"keep": 9000}}`)
		l, waited := lifeOf(w), map[Kind]float64{}
		check := func() {
			cells := map[[2]int32][]*actor{}
			l.gather()
			for i := range l.actors {
				a := &l.actors[i]
				if a.State == Wait {
					waited[a.Kind] = max(waited[a.Kind], l.spent(a.Agent))
				}
				if a.Kind != Car {
					continue
				}
				// Each junction is in the middle of a cell. Between cells, cars on one lane are compared.
				cell := [2]int32{dmath.Int32(dmath.Floor(a.pose.Pos[0] / 70)), dmath.Int32(dmath.Floor(a.pose.Pos[2] / 70))}
				for _, key := range [][2]int32{cell, {int32(a.lane.Index), 1 << 20}} {
					for _, b := range cells[key] {
						if overlap(a, b) {
							t.Fatalf("%s, tick %d: these overlap:\n%v\n%v", side, w.Tick(), w.Components(a.id), w.Components(b.id))
						}
					}
					cells[key] = append(cells[key], a)
				}
			}
		}
		run(w, seconds/2, check)
		before := liveHeap()
		run(w, seconds/2, check)
		after, s := liveHeap(), must.Get(statsOf(w))
		t.Logf("%s: %s, %v waiting; longest waits %v; heap %.0f then %.0f", side, Summary(w), s.Waiting, waited, before, after)
		if s.Network.Junctions != 100 || s.Agents.Get("car").Float() != 500 || s.Despawned != 0 || max(waited[Car], waited[Pedestrian]) > longest || after > 1.1*before {
			t.Errorf("%s: %+v", side, s)
		}
		for row := range l.agents.All() {
			if row.A.Kind == Car && int(row.A.Hops) < seconds/200 {
				t.Errorf("%s: %v has hardly moved", side, w.Components(row.ID))
			}
		}
	}
}

func overlap(a, b *actor) bool {
	if a.pose.Pos.Sub(b.pose.Pos).Norm() > 6 {
		return false
	}
	return lanes.Overlap(lanes.Sample{Pos: a.pose.Pos, Dir: facing(a.pose)}, lanes.Sample{Pos: b.pose.Pos, Dir: facing(b.pose)},
		dmath.Vec2{a.Length, a.Width}, dmath.Vec2{b.Length, b.Width})
}

func TestProbe(t *testing.T) {
	p := Plugin(Options{})
	if got := must.Get(p.Fingerprint()); got != p.Probe.Digest {
		t.Errorf("the probe gives %s", got)
	}
}

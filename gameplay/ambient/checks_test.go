package ambient

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

var crossroads = `"classes": ["car", "pedestrian"], "density": {"car": 16}, ` + network(`"ways": [
	{"class": "road", "subclass": "primary", "lanes": 4, "points": [[-300, 0], [300, 0]]},
	{"class": "road", "points": [[0, -300], [0, 300]]}, {"class": "path", "points": [[-300, 12], [300, 12]]}]`)

func TestCrossroadsFillUpAndSurviveASave(t *testing.T) {
	start := func(salt string) *kernel.World {
		w := build(kernel.Config{TickRate: 60}, `{"seedSalt": "`+salt+`", `+crossroads+`}`)
		must.Do(setObserver(w, "", &Viewpoint{Pos: kernel.Some(dmath.Vec3{30, 0, 30})}))
		return w
	}
	w, salted, loaded := start("a"), start("b"), start("a")
	generator := w.Rand().State()
	run(w, 10, nil)
	run(salted, 10, nil)
	if got := Summary(w); !strings.HasPrefix(got, "58 car, 17 pedestrian on 14 lanes") || w.Hash() == salted.Hash() || w.Rand().State() != generator {
		t.Error(got)
	}
	must.Do(addRoad(w, value.MustParse(`[[100, -90], [100, 90]]`), value.Value{}))
	run(w, 1, nil)
	must.Do(loaded.Load(must.Get(w.Save())))
	run(w, 5, nil)
	run(loaded, 5, nil)
	if s := must.Get(statsOf(loaded)); w.Hash() != loaded.Hash() || s.Network.Junctions != 2 || s.Spawned-s.Despawned != float64(Agents.Count(w)) {
		t.Errorf("after a load: %+v", s)
	}
}

func TestAbsurdStateFaultsAndNeverHangs(t *testing.T) {
	start := func() *kernel.World {
		w := build(kernel.Config{TickRate: 10}, `{"observer": "p", "classes": ["car", "aircraft"], `+network(`"ways": [{"class": "road", "points": [[-300, 9], [300, 9]]}]`)+`}`)
		must.Get(w.SpawnJSON(w.ID("p"), value.Object(value.M("transform", atOrigin))))
		run(w, 3, nil)
		return w
	}
	changeAll := func(w *kernel.World, change func(*Agent)) {
		for _, id := range w.Select([]string{"ambientAgent"}, nil) {
			a, _ := Agents.Get(w, id)
			change(&a)
			must.Do(Agents.Set(w, id, a))
		}
	}
	w := start()
	changeAll(w, func(a *Agent) { a.Length = 1e15 })
	run(w, 1, nil)

	w = start()
	changeAll(w, func(a *Agent) { a.Speed = 1e308 })
	if err := w.Step(); err == nil || !strings.Contains(err.Error(), "out of the range of numbers") {
		t.Errorf("with a vast speed: %v", err)
	}

	w = start()
	must.Do(addRoad(w, value.MustParse(`[[100, -90], [100, 77]]`), value.Value{}))
	saved := must.Get(w.Save())
	for i, e := range saved.Entities {
		if e.ID == StateID {
			saved.Entities[i].Components = value.MustParse(strings.Replace(e.Components.String(), "77]", "4e9]", 1))
		}
	}
	if err := cmp.Or(w.Load(saved), w.Step()); err == nil || !strings.Contains(err.Error(), "-10000000 to 10000000") {
		t.Errorf("with a vast road: %v", err)
	}
}

func TestALongBridgeIsFewTriangles(t *testing.T) {
	w := build(kernel.Config{}, `{"classes": ["pedestrian"], `+network(`"ways": [{"class": "path", "bridge": true, "points": [[0, 0], [30000, 7000]]}]`)+`}`)
	points, _, _ := lifeOf(w).scenery.Mesh.Build()
	top := slices.MaxFunc(points, func(a, b dmath.Vec3) int { return cmp.Compare(a[1], b[1]) })
	if len(points) > 200 || top[1] < 2.8 {
		t.Errorf("%d points, up to %v", len(points), top)
	}
}

func TestACarHaltsForTheObserver(t *testing.T) {
	w := build(kernel.Config{TickRate: 10}, `{"observer": "p", `+network(`"ways": [{"class": "road", "oneway": true, "lanes": 1, "points": [[-300, 0], [20, 0]]}]`)+`}`)
	must.Get(w.SpawnJSON(w.ID("p"), value.Object(value.M("transform", atOrigin))))
	run(w, 60, nil)
	first := -300.0
	for row := range lifeOf(w).agents.All() {
		first = max(first, row.B.Pos[0]+row.A.Length/2)
	}
	if first > -1 || first < -5 {
		t.Errorf("the first car's nose is at %v", first)
	}
}

func TestATrainDwellsAndReturns(t *testing.T) {
	w := build(kernel.Config{TickRate: 5}, `{"classes": ["train"], `+network(`"ways": [{"class": "rail", "points": [[-500, 0], [500, 0]]}],
		"stations": [{"id": "s", "kind": "rail", "at": [0, 5], "dwell": 7}]`)+`}`)
	observe(w, `{}`)
	dwelt, lanes := map[float64]int{}, map[string]bool{}
	run(w, 600, func() {
		if a := Agents.View(w, w.ID("ambient:train:0")); a != nil {
			if lanes[a.Lane] = true; a.State == Dwell && a.Served.Present() {
				dwelt[a.Since]++
			}
		}
	})
	whole := 0
	for _, ticks := range dwelt {
		if ticks == 35 {
			whole++
		}
	}
	if whole < 2 || len(lanes) != 2 {
		t.Errorf("it dwelt %v, on %v", dwelt, lanes)
	}
}

func TestEveryPlayerIsAnObserver(t *testing.T) {
	w := build(kernel.Config{Match: kernel.Match{Seats: []string{"a", "b"}}}, `{`+network(`"ways": [{"class": "road", "points": [[-3000, 0], [3000, 0]]}]`)+`}`)
	for seat, x := range []float64{-2000, 2000} {
		must.Do(w.Submit(kernel.Command{Source: "ab"[seat : seat+1], Tick: 1, Type: "ambient.observer", Payload: value.Object(value.M("pos", value.Numbers(x, 0, 9)))}))
	}
	run(w, 5, nil)
	near := func(x float64) int { return len(must.Get(agentsNear(w, x, 0, 500, kernel.Opt[Kind]{}))) }
	if near(-2000) < 5 || near(2000) < 5 || near(0) > 0 {
		t.Error(near(-2000), near(0), near(2000))
	}
}

func TestLayersSidesAndBadWays(t *testing.T) {
	w := build(kernel.Config{}, `{`+network(`"drivingSide": "left", "ways": [{"class": "road", "points": [[-90, 0], [90, 0]]},
		{"class": "road", "layer": 1, "points": [[0, -90], [0, 90]]}]`)+`}`)
	if g := lifeOf(w).graph; len(g.Edges) != 2 || g.Lanes[0].At(0).Pos[2] != -1.5 {
		t.Errorf("%d edges, and a lane at %v", len(g.Edges), g.Lanes[0].At(0))
	}
	if err := addRoad(w, value.MustParse(`[[1, 2]]`), value.Value{}); err == nil || !strings.Contains(err.Error(), "points") {
		t.Errorf("a way of one point: %v", err)
	}
}

package navigation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func agentAt(w *kernel.World, name string, p dmath.Vec2, fields string) kernel.ID {
	return spawn(w, name, `{"transform": {"pos": [%v, 0, %v]}, "navAgent": {"speed": 6, "radius": 0.3, %s}}`, p[0], p[1], fields)
}

func placeOf(w *kernel.World, id kernel.ID) dmath.Vec2 { return ground(kernel.Transforms.View(w, id)) }

// run returns the events of some ticks.
func run(w *kernel.World, ticks int) (events []string) {
	defer w.On("*", func(e *kernel.Event) error {
		events = append(events, e.Type+must.Get(e.JSON()).String())
		return nil
	})()
	for range ticks {
		must.Do(w.Step())
	}
	return events
}

func TestAnAgentEndsWhereItsPathDoes(t *testing.T) {
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 3))
		w := mapped(randomRows(r, 20, 20, ".....#3")...)
		from, to := dmath.Vec2{r.Float64(), r.Float64()}.Scale(20), dmath.Vec2{r.Float64(), r.Float64()}.Scale(20)
		id, route := agentAt(w, "a", from, fmt.Sprintf(`"stopAt": 0, "goal": [%v, %v]`, to[0], to[1])), must.Get(Path(w, from, to))
		var events []string
		for range 400 {
			wasOpen := must.Get(CostAt(w, placeOf(w, id))) > 0
			if events = append(events, run(w, 1)...); wasOpen && must.Get(CostAt(w, placeOf(w, id))) == 0 {
				t.Fatalf("seed %d: it walked into a wall", seed)
			}
		}
		want := map[bool]string{true: "nav-arrived", false: "nav-blocked"}[route.Reached] + `{"entity":"a"}`
		if !slices.Equal(events, []string{want}) || !isWithin(placeOf(w, id), route.Points[len(route.Points)-1], 0.71) {
			t.Errorf("seed %d: %v at %v; expected %s after %v", seed, events, placeOf(w, id), want, route)
		}
	}
}

func TestACrowdPassesAGapAndSettlesApart(t *testing.T) {
	for goal, event := range map[string]string{"[32, 10]": "nav-arrived", "[50, 10]": "nav-blocked"} {
		w := newWorld()
		spawn(w, "map", `{"navGrid": {"size": [40, 20]}}`)
		spawn(w, "wall", `{"transform": {"pos": [20, 0, 8]}, "navObstacle": {"halfExtents": [1, 8]}}`)
		var ids []kernel.ID
		for i := range 100 {
			ids = append(ids, agentAt(w, fmt.Sprint("a", i), dmath.Vec2{5, 5}, `"goal": `+goal))
		}
		if events := run(w, 700); len(events) != 100 || events[99][:len(event)] != event {
			t.Errorf("%s: %d events; expected 100 of %s", goal, len(events), event)
		}
		for i, a := range ids {
			if placeOf(w, a)[0] < 26 || slices.ContainsFunc(ids[:i], func(b kernel.ID) bool { return isWithin(placeOf(w, a), placeOf(w, b), 0.55) }) {
				t.Fatalf("%s: %s, at %v, is astray or overlaps another", goal, w.Name(a), placeOf(w, a))
			}
		}
	}
}

func TestTwoThatMeetHeadOnPass(t *testing.T) {
	w := newWorld()
	agentAt(w, "a", dmath.Vec2{-3, 0}, `"goal": [3, 0]`)
	agentAt(w, "b", dmath.Vec2{3, 0}, `"goal": [-3, 0]`)
	if events := run(w, 60); len(events) != 2 {
		t.Errorf("got %v; expected two arrivals", events)
	}
}

func TestAFollowerGoesOnWhenItsTargetIsGone(t *testing.T) {
	w := newWorld()
	prey, id := spawn(w, "prey", `{"transform": {"pos": [5, 0, 0]}}`), agentAt(w, "a", dmath.Vec2{}, `"followAt": 2`)
	must.Do(Go(w, []kernel.ID{id, prey}, dmath.Vec2{0, 4}))
	must.Do(Follow(w, []kernel.ID{id}, prey))
	if events := run(w, 60); fmt.Sprint(events) != `[nav-arrived{"entity":"a","target":"prey"}]` || !isWithin(placeOf(w, id), dmath.Vec2{3, 0}, 0.21) {
		t.Errorf("following: %v at %v", events, placeOf(w, id))
	}
	if nose := kernel.Transforms.View(w, id).Rotation().Rotate(dmath.Vec3{0, 0, 1}); nose[0] < 0.999 {
		t.Errorf("it faces %v; expected +x", nose)
	}
	w.Destroy(prey)
	if events := run(w, 60); fmt.Sprint(events) != `[nav-arrived{"entity":"a"}]` || !isWithin(placeOf(w, id), dmath.Vec2{0, 4}, 0.31) {
		t.Errorf("going on: %v at %v", events, placeOf(w, id))
	}
}

func TestAgentsPastTheLimitOfFieldsWait(t *testing.T) {
	w := mapped("....#....", ".........")
	must.Get(surveyed(w)).fields.limit = 1
	agentAt(w, "a", dmath.Vec2{0.5, 0.5}, `"goal": [8.5, 0.5]`)
	late := agentAt(w, "b", dmath.Vec2{2.5, 0.5}, `"goal": [6.5, 0.5]`)
	run(w, 1)
	if status := Agents.View(w, late).Status.Or(Idle); status != Waiting || len(run(w, 150)) != 2 {
		t.Errorf("the status was %v, or they did not both arrive", status)
	}
}

// busyWorld has orders, obstacles and searches that all depend on the state.
func busyWorld(fields int) *kernel.World {
	w := mapped(randomRows(rand.New(rand.NewPCG(5, 5)), 40, 40, "........#4")...)
	var ids []kernel.ID
	for i := range 40 {
		ids = append(ids, agentAt(w, fmt.Sprint("a", i), tile{i, i * 7 % 40}.centre(), `"goal": [20, 20]`))
	}
	must.Do(w.AddSystem("orders", func(t *kernel.Tick) error {
		point, i := dmath.Vec2{t.Rand.Range(0, 40), t.Rand.Range(0, 40)}, t.Rand.Int(36)
		if gate := w.ID("gate"); t.Number%19 == 0 && w.Exists(gate) {
			w.Destroy(gate)
		} else if t.Number%19 == 0 {
			spawn(w, "gate", `{"transform": {"pos": [%v, 0, 20]}, "navObstacle": {"halfExtents": [1, 15]}}`, point[0])
		}
		must.Do(Go(w, ids[i:i+4], point))
		return Follow(w, ids[i:i+1], must.Get(Nearest(w, point, ids[i], Filter{}, NearestOptions{}))[0])
	}))
	must.Do(w.AddSystemAt(kernel.PhasePhysics, -1, "few fields", func(*kernel.Tick) error {
		must.Get(surveyed(w)).fields.limit = fields
		return nil
	}))
	return w
}

func TestCachesChangeNoResult(t *testing.T) {
	for _, fields := range []int{4, maxFields} {
		plain, rolled, asked, r := busyWorld(fields), busyWorld(fields), busyWorld(fields), rand.New(rand.NewPCG(6, 6))
		var before kernel.Snapshot
		for tick := range 90 {
			loaded := busyWorld(fields)
			must.Do(loaded.Load(must.Get(plain.Save())))

			must.Do(rolled.Snapshot(&before))
			spawn(rolled, "stray", `{"transform": {"pos": [%d, 0, 9]}, "navObstacle": {"radius": 5}}`, r.IntN(80))
			run(rolled, r.IntN(4))
			must.Do(rolled.Restore(&before))

			for range 5 {
				a, b := tile{r.IntN(40), r.IntN(40)}.centre(), tile{r.IntN(40), r.IntN(40)}.centre()
				must.Get(Flow(asked, []dmath.Vec2{b}, a))
				must.Get(Flow(asked, []dmath.Vec2{b}, dmath.Vec2{20, 20}))
				must.Get(Path(asked, a, b))
				must.Get(Scan(asked, Filter{}, Filter{}, ScanOptions{}))
			}

			events := run(plain, 1)
			for name, w := range map[string]*kernel.World{"loaded": loaded, "rolled back": rolled, "asked": asked} {
				if !slices.Equal(run(w, 1), events) || w.Checksum() != plain.Checksum() {
					t.Fatalf("with %d fields, the world that was %s differs at tick %d", fields, name, tick)
				}
			}
		}
	}
}

package navigation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

func newWorld(more ...kernel.Plugin) *kernel.World {
	return must.Get(kernel.New(kernel.Config{}, append(more, physics.Plugin(), Plugin())...))
}

func spawn(w *kernel.World, name, format string, arguments ...any) kernel.ID {
	return must.Get(w.SpawnJSON(w.ID(name), value.MustParse(fmt.Sprintf(format, arguments...))))
}

func mapped(rows ...string) *kernel.World {
	w := newWorld()
	must.Get(w.SpawnAs(w.ID("map"), Grids.With(Grid{Size: [2]int32{int32(len(rows[0])), int32(len(rows))}, Rows: kernel.Some(rows)})))
	return w
}

func randomRows(r *rand.Rand, width, height int, marks string) (rows []string) {
	for range height {
		row := make([]byte, width)
		for x := range row {
			row[x] = marks[r.IntN(len(marks))]
		}
		rows = append(rows, string(row))
	}
	return rows
}

type tile [2]int

func (s tile) centre() dmath.Vec2 { return dmath.Vec2{float64(s[0]) + 0.5, float64(s[1]) + 0.5} }

// moveCost is the guide's rule, read from the rows. It is 0 for a move that is not allowed.
func moveCost(rows []string, from, to tile) float64 {
	cost := func(x, z int) float64 {
		switch {
		case z < 0 || z >= len(rows) || x < 0 || x >= len(rows[0]) || rows[z][x] == '#':
			return 0
		case rows[z][x] == '.':
			return 1
		}
		return float64(rows[z][x] - '0')
	}
	dx, dz := to[0]-from[0], to[1]-from[1]
	if cost(from[0], to[1]) == 0 || cost(to[0], from[1]) == 0 {
		return 0
	}
	return cost(to[0], to[1]) * map[int]float64{1: 1, 2: 1.4}[dx*dx+dz*dz]
}

func plainDijkstra(rows []string, start tile) map[tile]float64 {
	done, open := map[tile]float64{}, map[tile]float64{start: 0}
	for len(open) > 0 {
		at, least := start, math.Inf(1)
		for s, cost := range open {
			if cost < least {
				at, least = s, cost
			}
		}
		done[at] = least
		delete(open, at)
		for i := range 9 {
			next := tile{at[0] + i%3 - 1, at[1] + i/3 - 1}
			_, settled := done[next]
			old, seen := open[next]
			if cost := moveCost(rows, at, next); cost > 0 && !settled && (!seen || least+cost < old) {
				open[next] = least + cost
			}
		}
	}
	return done
}

func TestPathsAndFlowsAreAsShortAsDijkstras(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		rows := randomRows(r, 2+r.IntN(24), 2+r.IntN(24), []string{"....#", "...##", "..#2359"}[seed%3])
		w, pick := mapped(rows...), func() tile { return tile{r.IntN(len(rows[0])), r.IntN(len(rows))} }
		start := pick()
		if rows[start[1]][start[0]] == '#' {
			continue
		}
		costs := plainDijkstra(rows, start)
		for range 10 {
			goal := pick()
			route, bearing := must.Get(Path(w, start.centre(), goal.centre())), must.Get(Flow(w, []dmath.Vec2{start.centre()}, goal.centre()))[0]
			at, walked := start, 0.0
			for _, p := range route.Points[1:] {
				next := tile{int(p[0]), int(p[1])}
				if moveCost(rows, at, next) == 0 {
					t.Fatalf("seed %d: the move from %v to %v is not allowed", seed, at, next)
				}
				at, walked = next, walked+moveCost(rows, at, next)
			}
			_, reachable := costs[goal]
			outcomes[reachable]++
			if route.Reached != reachable || bearing.Reached != reachable || max(math.Abs(walked-costs[at]), math.Abs(route.Cost-walked), math.Abs(bearing.Cost-walked)) > 1e-9 {
				t.Fatalf("seed %d, %v to %v: got %v and %v; Dijkstra's costs %v", seed, start, goal, route, bearing, costs[at])
			}
			for s := range costs {
				if s.centre().Sub(goal.centre()).Norm() < at.centre().Sub(goal.centre()).Norm() {
					t.Fatalf("seed %d: the path ends at %v, though %v is nearer to %v", seed, at, s, goal)
				}
			}
			next := tile{start[0] + int(dmath.Sign(bearing.Dir[0])), start[1] + int(dmath.Sign(bearing.Dir[1]))}
			if rest := must.Get(Path(w, next.centre(), at.centre())).Cost; math.Abs(moveCost(rows, start, next)+rest-walked) > 1e-9 {
				t.Fatalf("seed %d: the flow from %v to %v leads off the cheapest way", seed, start, goal)
			}
		}
	}
	if min(outcomes[true], outcomes[false]) < 100 {
		t.Errorf("too few goals of one kind: %v", outcomes)
	}
}

func TestWallsAtEitherEnd(t *testing.T) {
	for name, c := range map[string]struct {
		row      string
		from, to float64
		want     Route
	}{
		"start in a wall": {"##..", 0.5, 3.5, Route{[]dmath.Vec2{{2.5, 0.5}, {3.5, 0.5}}, 1, true}},
		"start outside":   {"..", -1e300, 1.5, Route{[]dmath.Vec2{{0.5, 0.5}, {1.5, 0.5}}, 1, true}},
		"goal cut off":    {".3#.", 0.5, 3.5, Route{[]dmath.Vec2{{0.5, 0.5}, {1.5, 0.5}}, 3, false}},
		"goal outside":    {"..", 0.5, 1e300, Route{[]dmath.Vec2{{0.5, 0.5}, {1.5, 0.5}}, 1, false}},
		"all wall":        {"##", 0.5, 1.5, Route{}},
	} {
		if got := must.Get(Path(mapped(c.row), dmath.Vec2{c.from, 0.5}, dmath.Vec2{c.to, 0.5})); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v; expected %v", name, got, c.want)
		}
	}
}

func TestSightAgreesWithSampling(t *testing.T) {
	r, outcomes := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	rows := randomRows(r, 12, 12, ".......5#")
	w := mapped(rows...)
	for range 300 {
		a, b, want := dmath.Vec2{r.Float64(), r.Float64()}.Scale(12), dmath.Vec2{r.Float64(), r.Float64()}.Scale(12), true
		for i := range 20001 {
			p := a.Add(b.Sub(a).Scale(float64(i) / 20000))
			want = want && rows[int(p[1])][int(p[0])] != '#'
		}
		if outcomes[want]++; must.Get(LineOfSight(w, a, b)) != want {
			t.Errorf("%v to %v: expected %v", a, b, want)
		}
	}
	if len(outcomes) < 2 || must.Get(LineOfSight(mapped("..", "#."), tile{0, 0}.centre(), tile{1, 1}.centre())) {
		t.Errorf("a line went through a corner, or the lines were all alike: %v", outcomes)
	}
}

func TestObstaclesAndCollidersComeAndGo(t *testing.T) {
	w := newWorld()
	spawn(w, "map", `{"navGrid": {"size": [7, 1], "origin": [10, 0], "cellSize": 2, "colliders": 2}}`)
	expect := func(want string) {
		t.Helper()
		got := ""
		for x := range 7 {
			got += fmt.Sprint(must.Get(CostAt(w, dmath.Vec2{float64(11 + 2*x), 1})))
		}
		if got != want {
			t.Errorf("the costs are %s; expected %s", got, want)
		}
	}
	rock := spawn(w, "rock", `{"transform": {"pos": [13, 0, 1]}, "navObstacle": {"halfExtents": [1, 1]}}`)
	spawn(w, "mud", `{"transform": {"pos": [14, 0, 1]}, "navObstacle": {"radius": 1, "cost": 4}}`)
	for i, c := range []string{`"layer": 2, "isStatic": true`, `"layer": 1, "isStatic": true`, `"layer": 2`} {
		spawn(w, fmt.Sprint("post", i), `{"transform": {"pos": [%d, 0, 1]}, "collider": {"shape": "circle", "mask": 0, %s}}`, 19+2*i, c)
	}
	expect("1041011")
	w.Destroy(rock)
	expect("1441011")
	must.Do(w.Patch(w.ID("map"), "navGrid", value.M("clearance", value.Number(0.6))))
	expect("1440001")
}

func TestSteepTerrainIsWall(t *testing.T) {
	png := must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 17, Seed: 1}))
	terrain := must.Get(physics.NewTerrain(physics.TerrainLayout{ChunkSize: 16, GridSize: [2]float64{1, 1}, MaxHeight: 8}, png))
	w, limit, walls := newWorld(terrain.Plugin()), terrain.SlopeAt(8.5, 8.5), 0
	spawn(w, "map", `{"navGrid": {"size": [16, 16], "maxSlope": %v}}`, limit)
	for i := range 256 {
		p := tile{i % 16, i / 16}.centre()
		if isWall := must.Get(CostAt(w, p)) == 0; isWall != (terrain.SlopeAt(p[0], p[1]) > limit) {
			t.Errorf("%v: wall is %v", p, isWall)
		} else if isWall {
			walls++
		}
	}
	if walls == 0 {
		t.Error("nothing was steep")
	}
}

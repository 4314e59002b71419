package navigation_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/physics/navigation"
)

// moveCost is endless for a move into a wall, or across the corner of one.
func moveCost(rows []string, x, z, dx, dz int) float64 {
	cost := func(x, z int) float64 {
		if min(x, z) < 0 || max(x, z) >= len(rows) || rows[z][x] == '#' {
			return math.Inf(1)
		}
		return max(float64(rows[z][x])-'0', 1)
	}
	if math.IsInf(cost(x+dx, z)+cost(x, z+dz), 0) || max(dx, -dx, dz, -dz) != 1 {
		return math.Inf(1)
	} else if dx != 0 && dz != 0 {
		return 1.4 * cost(x+dx, z+dz)
	}
	return cost(x+dx, z+dz)
}

func dijkstra(rows []string, start int) []float64 {
	n := len(rows)
	sums, done := slices.Repeat([]float64{math.Inf(1)}, n*n), make([]bool, n*n)
	sums[start] = 0
	for range sums {
		at := -1
		for cell := range sums {
			if !done[cell] && (at < 0 || sums[cell] < sums[at]) {
				at = cell
			}
		}
		done[at] = true
		for k := range 9 {
			if dx, dz := k%3-1, k/3-1; !math.IsInf(moveCost(rows, at%n, at/n, dx, dz), 0) {
				sums[at+dz*n+dx] = min(sums[at+dz*n+dx], sums[at]+moveCost(rows, at%n, at/n, dx, dz))
			}
		}
	}
	return sums
}

func TestPathsAndFlowsAreAsShortAsDijkstras(t *testing.T) {
	const size = 18
	reached, cutOff := 0, 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 11))
		rows := randomRows(r, size, []string{"....#", "..#", "..#2359"}[seed%3])
		a, start := newArea(rows...), r.IntN(size*size)
		if rows[start/size][start%size] == '#' {
			continue
		}
		from := middle(start, size)
		for goal, want := range dijkstra(rows, start) {
			route, bearing := must.Get(navigation.Path(a.World, from, middle(goal, size))), must.Get(navigation.Flow(a.World, []dmath.Vec2{from}, middle(goal, size)))[0]
			walked := 0.0
			for i, p := range route.Points[1:] {
				o := route.Points[i]
				walked += moveCost(rows, int(o[0]), int(o[1]), int(p[0]-o[0]), int(p[1]-o[1]))
			}
			if math.IsInf(want, 0) {
				cutOff, want = cutOff+1, walked
			} else if reached++; !route.Reached {
				t.Fatalf("seed %d: cell %d was not reached", seed, goal)
			}
			if !(max(math.Abs(route.Cost-want), math.Abs(bearing.Cost-want), math.Abs(walked-want)) < 1e-9) ||
				bearing.Reached != route.Reached || route.Reached != (route.Points[len(route.Points)-1] == middle(goal, size)) {
				t.Fatalf("seed %d, to cell %d: want %v, got %+v and %+v", seed, goal, want, route, bearing)
			}
		}
	}
	if reached < 1000 || cutOff < 1000 {
		t.Errorf("only %d goals were in reach, and %d out of it", reached, cutOff)
	}
}

func TestWallsAtEitherEnd(t *testing.T) {
	a := newArea("#..#.", "#..#.")
	for name, c := range map[string]struct {
		from, to, first, last dmath.Vec2
		reached               bool
	}{
		"a start in a wall": {dmath.Vec2{0.5, 0.5}, dmath.Vec2{2.5, 0.5}, dmath.Vec2{1.5, 0.5}, dmath.Vec2{2.5, 0.5}, true},
		"a goal cut off":    {dmath.Vec2{1.5, 0.5}, dmath.Vec2{4.5, 1.5}, dmath.Vec2{1.5, 0.5}, dmath.Vec2{2.5, 1.5}, false},
		"both far outside":  {dmath.Vec2{1e300, 0.5}, dmath.Vec2{4.5, 1e300}, dmath.Vec2{4.5, 0.5}, dmath.Vec2{4.5, 1.5}, false},
	} {
		if r := must.Get(navigation.Path(a.World, c.from, c.to)); r.Points[0] != c.first || r.Points[len(r.Points)-1] != c.last || r.Reached != c.reached {
			t.Errorf("%s: %+v", name, r)
		}
	}
	if r := must.Get(navigation.Path(newArea("##").World, dmath.Vec2{}, dmath.Vec2{1, 0})); len(r.Points) != 0 || r.Reached {
		t.Errorf("with no open cell: %+v", r)
	}
}

func TestObstaclesAndCollidersComeAndGo(t *testing.T) {
	a := newArea(".....", ".....", ".....")
	from, to := dmath.Vec2{0.5, 1.5}, dmath.Vec2{4.5, 1.5}
	for _, wall := range []string{`"navObstacle": {"radius": 0.4}`, `"collider": {"shape": "circle", "radius": 0.4, "layer": 1, "mask": 1, "isStatic": true}`} {
		id := a.put(dmath.Vec2{2.5, 1.5}, "%s", wall)
		if cost := must.Get(navigation.Path(a.World, from, to)).Cost; cost != 4.8 || must.Get(navigation.LineOfSight(a.World, from, to)) {
			t.Errorf("with %s the way costs %v", wall, cost)
		}
		a.Destroy(id)
		if cost := must.Get(navigation.Path(a.World, from, to)).Cost; cost != 4 || !must.Get(navigation.LineOfSight(a.World, from, to)) {
			t.Errorf("without %s the way costs %v", wall, cost)
		}
	}
}

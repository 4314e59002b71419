package navigation_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics/navigation"
)

func TestACrowdPassesAGapAndKeepsApart(t *testing.T) {
	rows := slices.Repeat([]string{"............#..........."}, 20)
	rows[2], rows[3] = strings.Repeat(".", 24), strings.Repeat(".", 24)
	a, goal := newArea(rows...), dmath.Vec2{18, 14}
	var ids []kernel.ID
	for range 30 { // all on one spot
		ids = append(ids, a.put(dmath.Vec2{4, 14}, `"navAgent": {"speed": 5, "radius": 0.4, "goal": [18, 14]}`))
	}
	walled := a.put(dmath.Vec2{12.5, 18.5}, `"navAgent": {"speed": 5, "goal": [-9, 18.5]}`)
	for range 600 {
		a.run(t, 1)
		for _, id := range ids {
			if must.Get(navigation.CostAt(a.World, a.at(id))) == 0 {
				t.Fatalf("an agent is in a wall, at %v", a.at(id))
			}
		}
	}
	for i, id := range ids {
		if a.status(id) != navigation.Arrived || a.at(id).Sub(goal).Norm() > 4 {
			t.Errorf("agent %d is at %v, with status %v", i, a.at(id), a.status(id))
		}
		for _, other := range ids[:i] {
			if apart := a.at(id).Sub(a.at(other)).Norm(); apart < 0.75 {
				t.Errorf("two agents are %v apart", apart)
			}
		}
	}
	if a.status(walled) != navigation.Blocked || a.at(walled)[0] > 1 {
		t.Errorf("the one that began in a wall, with a goal outside, is at %v with status %v", a.at(walled), a.status(walled))
	}
}

// One world runs straight. Another is sent down a wrong future before each tick, with
// queries, and a third is loaded anew, so that no two have the same cache.
func TestCachesChangeNoResult(t *testing.T) {
	const size = 32
	rows := randomRows(rand.New(rand.NewPCG(1, 12)), size, "......#3")
	meddle := func(a area, seed uint64) {
		r, agents := rand.New(rand.NewPCG(seed, 13)), a.Select([]string{"navAgent"}, nil)
		somewhere := func() dmath.Vec2 { return middle(r.IntN(size*size), size) }
		if walls := a.Select([]string{"navObstacle"}, nil); len(agents) < 30 {
			a.put(somewhere(), `"navAgent": {"speed": 9}`)
		} else if seed%7 == 0 && len(walls) > 0 {
			a.Destroy(walls[0])
		} else if seed%5 == 0 {
			a.put(somewhere(), `"navObstacle": {"radius": 2}`)
		}
		must.Do(navigation.Go(a.World, agents[r.IntN(len(agents)+1):], somewhere()))
		must.Get(navigation.Flow(a.World, []dmath.Vec2{somewhere()}, somewhere()))
		a.run(t, 3)
	}
	straight, rolled, loaded := newArea(rows...), newArea(rows...), newArea(rows...)
	var snapshot kernel.Snapshot
	for seed := range uint64(80) {
		must.Do(rolled.Snapshot(&snapshot))
		meddle(rolled, seed+1001)
		must.Do(rolled.Restore(&snapshot))
		saved := must.Get(keyframe.Take(loaded.World))
		loaded = newArea(".")
		must.Do(saved.Load(loaded.World))
		for _, a := range []area{straight, rolled, loaded} {
			if meddle(a, seed); a.Checksum() != straight.Checksum() {
				t.Fatalf("the worlds differ at tick %d", a.Tick())
			}
		}
	}
}

func TestNearestMatchesBruteForce(t *testing.T) {
	a, r := newArea("."), rand.New(rand.NewPCG(2, 14))
	var ids []kernel.ID
	var snapshot kernel.Snapshot
	for round := range 200 {
		switch ids = a.Select([]string{"side"}, nil); round % 10 {
		case 3:
			must.Do(a.Snapshot(&snapshot))
		case 7:
			must.Do(a.Restore(&snapshot))
		case 5:
			a.Destroy(ids[r.IntN(len(ids))])
		default: // on a small lattice, for ties
			a.put(middle(r.IntN(64), 8), `"side": {"team": %d}`, r.IntN(3))
		}
		ids = a.Select([]string{"side"}, nil)
		seeker := ids[r.IntN(len(ids))]
		away := func(id kernel.ID) float64 { d := a.at(id).Sub(a.at(seeker)); return d.Dot(d) }
		want := slices.DeleteFunc(ids, func(id kernel.ID) bool {
			return away(id) > 9 || a.Get(id, "side").String() == a.Get(seeker, "side").String()
		})
		slices.SortStableFunc(want, func(p, q kernel.ID) int { return cmp.Compare(away(p), away(q)) })
		got := must.Get(navigation.Nearest(a.World, a.at(seeker), seeker, navigation.Filter{Differ: kernel.Some("side.team")},
			navigation.NearestOptions{Range: kernel.Some(3.0), Count: kernel.Some[int32](5)}))
		if !slices.Equal(got, want[:min(len(want), 5)]) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

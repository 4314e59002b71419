package navigation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/value"
)

// A street is an area with a tick rate of its own, which counts each agent's events.
type street struct {
	area
	t                *testing.T
	rate             int
	arrived, blocked map[kernel.ID]int
}

// newStreet has no grid if it has no rows.
func newStreet(t *testing.T, rate int, rows ...string) street {
	s := street{area{must.Get(kernel.New(kernel.Config{TickRate: rate}, navigation.Plugin()))}, t, rate, map[kernel.ID]int{}, map[kernel.ID]int{}}
	if len(rows) > 0 {
		must.Get(s.Spawn(navigation.Grids.With(navigation.Grid{Size: [2]int32{int32(len(rows[0])), int32(len(rows))}, Rows: kernel.Some(rows)})))
	}
	navigation.Arrivals.On(s.World, func(e *navigation.Ending) error { s.arrived[e.Entity]++; return nil })
	navigation.Blockages.On(s.World, func(e *navigation.Ending) error { s.blocked[e.Entity]++; return nil })
	return s
}

func openRows(width, height int) []string {
	return slices.Repeat([]string{strings.Repeat(".", width)}, height)
}

// doorRows has a wall at x = 10, which is open in some rows.
func doorRows(height int, doors ...int) []string {
	rows := slices.Repeat([]string{"..........#.........."}, height)
	for _, z := range doors {
		rows[z] = strings.Repeat(".", 21)
	}
	return rows
}

func (s street) stand(x, z, radius, speed float64) kernel.ID {
	return s.put(dmath.Vec2{x, z}, `"navAgent": {"speed": %v, "radius": %v}`, speed, radius)
}

func (s street) send(x, z, radius, speed float64, goal dmath.Vec2) kernel.ID {
	id := s.stand(x, z, radius, speed)
	must.Do(navigation.Go(s.World, []kernel.ID{id}, goal))
	return id
}

// await runs until all the agents have a status, for at most some seconds.
func (s street) await(seconds int, want navigation.Status, ids ...kernel.ID) {
	s.t.Helper()
	for second := 0; ; second++ {
		s.run(s.t, s.rate)
		late := slices.IndexFunc(ids, func(id kernel.ID) bool { return s.status(id) != want })
		if late < 0 {
			return
		}
		if second == seconds {
			s.t.Fatalf("after %d s, %s is at %v as %v; expected %s", seconds, s.Name(ids[late]), s.at(ids[late]), s.Get(ids[late], "navAgent"), want.Names()[want])
		}
	}
}

func atEachRate(t *testing.T, test func(t *testing.T, rate int)) {
	for _, rate := range []int{20, 30, 60, 240} {
		t.Run(fmt.Sprint(rate, "Hz"), func(t *testing.T) { test(t, rate) })
	}
}

func TestAnAgentGetsRoundThoseWhoStand(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for _, rows := range [][]string{openRows(40, 21), nil} {
			for _, line := range [][]float64{{10.5}, {10, 11}, {9.75, 11.25}, {8.5, 9.5, 10.5, 11.5, 12.5}, {3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}} {
				s := newStreet(t, rate, rows...)
				id := s.send(15, 10.3, 0.5, 4, dmath.Vec2{35, 10.3})
				for _, z := range line {
					s.stand(20, z, 0.5, 0)
				}
				s.await(20, navigation.Arrived, id)
				if s.blocked[id] != 0 || s.at(id)[0] < 34 {
					t.Errorf("behind %v it was blocked %d times, and is at %v", line, s.blocked[id], s.at(id))
				}
			}
		}
	})
}

func TestAnAgentTakesAnotherDoor(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		s := newStreet(t, rate, doorRows(40, 2, 37)...)
		s.stand(10.5, 2.5, 0.8, 0)
		id := s.send(5, 2.5, 0.5, 4, dmath.Vec2{15, 2.5})
		s.await(35, navigation.Arrived, id)
		if s.blocked[id] != 0 {
			t.Error("it said that it was blocked")
		}
	})
}

func TestAChaserThatIsSentAgainAndAgainGetsRoundOrIsBlocked(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for _, doors := range [][]int{{10}, {10, 1}} {
			s := newStreet(t, rate, doorRows(21, doors...)...)
			s.stand(10.5, 10.5, 0.8, 0)
			id := s.stand(5, 10.5, 0.5, 4)
			for i := 0; i < 50 && s.at(id)[0] < 15; i++ {
				must.Do(navigation.Go(s.World, []kernel.ID{id}, dmath.Vec2{19, 9.5 + float64(i%2*2)}))
				s.run(t, rate/2)
			}
			if through := s.at(id)[0] >= 15; through != (len(doors) == 2) || s.blocked[id] != 2-len(doors) {
				t.Errorf("with doors at %v it was blocked %d times, and is at %v", doors, s.blocked[id], s.at(id))
			}
		}
	})
}

func TestABlockedAgentSaysSoOnceAndGoesOnWhenTheWayOpens(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for _, count := range []int{1, 8} {
			s := newStreet(t, rate, doorRows(9, 4)...)
			guard := s.stand(10.5, 4.5, 1.2, 0)
			var ids []kernel.ID
			for i := range count {
				ids = append(ids, s.send(5, 0.5+float64(i), 0.5, 4, dmath.Vec2{17, 4.5}))
			}
			s.await(30, navigation.Blocked, ids...)
			s.run(t, 10*rate)
			for _, id := range ids {
				if s.blocked[id] != 1 {
					t.Errorf("%s was blocked %d times", s.Name(id), s.blocked[id])
				}
			}
			s.Destroy(guard)
			s.await(20, navigation.Arrived, ids...)
		}
	})
}

func TestOnlyANarrowAgentPassesANarrowGap(t *testing.T) {
	s := newStreet(t, 60, openRows(20, 5)...)
	s.stand(10, 1, 1, 0)
	s.stand(10, 4, 1, 0)
	s.await(15, navigation.Arrived, s.send(5, 0.5, 0.35, 3, dmath.Vec2{15, 0.5}))
	wide := s.send(5, 2.5, 0.8, 3, dmath.Vec2{15, 2.5})
	s.await(10, navigation.Blocked, wide)
	s.await(5, navigation.Arrived, s.send(2, 2, 0.5, 3, dmath.Vec2{2, 4}))
	must.Do(navigation.Go(s.World, []kernel.ID{wide}, dmath.Vec2{5, 1}))
	s.run(t, 1)
	if s.status(wide) != navigation.Moving {
		t.Errorf("with a new goal its status is %v", s.status(wide))
	}
}

func TestAgentsThatMeetInACorridorTakeTurns(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for _, count := range []int{1, 3} {
			rows := slices.Repeat([]string{"........######........"}, 9)
			rows[4] = strings.Repeat(".", 22)
			s := newStreet(t, rate, rows...)
			var ids []kernel.ID
			for i := range count {
				back := 1.5 * float64(i)
				ids = append(ids, s.send(6-back, 4.5, 0.8, 3, dmath.Vec2{20, 4.5}), s.send(16+back, 4.5, 0.8, 3, dmath.Vec2{2, 4.5}))
			}
			s.await(60, navigation.Arrived, ids...)
		}
	})
}

func TestAWalkEndsBesideAnOccupiedGoal(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		s, goal := newStreet(t, rate, openRows(30, 30)...), dmath.Vec2{15, 15}
		s.stand(15, 15, 2, 0)
		var ids []kernel.ID
		for i := range 25 {
			ids = append(ids, s.send(2, 2+float64(i), 0.2+0.2*float64(i%4), 2+float64(i%3), goal))
		}
		s.await(40, navigation.Arrived, ids...)
		for _, id := range ids {
			if away := s.at(id).Sub(goal).Norm(); away > 8 || s.arrived[id] != 1 {
				t.Errorf("%s arrived %d times, and is %v away", s.Name(id), s.arrived[id], away)
			}
		}
	})
}

func TestAGoalThatAgentsRingIsBlocked(t *testing.T) {
	s := newStreet(t, 30, openRows(30, 30)...)
	for i := range 24 {
		turn := float64(i) * dmath.Pi / 12
		s.stand(15+3*dmath.Cos(turn), 15+3*dmath.Sin(turn), 0.5, 0)
	}
	s.await(10, navigation.Blocked, s.send(5, 14, 0.5, 4, dmath.Vec2{15, 15}))
}

func TestAFollowerStopsAtATargetThatIsWiderThanFollowAt(t *testing.T) {
	for _, speed := range []float64{0, 4} {
		s := newStreet(t, 30)
		target, id := s.stand(5, 0, 2, speed), s.stand(0, 0, 0.5, 4)
		must.Do(navigation.Follow(s.World, []kernel.ID{id}, target))
		s.await(10, navigation.Arrived, id)
		s.run(t, 300)
		if s.arrived[id] != 1 || s.status(id) != navigation.Arrived {
			t.Errorf("at speed %v: %d arrivals, and the status is %v", speed, s.arrived[id], s.status(id))
		}
	}
}

func TestAnAgentWithNoSpeedIsBlockedUntilItHasSome(t *testing.T) {
	s := newStreet(t, 30)
	id := s.send(0, 0, 0.5, 0, dmath.Vec2{5, 0})
	s.await(6, navigation.Blocked, id)
	must.Do(navigation.Agents.Patch(s.World, id, func(a *navigation.Agent) { a.Speed = 4 }))
	s.run(t, 2)
	if s.status(id) != navigation.Moving {
		t.Errorf("with speed again, its status is %v", s.status(id))
	}
	s.await(3, navigation.Arrived, id)
}

// randomStreet has walls, agents that stand, and walkers to a few goals.
func randomStreet(t *testing.T, seed uint64) (s street, walkers []kernel.ID) {
	const size = 12
	r := rand.New(rand.NewPCG(seed, 20))
	s = newStreet(t, []int{5, 20, 30, 60}[r.IntN(4)], randomRows(r, size, []string{".", "......#3", "..#"}[r.IntN(3)])...)
	place := func() float64 { return size * r.Float64() }
	goals := []dmath.Vec2{{place(), place()}, {place(), place()}, {place(), place()}}
	for range r.IntN(16) {
		s.stand(place(), place(), 0.2+r.Float64(), float64(r.IntN(3)/2))
	}
	for range 1 + r.IntN(12) {
		id := s.send(place(), place(), 0.2+0.7*r.Float64(), 1+5*r.Float64(), goals[r.IntN(3)])
		if r.IntN(4) == 0 {
			must.Do(navigation.Agents.Patch(s.World, id, func(a *navigation.Agent) { a.StopAt = kernel.Some(0.0) }))
		}
		walkers = append(walkers, id)
	}
	return s, walkers
}

func TestNoAgentIsMovingForEver(t *testing.T) {
	for seed := range uint64(60) {
		s, walkers := randomStreet(t, seed)
		undecided := func(id kernel.ID) bool {
			return s.status(id) != navigation.Arrived && s.status(id) != navigation.Blocked
		}
		for second, quiet := 0, 0; quiet < 10; second++ {
			s.run(t, s.rate)
			quiet++
			if i := slices.IndexFunc(walkers, undecided); i >= 0 && second > 180 {
				t.Errorf("seed %d: %s is still at %v, as %v", seed, s.Name(walkers[i]), s.at(walkers[i]), s.Get(walkers[i], "navAgent"))
				break
			} else if i >= 0 {
				quiet = 0
			}
		}
	}
}

func TestStuckAgentsSurviveRollbacksAndKeyframes(t *testing.T) {
	for seed := range uint64(6) {
		straight, _ := randomStreet(t, seed)
		rolled, _ := randomStreet(t, seed)
		loaded, _ := randomStreet(t, seed)
		var snapshot kernel.Snapshot
		for range 30 {
			must.Do(rolled.Snapshot(&snapshot))
			rolled.run(t, 31)
			must.Do(rolled.Restore(&snapshot))
			saved := must.Get(keyframe.Take(loaded.World))
			loaded.run(t, 31)
			must.Do(saved.Load(loaded.World))
			for _, s := range []street{straight, rolled, loaded} {
				s.run(t, 23)
				if s.Checksum() != straight.Checksum() {
					t.Fatalf("seed %d: the worlds differ at tick %d", seed, s.Tick())
				}
			}
		}
	}
}

func TestAQueueThatMovesIsLeftAlone(t *testing.T) {
	s := newStreet(t, 30, doorRows(21, 10)...)
	var ids []kernel.ID
	for i := range 100 {
		ids = append(ids, s.send(0.5+float64(i/20), 0.5+float64(i%20), 0.5, 4, dmath.Vec2{17, 10}))
	}
	s.await(20, navigation.Arrived, ids...)
	// That of 0.1.0, which has no watches.
	if got := s.Checksum(); got != 0xefe1bc3775b06c6d {
		t.Errorf("the checksum is %#x", got)
	}
}

func TestASaveWithNoProgressResetsIt(t *testing.T) {
	s := newStreet(t, 30)
	id := s.send(0, 0, 0.5, 0, dmath.Vec2{5, 0})
	start := must.Get(s.Save())
	s.await(6, navigation.Blocked, id)
	must.Do(s.Load(start))
	s.run(t, 1)
	if s.status(id) != navigation.Moving || start.Providers.Len() != 0 {
		t.Errorf("the status is %v, after loading %v", s.status(id), start.Providers)
	}
}

func TestBadProgressInASaveIsRefused(t *testing.T) {
	s := newStreet(t, 30)
	for _, text := range []string{`7`, `{"watches": [{"entity": "a", "mode": 2}]}`, `{"watches": [{"mode": 1}]}`} {
		state := must.Get(s.Save())
		state.Providers = value.Object(value.M("$navigation", value.MustParse(text)))
		if err := s.Load(state); err == nil || !strings.Contains(err.Error(), "$navigation") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestNothingSqueezesPastAgentsThatCannotMove(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for name, posts := range map[string][][2]float64{ // z and radius, across a corridor 5 wide
			"between two":   {{1, 1.1}, {4, 1.1}},
			"beside a wall": {{1, 1.1}, {3.7, 1.1}},
		} {
			for _, c := range []struct{ count, speed float64 }{{30, 4}, {1, 20}} {
				s := newStreet(t, rate, openRows(20, 5)...)
				for _, post := range posts {
					s.stand(10, post[0], post[1], 0)
				}
				var ids []kernel.ID
				for i := range int(c.count) {
					ids = append(ids, s.send(float64(7-i/5), float64((i+2)%5)+0.5, 0.5, c.speed, dmath.Vec2{18, 2.5}))
				}
				s.run(t, 10*rate)
				if i := slices.IndexFunc(ids, func(id kernel.ID) bool { return s.at(id)[0] > 10 }); i >= 0 {
					t.Errorf("%s: of %v at speed %v, one got to %v", name, c.count, c.speed, s.at(ids[i]))
				}
				if c.count == 1 {
					s.await(10, navigation.Blocked, ids...)
				}
			}
		}
	})
}

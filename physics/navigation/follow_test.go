package navigation_test

import (
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/navigation"
)

func TestAFollowerRoundsAWallAndThenGoesOnToItsGoal(t *testing.T) {
	a := newArea("....#.....", "....#.....", "....#.....", "..........")
	prey := a.put(dmath.Vec2{8.5, 0.5}, `"side": {"team": 1}`)
	dog := a.put(dmath.Vec2{1.5, 0.5}, `"navAgent": {"speed": 6, "goal": [0.5, 3.5], "followAt": 1}`)
	must.Do(navigation.Follow(a.World, []kernel.ID{dog, prey}, prey))
	a.run(t, 90)
	if away := a.at(dog).Sub(a.at(prey)).Norm(); a.status(dog) != navigation.Arrived || away < 0.79 || away > 1.01 {
		t.Fatalf("the follower is %v away, with status %v", away, a.status(dog))
	}
	a.Destroy(prey)
	a.run(t, 90)
	agent := navigation.Agents.View(a.World, dog)
	if agent.Follow.Present() || agent.Reached != kernel.Some(dmath.Vec2{0.5, 3.5}) || a.at(dog)[0] > 1.01 {
		t.Errorf("with its target gone, the follower is at %v, as %v", a.at(dog), a.Get(dog, "navAgent"))
	}
}

func TestAFollowerThatIsCutOffGoesOnWhenTheWayOpens(t *testing.T) {
	a := newArea("..........")
	gate := a.put(dmath.Vec2{4.5, 0.5}, `"navObstacle": {"radius": 0.4}`)
	dog := a.put(dmath.Vec2{0.5, 0.5}, `"navAgent": {"speed": 6}`)
	must.Do(navigation.Follow(a.World, []kernel.ID{dog}, a.put(dmath.Vec2{9.5, 0.5}, `"side": {"team": 1}`)))
	if a.run(t, 60); a.status(dog) != navigation.Blocked || int(a.at(dog)[0]) != 3 {
		t.Fatalf("at the gate, the follower is at %v with status %v", a.at(dog), a.status(dog))
	}
	a.Destroy(gate)
	if a.run(t, 60); a.status(dog) != navigation.Arrived || a.at(dog)[0] < 7.9 {
		t.Errorf("past the gate, the follower is at %v with status %v", a.at(dog), a.status(dog))
	}
}

func TestALeaderAmongItsFollowersWalksOn(t *testing.T) {
	a := newArea(slices.Repeat([]string{"...................."}, 3)...)
	leader := a.put(dmath.Vec2{3.5, 1.5}, `"navAgent": {"speed": 6, "goal": [18.5, 1.5]}`)
	other := a.put(dmath.Vec2{0.5, 1.5}, `"navAgent": {"speed": 6}`)
	must.Do(navigation.Follow(a.World, []kernel.ID{leader, other}, leader))
	if a.run(t, 120); a.at(leader)[0] < 17.9 || a.at(other)[0] < 16 {
		t.Errorf("the leader is at %v, and the other at %v", a.at(leader), a.at(other))
	}
}

func TestStopEndsAWalkAndAChase(t *testing.T) {
	a, start := newArea(".........."), dmath.Vec2{0.5, 0.5}
	dog := a.put(start, `"navAgent": {"speed": 6, "goal": [5.5, 0.5]}`)
	must.Do(navigation.Follow(a.World, []kernel.ID{dog}, a.put(dmath.Vec2{9.5, 0.5}, `"side": {"team": 1}`)))
	must.Do(navigation.Stop(a.World, []kernel.ID{dog}))
	if a.run(t, 5); a.at(dog) != start || a.status(dog) != navigation.Idle {
		t.Errorf("it is at %v, with status %v", a.at(dog), a.status(dog))
	}
}

package vehicle_test

import (
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
)

func TestASingleTrackCarIsHeldToTheTerrain(t *testing.T) {
	g := newGarage(t, 60, "rally", "singleTrack", "", hillside(t).Plugin())
	must.Do(vehicle.Reset(g.World, g.id, vehicle.Place{Pos: dmath.Vec3{20, 40, 50}, Yaw: kernel.Some(math.Pi / 2)}))
	g.input(`"throttle": 1`)
	g.run(2)
	if g.near("its height", g.pos()[1], g.pos()[0]/10, 0.001); g.pos()[0] < 25 {
		t.Errorf("it has not climbed: %v", g.pos())
	}
}

func TestWheelsPushBackOnWhatTheyStandOn(t *testing.T) {
	g := newGarage(t, 60, "rally", "fourWheel", "")
	raft := g.add("raft", `{"transform": {"pos": [0, 5, 0]}, "rigidbody": {"body": "dynamic", "gravityScale": 0, "lockRot": true},
		"collider3d": {"shape": {"type": "cuboid", "hx": 10, "hy": 0.5, "hz": 10}, "density": 100}}`)
	must.Do(vehicle.Reset(g.World, g.id, vehicle.Place{Pos: dmath.Vec3{0, 5.5, 0}}))
	g.input(`"throttle": 1`)
	g.run(1)
	car, _, err := rigid.BodyOf(g.World, g.id)
	must.Do(err)
	under, _, err := rigid.BodyOf(g.World, raft)
	must.Do(err)
	if g.near("the raft's momentum", -under.Mass*under.Linear[2], car.Mass*car.Linear[2], 0.05); car.Linear[2] < 2 {
		t.Errorf("the car has not pulled away: %v", car.Linear)
	}
}

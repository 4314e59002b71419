package main

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

const fleetSize = 196

// newFleet has cars that drive in circles, clear of each other.
func newFleet(model string) rigidWorld {
	w := rigidWorld{World: must.Get(kernel.New(kernel.Config{TickRate: 120}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}), vehicle.Plugin()))}
	must.Get(w.SpawnJSON(kernel.ID{}, rigidFloor.components()))
	for i := range fleetSize {
		w.moving = append(w.moving, must.Get(w.SpawnJSON(kernel.ID{}, value.MustParse(fmt.Sprintf(
			`{"transform": {"pos": [%d, 0, %d]}, "car": {"preset": "rally", "model": %q}, "carInput": {"throttle": 0.5, "steer": 0.8}}`,
			i%14*12-80, i/14*12-80, model)))))
	}
	return w
}

// vehicles weighs a car's whole step, with its chassis and rays, against a cube of the stacks.
func vehicles() (rows []row) {
	boxes, four, single := newRigidWorld(stacksScene(), 1, rigid.Options{NoSleep: true}), newFleet("fourWheel"), newFleet("singleTrack")
	boxes.run(60)
	four.run(240)
	single.run(240)
	t := race(40, func() { boxes.run(stepsPerTurn) }, func() { four.run(stepsPerTurn) }, func() { single.run(stepsPerTurn) })
	perBox := t[0] / 1960
	for i, fleet := range []struct {
		rigidWorld
		name string
		goal goal
	}{{four, "four-wheel", atMost(10)}, {single, "single-track", atMost(2)}} {
		perCar, speed := t[1+i]/fleetSize, vehicle.CarStates.View(fleet.World, fleet.moving[0]).Speed
		rows = append(rows,
			row{"A step of a " + fleet.name + " car", ratio(perCar, perBox), "× an awake box", fleet.goal,
				fmt.Sprintf("%s against %s; cornering at %.1f m/s", brief(perCar/stepsPerTurn), brief(perBox/stepsPerTurn), speed)},
			row{fmt.Sprint("A steady step of ", fleetSize, " of them"), testing.AllocsPerRun(20, func() { fleet.run(1) }), " allocations", atMost(0), ""})
	}
	return rows
}

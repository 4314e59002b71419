package gameplay_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A lift waits one tick, and then rises with a crate on it.
func Example() {
	w, err := kernel.New(kernel.Config{}, gameplay.Plugin())
	check(err)
	lift, err := w.Spawn(kernel.Transforms.With(kernel.Transform{}))
	check(err)
	crate, err := w.Spawn(kernel.Transforms.With(kernel.Transform{Pos: [3]float64{0, 1, 0}}))
	check(err)
	check(gameplay.SetParent(w, crate, lift))

	depart := kernel.DefineEvent[gameplay.TimerFired]("depart")
	depart.On(w, func(*gameplay.TimerFired) error {
		return gameplay.StartTween(w, lift, gameplay.Tween{Component: "transform", Path: "pos[1]", To: value.Number(10), Ticks: 2})
	})
	_, err = gameplay.After(w, 2, depart.Name(), value.Value{})
	check(err)

	for range 3 {
		check(w.Step())
		fmt.Println(kernel.Transforms.View(w, crate).Pos)
	}
	// Output:
	// [0 1 0]
	// [0 6 0]
	// [0 11 0]
}

// A door opens on an event, and is gone three ticks after it was made.
func ExampleMachine() {
	w, err := kernel.New(kernel.Config{}, gameplay.Plugin())
	check(err)
	opening := []gameplay.Transition{{From: "shut", Event: "knock", To: "open"}}
	_, err = w.SpawnAs(w.ID("door"),
		gameplay.Machines.With(gameplay.Machine{State: "shut", Transitions: opening}),
		gameplay.Lifetimes.With(gameplay.Lifetime{TicksLeft: 3}))
	check(err)
	gameplay.StateChanges.On(w, func(c *gameplay.StateChange) error {
		fmt.Println(w.Name(c.Entity), "is", c.To)
		return nil
	})
	gameplay.Expiries.On(w, func(e *gameplay.Expiry) error {
		fmt.Println(w.Name(e.Entity), "expires in tick", w.Tick())
		return nil
	})

	check(w.Emit("knock", value.Value{}))
	for range 3 {
		check(w.Step())
	}
	// Output:
	// door is open
	// door expires in tick 2
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

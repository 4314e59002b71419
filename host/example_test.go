package host_test

import (
	"fmt"
	"time"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// frameClock stands in for the system's clock, which a real game would leave in place.
type frameClock struct{ now time.Time }

func (c *frameClock) Now() time.Time                     { return c.now }
func (*frameClock) After(time.Duration) <-chan time.Time { return nil }

// rolling returns a world of ten ticks a second, whose ball goes 4 units in each.
func rolling() *kernel.World {
	w := must.Get(kernel.New(kernel.Config{TickRate: 10}))
	ball := must.Get(w.SpawnAs(w.ID("ball"), kernel.Transforms.With(kernel.Transform{})))
	must.Do(w.AddSystem("roll", func(*kernel.Tick) error {
		kernel.Transforms.Edit(w, ball).Pos[0] += 4
		return nil
	}))
	return w
}

// A frame loop advances the host, and draws between the last two ticks.
func Example() {
	clock := &frameClock{}
	h := must.Get(host.New(rolling(), host.Options{Clock: clock}))
	defer h.Close()
	for range 4 {
		must.Do(h.Advance())
		for ball, position := range h.Frame().Positions() {
			fmt.Println("tick", h.Tick(), ball.ID, position)
		}
		clock.now = clock.now.Add(75 * time.Millisecond)
	}
	// Output:
	// tick 0 ball [0 0 0]
	// tick 0 ball [0 0 0]
	// tick 1 ball [2 0 0]
	// tick 2 ball [5 0 0]
}

// A spectator or a remote renderer follows the world without running it.
func ExampleUpdate() {
	var mirror *keyframe.Mirror
	h := must.Get(host.New(rolling(), host.Options{OnUpdate: func(u host.Update) {
		if u.Keyframe != nil {
			mirror = keyframe.NewMirror(u.Keyframe)
		} else {
			must.Do(mirror.Apply(u.Delta))
		}
	}}))
	defer h.Close()
	must.Do(h.StepOnce())
	must.Do(h.StepOnce())
	fmt.Println(mirror.Tick(), mirror.Components("ball").Get("transform").Get("pos"))
	// Output: 2 [8,0,0]
}

// Any goroutine may save the game, between two steps.
func ExampleHost_Do() {
	h := must.Get(host.New(rolling(), host.Options{}))
	defer h.Close()
	must.Do(h.StepOnce())

	var save *keyframe.Keyframe
	must.Do(h.Do(func(w *kernel.World) (err error) {
		save, err = keyframe.Take(w)
		return err
	}))
	must.Do(h.StepOnce())
	must.Do(h.Do(save.Load))
	fmt.Println("back at tick", h.Tick())
	// Output: back at tick 1
}

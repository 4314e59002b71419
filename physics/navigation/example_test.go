package navigation_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/navigation"
)

// The cheapest way round a wall goes through its gap, and cuts no corner.
func Example() {
	w, err := kernel.New(kernel.Config{TickRate: 30}, navigation.Plugin())
	if err != nil {
		log.Fatal(err)
	}
	rows := []string{
		".#.",
		"...",
	}
	if _, err := w.Spawn(navigation.Grids.With(navigation.Grid{Size: [2]int32{3, 2}, Rows: kernel.Some(rows)})); err != nil {
		log.Fatal(err)
	}
	route, err := navigation.Path(w, dmath.Vec2{0.5, 0.5}, dmath.Vec2{2.5, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(route.Points, route.Cost, route.Reached)
	// Output: [[0.5 0.5] [0.5 1.5] [1.5 1.5] [2.5 1.5] [2.5 0.5]] 4 true
}

// An agent is sent to a point, and the system walks it there.
func ExampleGo() {
	w := must.Get(kernel.New(kernel.Config{}, navigation.Plugin()))
	must.Get(w.Spawn(navigation.Grids.With(navigation.Grid{Size: [2]int32{8, 8}})))
	scout := must.Get(w.SpawnAs(w.ID("scout"),
		kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{1, 0, 1}}),
		navigation.Agents.With(navigation.Agent{Speed: 6})))
	navigation.Arrivals.On(w, func(e *navigation.Ending) error {
		fmt.Println(w.Name(e.Entity), "has arrived")
		return nil
	})

	err := navigation.Go(w, []kernel.ID{scout}, dmath.Vec2{6, 6})
	for err == nil && w.Tick() < 60 {
		err = w.Step()
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: scout has arrived
}

func ExampleNearest() {
	w := must.Get(kernel.New(kernel.Config{}, navigation.Plugin()))
	for i, name := range []string{"well", "mill", "barn"} {
		must.Get(w.SpawnAs(w.ID(name), kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{float64(10 * i), 0, 0}})))
	}
	two := navigation.NearestOptions{Count: kernel.Some[int32](2)}
	for _, id := range must.Get(navigation.Nearest(w, dmath.Vec2{18, 0}, kernel.ID{}, navigation.Filter{}, two)) {
		fmt.Println(w.Name(id))
	}
	// Output:
	// barn
	// mill
}

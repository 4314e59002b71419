package navigation_test

import (
	"fmt"
	"log"

	"github.com/molen-sim/molen/dmath"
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

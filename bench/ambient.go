package main

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/ambient"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// streetNetwork returns a grid of roads 100 m apart, round the origin.
func streetNetwork(columns, rows int) string {
	var ways []string
	for i := range columns {
		ways = append(ways, fmt.Sprintf(`{"class": "road", "points": [[%d, %d], [%[1]d, %[3]d]]}`, 100*i-50*columns+50, -50*rows, 50*rows))
	}
	for i := range rows {
		ways = append(ways, fmt.Sprintf(`{"class": "road", "points": [[%[2]d, %[1]d], [%[3]d, %[1]d]]}`, 100*i-50*rows+50, -50*columns, 50*columns))
	}
	return `{"format": "molen/transport-network@1", "ways": [` + strings.Join(ways, ",") + `]}`
}

func streets(columns, rows int) kernel.Plugin {
	return ambient.Plugin(ambient.Options{Block: value.MustParse(`{"radius": 3000, "density": {"car": 50}, "network": ` + streetNetwork(columns, rows) + `}`)})
}

func ambientLife() []row {
	w := must.Get(kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), figures.Plugin(), streets(12, 12)))
	must.Do(w.Patch(w.ID(ambient.StateID), "ambientState", value.M("observer", value.MustParse(`{"pos": [0, 0, 0], "setAtTick": 0}`)),
		value.M("policy", value.MustParse(`{"spawnBudget": 100, "car": {"max": 1000}}`))))
	for range 900 {
		must.Do(w.Step())
	}
	t := race(100, warmStepper(w), warmStepper(start("crowd")))
	builder := func(p kernel.Plugin) func() {
		return func() {
			must.Get(kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), figures.Plugin(), p))
		}
	}
	b := race(8, builder(streets(40, 25)), builder(streets(10, 10)))
	return []row{
		{
			"A step of 1,000 ambient cars", ratio(t[0], t[1]), " steps of `crowd`", atMost(1),
			fmt.Sprintf("%s for %d against %s", brief(t[0]), ambient.Agents.Count(w), brief(t[1])),
		},
		{"Building a network, from 100 to 1,000 junctions", ratio(b[0], b[1]), "× the time", atMost(12), fmt.Sprintf("%s, then %s", brief(b[1]), brief(b[0]))},
	}
}

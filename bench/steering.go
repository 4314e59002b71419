package main

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

type flier struct {
	Vel    dmath.Vec3 `json:"vel"`
	Flower kernel.ID  `json:"flower"`
}

var fliers = kernel.Define[flier]("flier")

// steeringInGo shows what moving a script into Go buys. It is the swarm's loop
// alone: a bee that arrives turns to another flower, and nothing is born or dies.
func steeringInGo() []row {
	w := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "bees", Components: []kernel.Component{fliers}}))
	rand := w.Rand()
	somewhere := func() kernel.Part {
		return kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{rand.Range(-25, 25), rand.Range(0, 5), rand.Range(-25, 25)}})
	}
	var flowers [16]kernel.ID
	for i := range flowers {
		flowers[i] = must.Get(w.Spawn(somewhere()))
	}
	anyFlower := func() kernel.ID { return flowers[dmath.ClampInt(rand.Range(0, 16), 0, 15)] }
	for range 1000 {
		must.Get(w.Spawn(somewhere(), fliers.With(flier{Flower: anyFlower()})))
	}
	bees := kernel.Query2(w, kernel.Transforms.Write(), fliers.Write())
	must.Do(w.AddSystem("steer", func(t *kernel.Tick) error {
		for bee := range bees.All() {
			offset := kernel.Transforms.View(w, bee.B.Flower).Pos.Sub(bee.A.Pos)
			distance := dmath.Hypot(offset[0], offset[1], offset[2])
			if distance < 1.5 {
				bee.B.Flower = anyFlower()
				continue
			}
			bee.B.Vel = bee.B.Vel.Add(offset.Div(distance).Scale(12).Sub(bee.B.Vel).Scale(0.15))
			bee.A.Pos = bee.A.Pos.Add(bee.B.Vel.Scale(t.Dt))
		}
		return nil
	}))
	t := race(40, stepper(swarm(false)), stepper(w))
	return []row{{"The steering of `swarm` as a Go system", ratio(t[0], t[1]), "× the script's speed", goal{}, against(t[1], t[0])}}
}

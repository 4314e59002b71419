package main

import (
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing/fstest"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

//go:embed testdata/flowfield.js
var flowFieldScript []byte

// scatteredWalls returns a square map with a wall in a tenth of its inner cells.
func scatteredWalls(size int) (rows []string) {
	r := rand.New(rand.NewPCG(1, 3))
	for z := range size {
		row := []byte(strings.Repeat(".", size))
		for x := 1; x < size-1 && z > 0 && z < size-1; x++ {
			if r.IntN(10) == 0 {
				row[x] = '#'
			}
		}
		rows = append(rows, string(row))
	}
	return rows
}

func gridOf(rows []string) kernel.Part {
	return navigation.Grids.With(navigation.Grid{Size: [2]int32{int32(len(rows)), int32(len(rows))}, Rows: kernel.Some(rows)})
}

// flowField asks for a new goal each time, from the four corners, so that all the field is made.
func flowField() []row {
	const size = 128
	w := must.Get(must.Get(scene.Load(fstest.MapFS{
		"flow.js":    {Data: flowFieldScript},
		"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "flow", "uses": ["navigation"], "scripts": [{"id": "flow", "path": "flow.js"}]}`)},
	}, "scene.json", scene.Options{})).Build(kernel.Match{}))
	grid := must.Get(w.SpawnAs(w.ID("map"), gridOf(scatteredWalls(size))))
	corners := []dmath.Vec2{{0.5, 0.5}, {size - 0.5, 0.5}, {0.5, size - 0.5}, {size - 0.5, size - 0.5}}
	flow := func(x int64) float64 {
		return must.Get(navigation.Flow(w, corners, dmath.Vec2{float64(x) + 0.5, 0.5}))[3].Cost
	}
	const warm = 40 // fields, after which their memory is used again
	for x := range int64(warm) {
		flow(size - 1 - x)
	}
	t := race(20, stepper(w), func() {
		if ours, theirs := flow(w.Tick()-1), w.Get(grid, "way").Get("cost"); math.Abs(ours-theirs.Float()) > 1e-9 {
			panic(fmt.Sprintf("the way costs %v, and %v in the script", value.Number(ours), theirs))
		}
	})
	return []row{{"A flow field of 128 × 128", ratio(t[0], t[1]), "× the speed of the same in a script", atLeast(50), against(t[1], t[0])}}
}

// manyAgents has them as dense as the bodies of crowd, on their way across a map to 16 goals.
func manyAgents() []row {
	const size, agents = 200, 5000
	w, r := must.Get(kernel.New(kernel.Config{TickRate: 30}, navigation.Plugin())), rand.New(rand.NewPCG(1, 4))
	must.Get(w.Spawn(gridOf(scatteredWalls(size))))
	for i := range agents {
		goal := dmath.Vec2{float64(i%8*25 + 12), float64(i/8%2)*(size-1) + 0.5}
		must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{size * r.Float64(), 0, size * r.Float64()}}),
			navigation.Agents.With(navigation.Agent{Speed: 4, Radius: kernel.Some(0.4), Goal: kernel.Some(goal)})))
	}
	t := race(100, warmStepper(w), stepper(start("crowd")))
	moving := 0
	for agent := range kernel.Query1(w, navigation.Agents.Read()).All() {
		if agent.A.Status == kernel.Some(navigation.Moving) {
			moving++
		}
	}
	return []row{{"A step of 5,000 agents among walls", ratio(t[0], t[1]), " steps of `crowd`", atMost(3), fmt.Sprintf("%s against %s; %d still moving", brief(t[0]), brief(t[1]), moving)}}
}

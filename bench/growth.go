package main

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics"
)

// bodies returns a world of n entities like those of crowd.
func bodies(n int) *kernel.World {
	w := must.Get(kernel.New(kernel.Config{}, physics.Plugin()))
	random := func() dmath.Vec3 { return dmath.Vec3{w.Rand().Range(-99, 99), 0, w.Rand().Range(-99, 99)} }
	for range n {
		must.Get(w.Spawn(
			kernel.Transforms.With(kernel.Transform{Pos: random()}),
			physics.Colliders.With(physics.Collider{Layer: 1, Mask: 1}),
			physics.KinematicBodies.With(physics.KinematicBody{Vel: random()})))
	}
	return w
}

// A cost is what one piece of work took at one size.
type cost struct {
	time      time.Duration
	allocated float64
}

func costOf(rounds int, work func()) cost {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	took := race(rounds, work)[0]
	runtime.ReadMemStats(&after)
	return cost{took, float64(after.TotalAlloc-before.TotalAlloc) / float64(rounds)}
}

// growth takes each piece of work through two tenfold steps.
func growth() (rows []row) {
	works := []string{"Loading a keyframe", "The first state hash", "Saving a keyframe"}
	var costs [3][3]cost
	var copies [3]time.Duration
	var held [3]float64
	for size, n := range []int{10_000, 100_000, 1_000_000} {
		rounds, empty := []int{12, 3, 1}[size], liveHeap()
		w := bodies(n)
		held[size] = liveHeap() - empty
		var file []byte
		costs[2][size] = costOf(rounds, func() { file = must.Get(keyframe.Take(w)).Bytes() })
		costs[0][size] = costOf(rounds, func() { must.Do(must.Get(keyframe.Parse(file)).Load(w)) })
		costs[1][size] = costOf(1, func() { w.Hash() })
		spare := make([]byte, len(file))
		copies[size] = race(4, func() { copy(spare, file) })[0]
	}
	for i, work := range works {
		for step, sizes := range []string{"10,000 to 100,000", "100,000 to 1,000,000"} {
			// Where caches make a plain copy grow faster than tenfold, the goal follows it.
			from, to, copying := costs[i][step], costs[i][step+1], ratio(copies[step+1], copies[step])
			detail := fmt.Sprintf("%s, then %s; a copy grows %.3g×", brief(from.time), brief(to.time), copying)
			rows = append(rows, row{work + ", from " + sizes, ratio(to.time, from.time), "× the time", atMost(max(13, math.Floor(1.3*copying))), detail})
		}
		c := costs[i]
		rows = append(rows, row{"The same, the worse tenfold", max(c[1].allocated/c[0].allocated, c[2].allocated/c[1].allocated),
			"× the bytes allocated", atMost(11), fmt.Sprintf("%.0f MB at a million", c[2].allocated/1e6)})
	}
	return append(rows,
		row{"The world itself", max(held[1]/held[0], held[2]/held[1]), "× the memory, each tenfold", atMost(11), fmt.Sprintf("%.0f MB at a million", held[2]/1e6)})
}

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/kinematics"
	"github.com/molen-sim/molen/value"
)

func systemTrials() []trial {
	return slices.Concat([]trial{{"crowd", crowdStep}, {"step-allocations", stepAllocations}, {"step-growth", stepGrowth}, {"tiles", tileMapSize}}, shapeTrials(), patternTrials())
}

func builtInWorld() *kernel.World {
	return must.Get(kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), kinematics.Plugin(kinematics.Flat)))
}

// walkersWithin returns a world of n bodies like those of crowd, at random in a square.
func walkersWithin(n int, reach float64) *kernel.World {
	w, r := builtInWorld(), rand.New(rand.NewPCG(1, 1))
	upTo := func(limit float64) float64 { return dmath.Lerp(-limit, limit, r.Float64()) }
	for range n {
		must.Get(w.Spawn(
			kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{upTo(reach), 0, upTo(reach)}}),
			physics.Colliders.With(physics.Collider{Layer: 2, Mask: 3, Radius: kernel.Some(0.4 + upTo(0.1))}),
			physics.KinematicBodies.With(physics.KinematicBody{Vel: dmath.Vec3{upTo(5), 0, upTo(5)}, Slide: true}),
		))
	}
	return w
}

// crowdReach is half the side of a square that holds n bodies as densely as crowd does.
func crowdReach(n int) float64 { return 1.4 * math.Sqrt(float64(n)) }

func warmStepper(w *kernel.World) func() {
	step := stepper(w)
	step()
	step()
	return step
}

func stepAllocations() []row {
	rows := []row{{"A steady step of `crowd`", testing.AllocsPerRun(20, warmStepper(start("crowd"))), " allocations", atMost(0), ""}}
	const n = 1000
	tween := func(component, path string) string {
		return fmt.Sprintf(`"tween": {"tweens": [{"component": %q, "path": %q, "to": 9, "ticks": 1000}]}`, component, path)
	}
	for _, c := range [][2]string{
		{"A repeating timer", `"timer": {"timers": [{"id": "t", "ticksLeft": 1, "event": "beat", "repeatEvery": 2}]}`},
		{"A tween of a transform", `"transform": {}, ` + tween("transform", "pos[1]")},
		{"A tween of a collider", `"collider": {"shape": "circle", "radius": 1, "layer": 1, "mask": 1}, ` + tween("collider", "radius")},
		{"A tween of a custom component", `"glow": {"level": 0}, ` + tween("glow", "level")},
	} {
		w, components := builtInWorld(), value.MustParse("{"+c[1]+"}")
		for range n {
			must.Get(w.SpawnJSON(kernel.ID{}, components))
		}
		rows = append(rows, row{c[0] + ", each step", testing.AllocsPerRun(20, warmStepper(w)) / n, " allocations", atMost(1), ""})
	}
	return rows
}

// stepGrowth holds each tenfold to 13 times the time, or to 1.3 times the growth
// of a plain copy of the components where that is more.
func stepGrowth() (rows []row) {
	const componentBytes = 200
	var lastStep, lastCopy time.Duration
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		rounds := 7 + 1_000_000/n
		step := race(rounds, warmStepper(walkersWithin(n, crowdReach(n))))[0]
		from, to := make([]byte, n*componentBytes), make([]byte, n*componentBytes)
		copy(from, to) // untouched pages would all be one page of zeros
		copied := race(rounds, func() { copy(to, from) })[0]
		if lastStep != 0 {
			copyGrowth := ratio(copied, lastCopy)
			rows = append(rows, row{
				fmt.Sprintf("A step, from %d to %d bodies", n/10, n), ratio(step, lastStep), "× the time", atMost(max(13, math.Round(13*copyGrowth)/10)),
				fmt.Sprintf("%v, then %v a body; a copy grows %.3g×", lastStep/time.Duration(n/10), step/time.Duration(n), copyGrowth),
			})
		}
		lastStep, lastCopy = step, copied
	}
	return rows
}

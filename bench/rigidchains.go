package main

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

const chainCount, ballsPerChain = 100, 20

// newChains lays each chain out level from a fixed end. Unjointed, the balls just fall.
func newChains(jointed bool) rigidWorld {
	w := newRigidWorld(nil, 1, rigid.Options{NoSleep: true})
	for chain := range chainCount {
		at := dmath.Vec3{0, 30, 2 * float64(chain)}
		last := must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{Pos: at}), rigid.Bodies.With(rigid.Body{Kind: rigid.Fixed})))
		for range ballsPerChain {
			at[0]++
			ball := must.Get(w.SpawnJSON(kernel.ID{}, solid{"dynamic", at, "ball", []float64{0.4}}.components()))
			if jointed {
				must.Do(rigid.Joints.Set(w.World, ball, rigid.Joint{
					Type: rigid.SphericalJoint, Other: last, Anchor1: dmath.Vec3{0.5, 0, 0}, Anchor2: dmath.Vec3{-0.5, 0, 0},
				}))
			}
			w.moving, last = append(w.moving, ball), ball
		}
	}
	return w
}

// stretch adds up how far the joints of the first chain have opened.
func (w rigidWorld) stretch() (total float64) {
	anchor := func(id kernel.ID, local dmath.Vec3) dmath.Vec3 {
		t := kernel.Transforms.View(w.World, id)
		return t.Pos.Add(t.Rotation().Rotate(local))
	}
	for _, id := range w.moving[:ballsPerChain] {
		j := rigid.Joints.View(w.World, id)
		total += anchor(id, j.Anchor2).Sub(anchor(j.Other, j.Anchor1)).Norm()
	}
	return total
}

// rigidChains times steps 30 to 150.
func rigidChains() []row {
	const settle = 30
	chains, loose, watched := newChains(true), newChains(false), newChains(true)
	chains.run(settle)
	loose.run(settle)
	t := takeTurns(rigidTurns, timed(stepsPerTurn, stepper(chains.World)), timed(stepsPerTurn, stepper(loose.World)))
	stretch := 0.0
	for range settle + rigidTurns*stepsPerTurn {
		watched.run(1)
		stretch = max(stretch, watched.stretch())
	}
	return []row{
		{fmt.Sprintf("A step of %d chains of %d balls", chainCount, ballsPerChain), ratio(t[0], t[1]), "× the balls with no joints", goal{}, against(t[0], t[1])},
		{"The most that a chain of 20 m stretches", 1000 * stretch, " mm", atMost(1), ""},
		{"A steady step of them", testing.AllocsPerRun(20, func() { chains.run(1) }), " allocations", atMost(0), ""},
	}
}

package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

// Each engine takes 12 turns of 10 steps: long enough to warm the caches that the
// others emptied.
const rigidTurns, stepsPerTurn = 12, 10

func rigidTrials() []trial {
	return []trial{
		{"rigid-stacks", func() []row { return rigidStep("1,960 stacked cubes", stacksScene(), 60, goal{}) }},
		{"rigid-pyramid", func() []row { return rigidStep("a pyramid of 1,240 cubes", pyramidScene(), 60, atLeast(5)) }},
		{"rigid-heap", func() []row { return rigidStep("a heap of 5,000 mixed shapes", heapScene(), 180, atLeast(3)) }},
		{"rigid-snapshot", rigidSnapshot},
		{"rigid-sleep", rigidSleep},
		{"rigid-shots", rigidShots},
		{"rigid-chains", rigidChains},
	}
}

// A rigidEngine is a peer that takes these requests:
//
//	fixed|dynamic X Y Z SHAPE SIZES...   adds a body
//	step N                               runs N steps at 120 Hz
//	height                               the mean height of the dynamic bodies
//	snapshot, restore                    Rapier only; each answers as step does
type rigidEngine struct {
	speed string // the unit of its row
	goal  goal
	start func() (*peer, error)
}

const (
	rapierDeterministic = "@dimforge/rapier3d-deterministic-compat@0.21.0"
	rapierSIMD          = "@dimforge/rapier3d-simd-compat@0.21.0"
)

func rigidEngines(overBullet goal) []rigidEngine {
	return []rigidEngine{
		{"Bullet's speed", overBullet, func() (*peer, error) { return startBullet() }},
		{"Bullet's speed, at its benchmark's settings", goal{}, func() (*peer, error) { return startBullet("quick") }},
		{"Rapier's speed, as deterministic wasm", goal{}, func() (*peer, error) { return startNode("rapier.cjs", rapierDeterministic) }},
		{"Rapier's speed, as SIMD wasm", goal{}, func() (*peer, error) { return startNode("rapier.cjs", rapierSIMD) }},
	}
}

func addSolids(p *peer, scene []solid) {
	for _, s := range scene {
		p.ask(fmt.Sprint(s.body, " ", spaced(s.at[:], " "), " ", s.shape, " ", spaced(s.sizes, " ")))
	}
}

// rigidStep also shows the bodies' mean height, since a scene that fell apart is other work.
func rigidStep(title string, scene []solid, settle int, overBullet goal) (rows []row) {
	one, two := newRigidWorld(scene, 1, rigid.Options{NoSleep: true}), newRigidWorld(scene, 2, rigid.Options{NoSleep: true})
	one.run(settle)
	two.run(settle)
	turns := []turn{timed(stepsPerTurn, stepper(one.World)), timed(stepsPerTurn, stepper(two.World))}
	var engines []rigidEngine
	var peers []*peer
	work := "A step of " + title
	for _, engine := range rigidEngines(overBullet) {
		p, err := engine.start()
		if err != nil {
			rows = append(rows, row{work: work + ", beside " + engine.speed, detail: err.Error()})
			continue
		}
		addSolids(p, scene)
		p.steps(settle)()
		engines, peers, turns = append(engines, engine), append(peers, p), append(turns, p.steps(stepsPerTurn))
	}
	t := takeTurns(rigidTurns, turns...)
	for i, p := range peers {
		detail := fmt.Sprintf("%s; mean height %.2f against %.2f", against(t[0], t[2+i]), one.height(), p.ask("height"))
		rows = append(rows, row{work, ratio(t[2+i], t[0]), "× " + engines[i].speed, engines[i].goal, detail})
		p.stop()
	}
	if one.Checksum() != two.Checksum() {
		panic("two threads changed the result")
	}
	return append(rows,
		row{"The same on two threads", ratio(t[0], t[1]), "× one thread's speed", atLeast(1.5), against(t[1], t[0])},
		row{"A steady step of it", testing.AllocsPerRun(20, func() { one.run(1) }), " allocations", atMost(0), ""})
}

// rigidSnapshot steps before each snapshot and restore, so that all has changed.
func rigidSnapshot() []row {
	const taking, restoring = "Snapshot of the stacks", "Restoring them"
	rapier, err := startNode("rapier.cjs", rapierDeterministic)
	if err != nil {
		return []row{{work: taking + ", beside Rapier", detail: err.Error()}}
	}
	defer rapier.stop()
	addSolids(rapier, stacksScene())
	w := newRigidWorld(stacksScene(), 1, rigid.Options{NoSleep: true})
	w.run(60)
	rapier.ask("step 60")
	var s kernel.Snapshot
	step := timed(1, stepper(w.World))
	t := takeTurns(20,
		step, timed(1, func() { must.Do(w.Snapshot(&s)) }), step, timed(1, func() { must.Do(w.Restore(&s)) }),
		rapier.steps(1), rapier.timed("snapshot"), rapier.steps(1), rapier.timed("restore"))
	return []row{
		{taking, ratio(t[5], t[1]), "× Rapier's speed, as deterministic wasm", atLeast(10), against(t[1], t[5])},
		{restoring, ratio(t[7], t[3]), "× Rapier's speed, as deterministic wasm", atLeast(10), against(t[3], t[7])},
		{"The step after a restore", ratio(t[0], t[2]), "× another step", goal{}, against(t[0], t[2])},
	}
}

func rigidSleep() []row {
	const awake = 200
	few := append([]solid{rigidFloor}, cubeStacks(-150, 5, 4, 10)...)
	var turns []func()
	for _, scene := range [][]solid{slices.Concat(few, cubeStacks(-99, 100, 100, 2)), few} {
		w := newRigidWorld(scene, 1, rigid.Options{})
		turn := func() {
			for _, id := range w.moving[:awake] {
				must.Do(rigid.Motions.Patch(w.World, id, func(m *rigid.Motion) { m.Rest = 0 }))
			}
			w.run(stepsPerTurn)
		}
		w.run(1)
		for range rigidTurns {
			turn()
		}
		for i, id := range w.moving {
			if asleep := rigid.Motions.View(w.World, id).Asleep; asleep != (i >= awake) {
				panic(fmt.Sprintf("body %d: asleep is %v", i, asleep))
			}
		}
		turns = append(turns, turn)
	}
	t := race(40, turns...)
	return []row{{"A step of 200 bodies awake and 20,000 asleep", ratio(t[0], t[1]), "× the 200 alone", atMost(2), against(t[0]/stepsPerTurn, t[1]/stepsPerTurn)}}
}

package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

// Each engine takes 12 turns of 10 steps: long enough to warm the caches that the
// others emptied, and to hide the pipe to a peer.
const rigidTurns, stepsPerTurn = 12, 10

func rigidTrials() []trial {
	return []trial{
		// Box3D is in no registry. It is stated to be 3.4 times Bullet's speed on the stacks, and 6 times Rapier's.
		{"rigid-stacks", func() []row { return rigidStep("1,960 stacked cubes", stacksScene(), 60, atLeast(3.4), atLeast(6)) }},
		{"rigid-pyramid", func() []row { return rigidStep("a pyramid of 1,240 cubes", pyramidScene(), 60, atLeast(5), goal{}) }},
		{"rigid-heap", func() []row { return rigidStep("a heap of 5,000 mixed shapes", heapScene(), 180, atLeast(3), goal{}) }},
		{"rigid-snapshot", rigidSnapshot},
		{"rigid-sleep", rigidSleep},
	}
}

// rigidStep also shows the bodies' mean height, since a scene that fell apart is other work.
func rigidStep(title string, scene []solid, settle int, overBullet, overRapier goal) (rows []row) {
	one, two := newRigidWorld(scene, 1, rigid.Options{NoSleep: true}), newRigidWorld(scene, 2, rigid.Options{NoSleep: true})
	one.run(settle)
	two.run(settle)
	contestants := []func(){func() { one.run(stepsPerTurn) }, func() { two.run(stepsPerTurn) }}
	type rival struct {
		name  string
		goal  goal
		start func([]solid) (*peer, error)
		*peer
	}
	var rivals []rival
	work := "A step of " + title
	for _, r := range []rival{{"Bullet", overBullet, startBullet, nil}, {"Rapier", overRapier, startRapier, nil}} {
		var err error
		if r.peer, err = r.start(scene); err != nil {
			rows = append(rows, row{work: work + ", beside " + r.name, detail: err.Error()})
			continue
		}
		r.ask(fmt.Sprint("step ", settle))
		rivals, contestants = append(rivals, r), append(contestants, func() { r.ask(fmt.Sprint("step ", stepsPerTurn)) })
	}
	t := race(rigidTurns, contestants...)
	for i, r := range rivals {
		rows = append(rows, row{work, ratio(t[2+i], t[0]), "× " + r.name + "'s speed", r.goal, fmt.Sprintf("%s against %s; mean height %.2f against %.2f",
			brief(t[0]/stepsPerTurn), brief(t[2+i]/stepsPerTurn), one.height(), r.ask("height"))})
		r.stop()
	}
	if one.Checksum() != two.Checksum() {
		panic("two threads changed the result")
	}
	return append(rows,
		row{"The same on two threads", ratio(t[0], t[1]), "× one thread's speed", atLeast(1.5), brief(t[1]/stepsPerTurn) + " against " + brief(t[0]/stepsPerTurn)},
		row{"A steady step of it", testing.AllocsPerRun(20, func() { one.run(1) }), " allocations", atMost(0), ""})
}

// rigidSnapshot steps before each snapshot and restore, so that all has changed.
func rigidSnapshot() []row {
	const taking, restoring = "Snapshot of the stacks", "Restoring them"
	rapier, err := startRapier(stacksScene())
	if err != nil {
		return []row{{work: taking + ", beside Rapier", detail: err.Error()}}
	}
	defer rapier.stop()
	w := newRigidWorld(stacksScene(), 1, rigid.Options{NoSleep: true})
	w.run(60)
	rapier.ask("step 60")
	var s kernel.Snapshot
	ours, theirs := func() { w.run(1) }, func(request string) func() { return func() { rapier.ask(request) } }
	t := race(20,
		ours, func() { must(0, w.Snapshot(&s)) }, ours, func() { must(0, w.Restore(&s)) },
		theirs("step 1"), theirs("snapshot"), theirs("step 1"), theirs("restore"))
	return []row{
		{taking, ratio(t[5], t[1]), "× Rapier's speed", atLeast(10), brief(t[1]) + " against " + brief(t[5])},
		{restoring, ratio(t[7], t[3]), "× Rapier's speed", atLeast(10), brief(t[3]) + " against " + brief(t[7])},
		{"The step after a restore", ratio(t[0], t[2]), "× another step", goal{}, brief(t[0]) + " against " + brief(t[2])},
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
				must(0, rigid.Motions.Patch(w.World, id, func(m *rigid.Motion) { m.Rest = 0 }))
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
	return []row{{"A step of 200 bodies awake and 20,000 asleep", ratio(t[0], t[1]), "× the 200 alone", atMost(2), brief(t[0]/stepsPerTurn) + " against " + brief(t[1]/stepsPerTurn)}}
}

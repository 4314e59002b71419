package main

import (
	"fmt"
	"time"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

func scriptTrials() []trial {
	return []trial{{"swarm", swarmStep}, {"bridge", bridge}, {"steering", steeringInGo}, {"process", wholeProcess}, {"worlds", manyWorlds}}
}

func swarmStep() []row {
	took := mean(100, stepper(start("swarm")))
	return []row{{"A step of `swarm`", ratio(molenJS(82*time.Millisecond), took), "× Molen JS's speed", atLeast(1.5), brief(took)}}
}

// stubbedSwarm returns the swarm's script as the body of a function, with the
// least that will keep it flying in place of the world: rows are made once, a
// patch copies and checks nothing, and no bee dies. The function returns a tick.
func stubbedSwarm() string {
	return `
	const config = { bees: 1000, flowers: 16, speed: 12, agility: 0.15, reach: 1.5 };
	const rows = [], byID = {}, ctx = { dt: 1 / 30 };
	let onTick;
	const molen = {
		rng: random, emit() {}, query: () => rows, get: (id) => byID[id].transform,
		on(type, f) { if (type === 'tick') onTick = f },
		spawn(a, b) {
			if (a === 'bee') rows.push([b, b.transform, Object.assign(b.flier, { vel: [0, 0, 0], visits: 0 })]);
			else if (a !== 'pollen') byID[b] = a;
		},
		patch(bee, name, part) {
			if (name === 'transform') bee.transform.pos = part.pos;
			else if (part.vel) bee.flier.vel = part.vel;
			else bee.flier.flower = part.flower;
		},
	};
	` + must(textfile.Read(workloads, "testdata/swarm/scripts/swarm.js")) + `
	return () => onTick(null, ctx);`
}

// bridge takes the script's own cost from a bare goja. All that a world adds to
// that is held against the bridge, the sandbox's counters and guards included.
func bridge() []row {
	script := "((random) => {" + stubbedSwarm() + "})"
	bare, _ := goja.AssertFunction(must(goja.New().RunString("'use strict';" + script + "(Math.random)")))
	source := "molen.on('tick', " + script + "(molen.rng))"
	program := must(scripting.Compile([]scripting.Script{{ID: "stubs", Source: source}}, scripting.Options{}))
	sandboxed := must(kernel.New(kernel.Config{}, program.Plugin(nil)))

	t := race(60, stepper(start("swarm")), stepper(sandboxed), func() { must(bare(nil)) })
	return []row{{"The bridge and the sandbox, in `swarm`", ratio(t[0]-t[2], t[2]), "× the script in bare goja", atMost(0.5),
		fmt.Sprintf("a step %s; with stub verbs, %s in the sandbox and %s in bare goja", brief(t[0]), brief(t[1]), brief(t[2]))}}
}

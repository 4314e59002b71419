package main

import (
	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

func scriptTrials() []trial {
	return []trial{{"swarm", swarmStep}, {"steering", steeringInGo}, {"process", wholeProcess}, {"worlds", manyWorlds}}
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
	` + must.Get(textfile.Read(workloads, "testdata/swarm/scripts/swarm.js")) + `
	return () => onTick(null, ctx);`
}

// swarmStep runs the swarm's script in a world, and with stub verbs in three engines.
// The stubs do less than a world does, so these baselines are floors.
func swarmStep() []row {
	const work, ticksPerTurn = "A step of `swarm`", 3
	script := "((random) => {" + stubbedSwarm() + "})"
	unsandboxed := "'use strict';" + script + "(Math.random)"
	plain, _ := goja.AssertFunction(must.Get(goja.New().RunString(unsandboxed)))
	source := "molen.on('tick', " + script + "(molen.rng))"
	program := must.Get(scripting.Compile([]scripting.Script{{ID: "stubs", Source: source}}, scripting.Options{}))
	sandboxed := must.Get(kernel.New(kernel.Config{}, program.Plugin(nil)))

	turns := []turn{timed(ticksPerTurn, stepper(start("swarm"))), timed(ticksPerTurn, stepper(sandboxed)), timed(ticksPerTurn, func() { must.Get(plain(nil)) })}
	node, noNode := startNode("script.cjs", "", unsandboxed)
	if noNode == nil {
		defer node.stop()
		node.steps(2000)() // until V8 has compiled it
		turns = append(turns, node.steps(200))
	}
	t := takeTurns(24, turns...)
	rows := []row{
		{work, ratio(t[0], t[2]), "× its script in plain goja, with stub verbs", atMost(1.5), against(t[0], t[2])},
		{"The script with stub verbs, in the sandbox", ratio(t[1], t[2]), "× the same in plain goja", goal{}, against(t[1], t[2])},
	}
	if noNode != nil {
		return append(rows, row{work: work + ", beside Node", detail: noNode.Error()})
	}
	return append(rows, row{work, ratio(t[0], t[3]), "× its script in Node, with stub verbs", goal{}, against(t[0], t[3])})
}

package main

import (
	"fmt"
	"os"
	"path"
	"testing"
	"time"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func scriptTrials() []trial {
	return []trial{
		{"swarm", swarmStep}, {"setup-module", setupModule}, {"swarm-rollback", swarmRollback}, {"sample-scripts", sampleScripts}, {"variables", constantTable},
		{"steering", steeringInGo}, {"process", wholeProcess}, {"worlds", manyWorlds},
	}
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

const bees = 1000

// swarm returns the world of that workload once bees die and are born at a steady rate.
func swarm(interpret bool) *kernel.World {
	w := must.Get(must.Get(scene.Load(workloads, "testdata/swarm/scene.json", scene.Options{Interpret: interpret})).Build(kernel.Match{}))
	for range 60 {
		must.Do(w.Step())
	}
	return w
}

// swarmStep runs the swarm's script in a world on both engines, and with stub verbs in goja
// and Node. The stubs do less than a world does, so those baselines are floors.
func swarmStep() []row {
	const work = "A step of `swarm`"
	unsandboxed := "'use strict';((random) => {" + stubbedSwarm() + "})(Math.random)"
	plain, _ := goja.AssertFunction(must.Get(goja.New().RunString(unsandboxed)))
	compiled := stepper(swarm(false))
	turns := []turn{timed(30, compiled), timed(3, stepper(swarm(true))), timed(3, func() { must.Get(plain(nil)) })}
	peers := [][2]string{{"--jitless", "`node --jitless`"}, {"--no-liftoff", "Node"}}
	var noNode error
	for _, peer := range peers {
		node, err := startNodeWith(peer[0], "script.cjs", unsandboxed)
		if noNode = err; err == nil {
			defer node.stop()
			node.steps(2000)() // until V8 has compiled it
			turns = append(turns, node.steps(30))
		}
	}
	t := takeTurns(24, turns...)
	rows := []row{
		{work, ratio(t[1], t[0]), "× the speed of `--interpret`", atLeast(15), against(t[0], t[1])},
		{work, testing.AllocsPerRun(100, compiled) / bees, " allocations an entity", atMost(10), ""},
		{work + " with `--interpret`", ratio(t[1], t[2]), "× its script in plain goja, with stub verbs", atMost(1.5), against(t[1], t[2])},
	}
	if noNode != nil {
		return append(rows, row{work: work + ", beside Node", detail: noNode.Error()})
	}
	return append(rows,
		row{work, ratio(t[0], t[3]), "× its script in " + peers[0][1] + ", with stub verbs", atMost(1), against(t[0], t[3])},
		row{work, ratio(t[0], t[4]), "× its script in " + peers[1][1] + ", with stub verbs", goal{}, against(t[0], t[4])})
}

// setupModule runs the swarm as a system of a setup module, beside its script.
func setupModule() []row {
	opts := scene.Options{TypeScript: typescript.Transpile}.With("testdata/swarm-setup/swarm.mjs")
	w := must.Get(must.Get(scene.Load(workloads, "testdata/swarm-setup/scene.json", opts)).Build(kernel.Match{}))
	for range 60 {
		must.Do(w.Step())
	}
	t := takeTurns(24, timed(30, stepper(w)), timed(30, stepper(swarm(false))))
	return []row{{"A step of `swarm` in a setup module", ratio(t[0], t[1]), "× the same in a script", atMost(1.1), against(t[0], t[1])}}
}

// swarmRollback does what a match does in a frame when an input was 8 ticks late.
func swarmRollback() []row {
	w := swarm(false)
	var snapshots [9]kernel.Snapshot
	must.Do(w.Snapshot(&snapshots[0]))
	t := takeTurns(24, timed(4, func() {
		must.Do(w.Restore(&snapshots[0]))
		for i := range 8 {
			must.Do(w.Step())
			must.Do(w.Snapshot(&snapshots[i+1]))
			w.Checksum()
		}
	}), timed(3, stepper(swarm(true))))
	return []row{{"Restoring `swarm` and running 8 steps with snapshots and checksums", ratio(t[0], t[1]), " interpreted steps", atMost(0.667), against(t[0], t[1])}}
}

// sampleScripts plays a fixture of each sample, and times its handlers with the verbs that they call.
func sampleScripts() (rows []row) {
	for _, file := range []string{
		"arena/win", "circuit/kart", "duel/win", "glide/flight", "marbles/race", "platformer/win", "skirmish/win", "towers/meadow", "wrecking/win",
	} {
		folder := os.DirFS(path.Join("samples", path.Dir(file)))
		f := must.Get(replay.FixtureFromJSON(value.MustParse(must.Get(textfile.Read(folder, path.Base(file)+".replay.json")))))
		play := func(interpret bool) turn {
			s := must.Get(scene.Load(folder, f.Scene, scene.Options{TypeScript: typescript.Transpile, Interpret: interpret}))
			return func() time.Duration { return timeInScripts(must.Get(f.Start(s.Build)).World, f.Ticks) }
		}
		t := takeTurns(8, play(false), play(true))
		rows = append(rows, row{"The scripts of `" + path.Dir(file) + "`, in a tick", ratio(t[1], t[0]), "× the speed of `--interpret`", atLeast(2), against(t[0], t[1])})
	}
	return rows
}

// timeInScripts runs so many ticks, and returns how long the handlers took in one.
func timeInScripts(w *kernel.World, ticks int64) (total time.Duration) {
	var began time.Time
	depth := 0
	w.Observe(kernel.Observer{
		Enter: func(s kernel.Scope) {
			if s.Kind == kernel.ScopeScript {
				if depth++; depth == 1 {
					began = time.Now()
				}
			}
		},
		Leave: func(s kernel.Scope) {
			if s.Kind == kernel.ScopeScript {
				if depth--; depth == 0 {
					total += time.Since(began)
				}
			}
		},
	})
	for range ticks {
		must.Do(w.Step())
	}
	return total / time.Duration(ticks)
}

// constantTable times a step that changes a variable, and the snapshot after it.
func constantTable() []row {
	snapshots := func(numbers int) turn {
		source := fmt.Sprintf(`const table = Array.from({ length: %d }, (_, i) => i / 7);
			let sum = 0;
			molen.on('tick', () => { sum += table[0] + 1 });`, numbers)
		program := must.Get(scripting.Compile([]scripting.Script{{ID: "table", Source: source, Checkpoint: true}}, scripting.Options{}))
		w := must.Get(kernel.New(kernel.Config{}, program.Plugin(nil)))
		var snapshot kernel.Snapshot
		return timed(2000, func() {
			must.Do(w.Step())
			must.Do(w.Snapshot(&snapshot))
		})
	}
	t := takeTurns(100, snapshots(100_000), snapshots(1))
	return []row{{"A step and a snapshot, with a constant table of 100,000 numbers in a script", ratio(t[0], t[1]), "× the same without", atMost(1.1), against(t[0], t[1])}}
}

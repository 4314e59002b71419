package scripting

import (
	"os"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const swarmConfig = `{"bees": 1000, "flowers": 16, "speed": 12, "agility": 0.15, "reach": 1.5}`

func swarmSource(b *testing.B) string {
	source, err := os.ReadFile("../bench/testdata/swarm/scripts/swarm.js")
	succeed(b, err)
	return string(source)
}

// plainVerbs stands in for the world with as little work as will keep the swarm
// flying: rows are made once, and a patch copies and checks nothing.
const plainVerbs = `
	const config = ` + swarmConfig + `, rows = [], byID = {}, ctx = { dt: 1 / 30 };
	let onTick;
	const molen = {
		rng: Math.random, emit() {}, query: () => rows, get: (id) => byID[id].transform,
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
	};`

// The bridge costs the difference between the two. No bee dies in either.
func BenchmarkSwarmTick(b *testing.B) {
	b.Run("world", func(b *testing.B) {
		prefabs := value.MustParse(`{"bee": {"flier": {"vel": [0, 0, 0], "flower": "", "visits": 0}}, "pollen": {}}`)
		program, err := Compile([]Script{{ID: "swarm", Source: swarmSource(b), Config: value.MustParse(swarmConfig)}},
			Options{Prefab: func(name string) (value.Value, error) { return prefabs.Get(name), nil }})
		succeed(b, err)
		w, err := kernel.New(kernel.Config{}, program.Plugin(nil))
		succeed(b, err)
		b.ReportAllocs()
		for b.Loop() {
			succeed(b, w.Step())
		}
	})
	b.Run("goja-alone", func(b *testing.B) {
		tick, err := goja.New().RunString("'use strict'; (() => {" + plainVerbs + swarmSource(b) + "\nreturn () => onTick(null, ctx) })()")
		succeed(b, err)
		step, _ := goja.AssertFunction(tick)
		b.ReportAllocs()
		for b.Loop() {
			_, err := step(nil)
			succeed(b, err)
		}
	})
}

func BenchmarkStart(b *testing.B) {
	program, err := Compile(lettered("molen.on('tick', () => {})"), Options{})
	succeed(b, err)
	b.ReportAllocs()
	for b.Loop() {
		_, err := kernel.New(kernel.Config{}, program.Plugin(nil))
		succeed(b, err)
	}
}

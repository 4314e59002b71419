package scene_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const setupImports = `import * as K from '@bendyline/molen-kernel'; const T = K.Transform, log = (...all) => console.log(JSON.stringify(all));` + "\n"

// A setupGame is a scene with one entity "a", a setup module and more keys.
type setupGame struct {
	module, keys string
	interpret    bool
	falls        bool // it cannot be compiled
	console      strings.Builder
}

func (g *setupGame) build(t *testing.T) (*kernel.World, error) {
	files := fstest.MapFS{
		"setup.mjs":  {Data: []byte(setupImports + g.module)},
		"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "s", "seed": "x", "entities": [{"id": "a", "components": {"transform": {"pos": [1, 2, 3]}, "stock": {"n": 1}}}]` + g.keys + `}`)},
	}
	opts := scene.Options{TypeScript: typescript.Transpile, Interpret: g.interpret, Console: &g.console, Limits: scene.Limits{Scripts: scripting.Limits{Steps: 100_000}},
		OnFallback: func(f scripting.Fallback) {
			if !g.falls {
				t.Errorf("not compiled: %v", f)
			}
		}}
	if g.module != "" {
		opts = opts.With("setup.mjs")
	}
	s, err := scene.Load(files, "scene.json", opts)
	if err != nil {
		return nil, err
	}
	return s.Build(kernel.Match{})
}

// logged returns the arguments of each call of log.
func (g *setupGame) logged() string {
	var lines []string
	for line := range strings.Lines(g.console.String()) {
		_, rest, _ := strings.Cut(line, `"] [`)
		lines = append(lines, strings.TrimSuffix(rest, "]\n"))
	}
	return strings.Join(lines, " ")
}

func stepTimes(w *kernel.World, n int) (err error) {
	for i := 0; i < n && err == nil; i++ {
		err = w.Step()
	}
	return err
}

func TestSetupRules(t *testing.T) {
	const script = `, "scripts": [{"id": "s", "code": "molen.emit('loading', 1); molen.spawn({stock: {}}, 'b'); molen.on('tick', () => molen.tick || console.log('[\"script\"]'))"}]`
	for _, c := range []struct{ name, module, keys, want string }{
		{"export order", `export default () => log(1); export const setup = () => log(2); export const experience = {}`, "", `2`},
		{"manifest", `export default (w, m) => log(m.seed, w.seed, m.tickRate, w.tickRate, w.tick, Object.isFrozen(m))`, "", `"x","x",30,30,0,true`},
		{"Math", `export default () => log(Math.TAU, Math.clamp, Math.sinh(0), Math.hypot(), Math.hypot(1, 2, 2, 4), Math.hypot(2, 3), K.dmath.hypot(2, 3))`, "",
			`null,null,0,0,5,3.6055512754639896,3.605551275463989`},
		{"spawns", `export default (w) => log(w.get(w.spawnRaw({transform: {pos: [1, 1, 1]}}), T), w.get(w.spawn({transform: {}}, {id: 'z', validate: false}), T), w.exists('z'))`, "",
			`{"pos":[1,1,1]},{"pos":[0,0,0],"rot":[0,0,0,1]},true`},
		{"unvalidated", `export default (w) => { const h = {name: 'hp'}; w.set('a', h, {n: -1}); w.patch('a', h, {n: -2}); w.spawnRaw({hp: {n: -3}});
			log([...w.query(h)], w.query(h).without(T).ids(), w.get('a', h) === w.get('a', h)); try { w.spawn({hp: {n: -1}}) } catch { log('refused') } }`,
			`, "components": {"hp": {"description": "x", "examples": [{"n": 1}], "schema": {"type": "object", "properties": {"n": {"type": "number", "minimum": 0}}}}}`,
			`[["a",{"n":-2}],["e0",{"n":-3}]],["e0"],true "refused"`},
		{"defaults", `const S = K.defineComponent('stock', {defaults: () => ({m: 5, n: 0})});
			export default (w) => { const L = K.defineComponent('late', {defaults: () => ({x: 1})}); log(w.get('a', S), w.get(w.spawn({late: {}}), L), w.get(w.spawnRaw({stock: {}}), S));
			w.addSystem(() => w.tick || log(w.get('b', S))) }`, script, `{"m":5,"n":1},{},{} {"m":5,"n":0} "script"`},
		{"system order", `export default (w) => { for (const [phase, priority] of [['late', 0], ['update', 0.5], ['update', 0], ['commands', 9]])
			w.addSystem(() => w.tick || log(phase, priority), {phase, priority}) }`, script, `"commands",9 "update",0 "script" "update",0.5 "late",0`},
		{"removal", `export default (w) => { w.addSystem(() => log(w.removeSystem('b'))); w.addSystem(function b() { log('b'); w.addSystem(() => log('c')) }) }`, "", `true "b" false "c"`},
		{"listeners", `export default (w) => { const f = (e, ctx) => log(e, ctx.tick); w.on('*', f); const off = w.on('*', f); w.addSystem(() => { off(); w.emit('x', 1) }) }`,
			script, `{"type":"loading","payload":1},0 "script"`},
		{"exceptions", `export default (w) => { const e = new RangeError('no'); w.on('x', () => { throw e }); try { w.emit('x', 1) } catch (caught) { log(caught === e) } }`, "", `true`},
		{"commands", `export default K.defineExperience({commands: {z: {handler: (w, c) => log(c.payload, c.tickExecuted), validatePayload: (p) => ({ok: p > 0, message: 'low'})}, b() {}},
			setup(w) { const c = {kind: 'command', source: 's', seq: 0, tick: 0, type: 'z'}; w.on('command-rejected', (e) => log(e.payload.reason));
			log(w.commandTypes(), w.hasCommand('q'), w.submitCommand({...c, payload: 0}), w.submitCommand({...c, payload: 4})) }})`, "",
			`"low" ["z","b"],false,{"accepted":false,"reason":"low"},{"accepted":true,"tickExecuted":1} 4,1`},
		{"generators", `export default (w) => { const r = K.createRng('x'); const same = [1, 2, 3].every(() => r.next() === w.rng.next());
			log(same, K.hashJson(r.save()) === K.hashJson(w.rng.save()), K.rngFromState(r.save()).int(99) === w.rng.int(99), K.seedToInt(-1)) }`, "", `true,true,true,4294967295`},
		{"helpers", `import {deepMergeJson} from '@bendyline/molen-schema'; import {quatMul} from '@bendyline/molen-kernel/determinism'; import {Weather} from '@bendyline/molen-kernel/world';
			import {groundFieldOf} from '@bendyline/molen-kernel/terrain'; import {KinematicBody} from '@bendyline/molen-kernel/kinematics';
			export default (w) => log(quatMul([1, 0, 0, 0], [0, 1, 0, 0]), K.transformPoint({pos: [1, 0, 0], scale: [2, 2, 2]}, [1, 1, 1]), K.lookRotation([0, 0, 1]), K.approach(0, 9, 2),
			deepMergeJson({a: {b: 1}}, {a: {c: 2}}), K.patchJson({a: 1, b: 2}, {a: undefined}), K.deepFreeze(w.get('a', T)).pos, groundFieldOf(w), Weather, KinematicBody)`, "",
			`[0,0,1,0],[3,2,2],[0,0,0,1],2,{"a":{"b":1,"c":2}},{"b":2},[1,2,3],null,{"name":"weather"},{"name":"kinematicBody"}`},
		{"timers", `export default (w) => { w.on('ring', (e) => log(e.payload)); K.scheduleTimer(w, 'bell', {ticks: 1, event: 'ring'});
			K.cancelTimer(w, null, K.scheduleTimer(w, null, {ticks: 1, event: 'ring', id: 'own'})) }`, "", `{"entity":"bell","timerId":"t0_0"}`},
		{"seats", `import {mountEntity, unmountEntity, Mounted} from '@bendyline/molen-kernel/vehicles';
			export default (w) => { w.spawn({transform: {pos: [1, 2, 3]}, mountable: {reach: 2, seats: [{id: 'driver', role: 'driver', position: [0, 1, 0]}], exits: [[1, 0, 0], [2, 0, 0], [3, 0, 0]]}}, {id: 'cart'});
			log(mountEntity(w, 'a', 'cart'), w.get('a', Mounted), unmountEntity(w, 'a', {groundHeight: (x) => x === 2 ? undefined : 2, canExit: (pos) => pos[0] > 3}), w.get('a', T).pos) }`,
			"", `true,{"vehicle":"cart","seat":"driver"},true,[4,2.02,3]`},

		{"no export", `export const x = 1`, "", `error: must export a function`},
		{"a string as a handle", "export default (w) =>\n w.get('a', 'transform')", "", `error: setup.mjs:3:4: world.get: expected a component's handle`},
		{"phase", `export default (w) => w.addSystem(() => {}, {phase: 'lat'})`, "", `error: did you mean "late"`},
		{"built-in system", `export default (w) => w.removeSystem('timers')`, "", `error: "timers" is built in`},
		{"step", `export default (w) => w.step()`, "", `error: world.step is not supported`},
		{"export", `import {buildWorld} from '@bendyline/molen-kernel'; buildWorld()`, "", `error: does not support "buildWorld"`},
		{"package", `import fs from 'node:fs'`, "", `error: cannot import "node:fs"`},
		{"random", `export default () => Math.random()`, "", `error: use ctx.rng`},
		{"two defaults", `K.defineComponent('transform', {defaults: () => ({})})`, "", `error: already has other defaults`},
		{"validator over a schema", `export default (w) => w.declareCommand('go', {validatePayload() {}})`, `, "commands": {"go": {"payload": {"type": "number"}}}`, `error: already has a schema`},
		{"runaway", `export default (w) => w.addSystem(function spin() { for (;;); })`, "", `error: system "spin"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, interpret := range []bool{false, true} {
				g := setupGame{module: c.module, keys: c.keys, interpret: interpret}
				w, err := g.build(t)
				if err == nil {
					err = stepTimes(w, 2)
				}
				if want, fails := strings.CutPrefix(c.want, "error: "); fails && (err == nil || !strings.Contains(err.Error(), want)) || !fails && (err != nil || g.logged() != want) {
					t.Errorf("interpret %v: got %s, %v\nwant %s", interpret, g.logged(), err, c.want)
				}
			}
		})
	}
}

func TestSetupLeavesNoTraceInTheHash(t *testing.T) {
	with := must.Get((&setupGame{module: `let n = 0; export default (w) => w.addSystem(() => w.patch('a', {name: 'stock'}, {n: ++n}))`}).build(t))
	without := must.Get((&setupGame{}).build(t))
	must.Do(stepTimes(with, 3))
	must.Do(stepTimes(without, 3))
	must.Do(without.Patch(without.ID("a"), "stock", value.M("n", value.Int(3))))
	if with.Hash() != without.Hash() {
		t.Error("the hashes differ")
	}
}

func TestSetupSurvivesSavesAndRollbacks(t *testing.T) {
	const module = `const rng = K.createRng(1), S = {name: 'stock'}; let sum = 0;
		export default (w) => {
			const off = w.on('add', (e) => { sum += e.payload });
			w.registerSnapshotProvider('own', () => sum, (saved) => log('load', saved === sum));
			w.addSystem(function first() {
				w.emit('add', rng.int(100));
				if (w.tick === 1) w.addSystem(function second() { w.emit('add', 1); w.patch('a', S, {n: sum}) }, {phase: 'late'});
				if (w.tick === 2) { off(); w.on('add', (e) => { sum += 2 * e.payload }) }
				if (w.tick === 6) { w.removeSystem('second'); w.removeSystem('first') }
			});
		}`
	for _, interpret := range []bool{false, true} {
		g := setupGame{module: module, interpret: interpret}
		w := must.Get(g.build(t))
		var start, middle kernel.Snapshot
		must.Do(w.Snapshot(&start))
		identity := w.Identity()
		must.Do(stepTimes(w, 4))
		if changes := identity.Changes(w.Identity()); len(changes) > 0 {
			t.Errorf("a system added in the run changed the identity: %q", changes)
		}
		must.Do(w.Snapshot(&middle))
		saved, err := w.Save()
		must.Do(stepTimes(w, 6))
		want := w.Hash()
		for _, snapshot := range []*kernel.Snapshot{&start, &middle} {
			must.Do(w.Restore(snapshot))
			must.Do(stepTimes(w, 10-int(w.Tick())))
			if w.Hash() != want || g.logged() != "" {
				t.Errorf("interpret %v: a rollback differs; logged %s", interpret, g.logged())
			}
		}
		if interpret {
			continue // only compiled code can save a function that was made after loading
		}
		must.Do(err)
		other := setupGame{module: module}
		loaded := must.Get(other.build(t))
		must.Do(loaded.Load(saved))
		must.Do(stepTimes(loaded, 6))
		if loaded.Hash() != want || other.logged() != `"load",true` {
			t.Errorf("interpret %v: a load differs; logged %s", interpret, other.logged())
		}
	}
}

func TestSetupHasFloatArrays(t *testing.T) {
	const module = `const sums = new Float32Array(1); export default (w) => w.addSystem(() => { sums[0] += 0.1; log(sums[0]) })`
	first, second := setupGame{module: module, falls: true}, setupGame{module: module, falls: true}
	w, loaded := must.Get(first.build(t)), must.Get(second.build(t))
	must.Do(w.Step())
	must.Do(loaded.Load(must.Get(w.Save())))
	must.Do(loaded.Step())
	if got := first.logged() + " " + second.logged(); got != "0.10000000149011612 0.20000000298023224" {
		t.Errorf("got %s", got)
	}
}

func TestSetupProviderThatThrowsStopsTheRun(t *testing.T) {
	for want, functions := range map[string]string{"cannot save": "fail, () => {}", "could not load": "() => 1, fail"} {
		g := setupGame{module: `const fail = () => { throw new Error('no') }; export default (w) => w.registerSnapshotProvider('own', ` + functions + `)`}
		w := must.Get(g.build(t))
		saved, err := w.Save()
		if err == nil {
			must.Do(w.Load(saved))
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("the save gave %v, want %q", err, want)
		}
		if err := w.Step(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the step gave %v, want %q", err, want)
		}
	}
}

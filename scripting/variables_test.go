package scripting

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// engines has the options that choose each.
var engines = map[string]Options{"interpreted": {Interpret: true}, "compiled": {}}

var testModules = map[string]string{
	"./ids.js":     `let last = 0; export const next = () => ++last; export const seen = [];`,
	"./table.json": `{"rows": [{"hits": 0}, {"hits": 0}]}`,
}

func startWith(t *testing.T, opts Options, scripts []Script) *game {
	t.Helper()
	opts.TypeScript = typescript.Transpile
	opts.Import = func(_, relative string) (string, string, error) { return relative[2:], testModules[relative], nil }
	program, err := Compile(scripts, opts)
	succeed(t, err)
	g := &game{}
	g.World, err = kernel.New(kernel.Config{Warn: func(message string) { g.warnings = append(g.warnings, message) }}, program.Plugin(&g.console))
	succeed(t, err)
	return g
}

func (g *game) savedVariables(t *testing.T) value.Value {
	t.Helper()
	state, err := g.Save()
	succeed(t, err)
	return state.Providers.Get("$variables")
}

// each makes a script of a top level, and of the body of a tick's handler.
func each(top, tick string) string {
	return top + "\nmolen.on('tick', (_, ctx) => { const t = molen.tick, log = (...all) => console.log(all.map(String).join()); " + tick + " });"
}

// keepers are scripts that keep something in variables, with what they log in four ticks.
var keepers = []struct{ name, source, want string }{
	{"a counter", each(`let n = 0; var m = 'a';`, `log(++n, m += n)`), "1,a1; 2,a12; 3,a123; 4,a1234"},
	{"odd numbers", each(`let all = [];`, `log(all.map((x) => Object.is(x, -0) ? '-0' : String(x)).join('|'), 1 in all);
		all = [[NaN, , -0], [Infinity, undefined, -Infinity], [null, true, '\ud800'.length]][t % 3]`), ",false; NaN||-0,false; Infinity|undefined|-Infinity,true; null|true|1,true"},
	{"sharing and cycles", each(`let a, b;`, `if (!a) { a = { n: 0 }; a.self = a; b = [a, a]; } log(++b[0].self.n, b[1] === a)`), "1,true; 2,true; 3,true; 4,true"},
	{"objects of the top level", each(`const units = [{ hp: 1 }, { hp: 2 }]; let best;`, `log(units.indexOf(best)); best = units[t % 2]; log(best.hp *= 2); units.reverse()`),
		"-1; 2; 1; 4; 0; 8; 1; 16"},
	{"the order of members", each(`const o = { a: 1, b: 2 };`, `delete o.a; o[9 - t] = o['é' + t] = o.a = t; log(Object.keys(o).join(''))`),
		"9baé0; 89bé0aé1; 789bé0é1aé2; 6789bé0é1é2aé3"},
	{"maps and sets", each(`const key = {}, m = new Map([[key, 0]]); let s;`, `s ??= new Set(); s.add(t % 2).add(key); m.set(key, m.get(key) + 1).set(NaN, t); log(m.get(key), m.size, s.size)`),
		"1,2,2; 2,2,3; 3,2,3; 4,2,3"},
	{"closures of the top level", each(`const counter = (n) => ({ up: () => ++n, get: () => n }), a = counter(0), b = counter(10);
		const steps = []; for (let i = 0; i < 2; i++) steps.push(() => i += 2);`, `a.up(); log(a.get(), b.up(), steps[t % 2]())`), "1,11,2; 2,12,3; 3,13,4; 4,14,5"},
	{"a handler's own variable", `{ let n = 0; molen.on('tick', () => console.log(++n)); }`, "1; 2; 3; 4"},
	{"closures in every kind of scope", each(`const all = [];
		function withDefault(n = 0, up = () => ++n) { return up; } all.push(withDefault());
		try { throw { c: 0 }; } catch ({ c }) { all.push(() => ++c); }
		new (class extends Object { constructor(...rest) { super(); this.n = 0; all.push(() => rest[0] = ++this.n); } })();
		try { throw 0; } catch (e) { all.push(() => ++e); }
		for (let k of [0]) all.push(() => ++k);
		[0].forEach((c) => all.push(() => ++c));
		all.push((class Named { static n = 0; static up = () => ++Named.n; }).up);`, `log(all.map((f) => f()).join(''))`), "1111111; 2222222; 3333333; 4444444"},
	{"setup", `globalThis.setup = (m) => { let n = 0; m.on('tick', () => console.log(++n)); };`, "1; 2; 3; 4"},
	{"classes", each(`class A { static made = 0; n = ++A.made; get twice() { return 2 * this.n; } } class B extends A {} const all = [];`,
		`all.push(new B()); log(all.map((b) => b.twice).join(''), all[0] instanceof B)`), "2,true; 24,true; 246,true; 2468,true"},
	{"private fields", each(`class A { #by = 2; static #all = 0; #step() { return this.#by; } #n = 0; up() { A.#all++; return (this.#n += this.#step()) + ':' + A.#all; } } const a = new A(); let b;`,
		`b ??= new A(); log(a.up(), b.up())`), "2:1,2:2; 4:3,4:4; 6:5,6:6; 8:7,8:8"},
	{"this in a field", `molen.on('tick', new (class { n = 0; run = () => console.log(++this.n); })().run);`, "1; 2; 3; 4"},
	{"functions as values", each(`const idle = () => walk, walk = () => idle; let mode = idle, round;`, `mode = mode(); log(mode.name, round?.(1.5)); round = t % 2 ? Math.floor : molen.math.abs`),
		"walk,undefined; idle,1.5; walk,1; idle,1.5"},
	{"errors and regexps", each(`const word = /\w/g; let e, digit;`, `e ??= new RangeError('far'); digit ??= /\d/gi; log(word.exec('abcd')[0], digit.exec('1234')[0], e instanceof RangeError, e.message)`),
		"a,1,true,far; b,2,true,far; c,3,true,far; d,4,true,far"},
	{"freezing", each(`const o = { n: 1 }; let list = [];`, `log(Object.isFrozen(o), Object.isFrozen(list), Object.isSealed(list)); Object.freeze(o); list = (t % 2 ? Object.seal : Object.freeze)([t])`),
		"false,false,false; true,true,true; true,false,true; true,true,true"},
	{"modules", each(`import { next, seen } from './ids.js'; import table from './table.json';`, `seen.push(next()); log(seen.join(''), ++table.rows[1].hits)`), "1,1; 12,2; 123,3; 1234,4"},
	{"views", each(`molen.spawn({ body: { pos: [0] } }, 'e'); let last, pos;`, `if (t === 2) molen.set('e', 'body', { pos: [1] });
		log(molen.get('e', 'body') === last, last?.pos === pos, pos); last = molen.get('e', 'body'); pos = last.pos`), "false,true,undefined; true,true,0; false,true,0; true,true,1"},
	{"a view from loading", each(`molen.spawn({ body: { x: 0 } }, 'e'); const first = molen.get('e', 'body');`, `molen.set('e', 'body', { x: t === 1 ? 1 : 0 }); log(molen.get('e', 'body') === first)`),
		"true; false; false; false"},
	{"the state's view", each(`let last;`, `if (t === 1) molen.setState({ n: 1 }); log(molen.state === last); last = molen.state`), "false; false; true; true"},
	{"what the host gives", each(`molen.spawn({ body: {} }, 'e'); let q, was, part;`, `log(q?.ids(), was?.tick, was?.rng === ctx.rng, part === molen.match.seats);
		q = molen.query('body'); was = ctx; part = molen.match.seats`), "undefined,undefined,false,false; e,0,true,true; e,1,true,true; e,2,true,true"},
	{"later handlers", each(`const one = () => console.log('one'), two = () => console.log('two'); let stop;`,
		`if (t === 0) { stop = molen.on('ping', two); molen.on('ping', one); } if (t >= 2) stop(); molen.emit('ping')`), "two; one; two; one; one; one"},
	{"what only goja has", each(`const grid = new Int16Array(2), tag = Symbol('tag'), o = {}; let big = 1n, bytes, own;`,
		`bytes ??= [grid.subarray(0, 1), new DataView(new Uint8Array(2).buffer)]; bytes[1].setInt8(0, bytes[1].getInt8(0) - 1); own ??= Symbol.for('own'); grid[0]++; o[tag] = o[own] = (o[tag] ?? 0) + 1; globalThis.n = (globalThis.n ?? 0) + 1;
		log(bytes[0][0], bytes[1].getInt8(0), big *= 3n, o[Symbol.for('own')], globalThis.n)`), "1,-1,3,1,1; 2,-2,9,2,2; 3,-3,27,3,3; 4,-4,81,4,4"},
	{"behind a proxy, a WeakMap and bind", each(`const p = new Proxy({ n: 0 }, {}), key = {}, w = new WeakMap().set(key, { n: 0 }), up = function () { return ++this.n; }.bind({ n: 0 });`,
		`log(++p.n, ++w.get(key).n, up())`), "1,1,1; 2,2,2; 3,3,3; 4,4,4"},
}

func TestVariablesSurviveALoad(t *testing.T) {
	for _, k := range keepers {
		t.Run(k.name, func(t *testing.T) {
			for from, first := range engines {
				for to, second := range engines {
					t.Log(from, "to", to)
					straight, g := startWith(t, first, lettered(k.source)), startWith(t, first, lettered(k.source))
					var logs []string
					for i := range 4 {
						logs = append(logs, g.run(t, 1).logged())
						g = g.reload(t, startWith(t, []Options{second, first}[i%2], lettered(k.source)))
						equal(t, g.savedVariables(t).String(), straight.run(t, 1).savedVariables(t).String())
						equal(t, fmt.Sprint(g.warnings), "[]")
					}
					equal(t, straight.logged(), k.want)
					equal(t, strings.Join(logs, "; "), k.want)
				}
			}
		})
	}
}

func TestVariablesSurviveRestoresInAnyOrder(t *testing.T) {
	for _, k := range keepers {
		for name, opts := range engines {
			t.Run(k.name+"/"+name, func(t *testing.T) {
				g := startWith(t, opts, lettered(k.source))
				var snapshots [4]kernel.Snapshot
				var states [4]*kernel.State
				var logs [4]string
				for i := range snapshots {
					succeed(t, g.Snapshot(&snapshots[i]))
					logs[i] = g.run(t, 1).logged()
				}
				equal(t, strings.Join(logs[:], "; "), k.want)
				for i := range snapshots {
					var err error
					states[i], err = snapshots[i].Save()
					succeed(t, err)
				}
				for _, i := range []int{2, 0, 3, 1, 1} {
					succeed(t, g.Restore(&snapshots[i]))
					equal(t, g.savedVariables(t).String(), states[i].Providers.Get("$variables").String())
					equal(t, g.run(t, 4-i).logged(), strings.Join(logs[i:], "; "))
					succeed(t, g.Load(states[3-i]))
					g.forgetHistory()
					equal(t, g.run(t, 1).logged(), logs[3-i])
				}
			})
		}
	}
}

func TestOnlyACompiledScriptLoadsClosuresMadeLater(t *testing.T) {
	source := lettered(each("let get;", `if (t === 0) {
		let n = 0; get = () => n;
		const stop = molen.on('ping', () => { if (++n === 3) stop(); });
	} molen.emit('ping'); log(get())`))
	g, logs := startWith(t, engines["compiled"], source), []string{}
	for range 4 {
		logs = append(logs, g.run(t, 1).logged())
		g = g.reload(t, startWith(t, engines["compiled"], source))
	}
	equal(t, strings.Join(logs, ""), "1233")
	state, err := g.Save()
	succeed(t, err)
	if err := startWith(t, engines["interpreted"], source).Load(state); err == nil || !strings.Contains(err.Error(), "only a compiled script can") {
		t.Errorf("got %v", err)
	}
}

// The interpreter keeps no names for a function that seems to be passed to a built-in, or
// that is in a switch with declarations.
func TestClosuresWithoutNamesAreSaved(t *testing.T) {
	source := lettered(each(`const up = ((n) => ({ map: (f) => f }).map(() => ++n))(0); let down;
		switch (1) { case 1: let n = 0; { let m = 0; down = () => --n + --m; } }`, "log(up(), down())"))
	for _, opts := range engines {
		equal(t, startWith(t, opts, source).run(t, 2).reload(t, startWith(t, opts, source)).run(t, 1).logged(), "3,-6")
	}
}

func TestOnlyWhatHasChangedIsSaved(t *testing.T) {
	source := each(`const table = [1, 2, 3], units = [{}, {}]; let n = 0, best;`, `n = t % 2; table[0] = 1; best = n ? units[1] : undefined`)
	for _, opts := range engines {
		g := startWith(t, opts, lettered(source))
		equal(t, g.run(t, 1).savedVariables(t).Defined(), false)
		equal(t, g.run(t, 1).savedVariables(t).Get("scripts").Get("a").Get("nodes").String(),
			`[{"at":["n"],"variable":true,"kind":"variable","elements":[1]},{"at":["best"],"variable":true,"kind":"variable","elements":[{"node":2}]},{"at":["units",1]}]`)
		constant := startWith(t, opts, lettered(each("", ""))).run(t, 2)
		equal(t, g.Hash(), constant.Hash())
		equal(t, g.Checksum(), constant.Checksum())
		equal(t, g.run(t, 1).savedVariables(t).Defined(), false)
	}
}

func TestWideElementsAreSavedLittleEndian(t *testing.T) {
	g := startWith(t, engines["interpreted"], lettered(each("const cells = new Int16Array(1);", "cells[0] = 0x0102"))).run(t, 1)
	equal(t, g.savedVariables(t).Get("scripts").Get("a").Get("nodes").At(0).Get("data").Text(), base64.StdEncoding.EncodeToString([]byte{2, 1}))
}

func TestLongChainsAreSavedFlat(t *testing.T) {
	source := each(`let old = null, fresh = null; for (let i = 0; i < 5000; i++) old = { next: old, n: 0 };`, `let sum = 0;
		for (let o = old; o; o = o.next) { sum += ++o.n; fresh = { next: fresh }; } for (let o = fresh; o; o = o.next) sum++; log(sum)`)
	for _, opts := range engines {
		g := startWith(t, opts, lettered(source)).run(t, 1)
		if saved := g.savedVariables(t); saved.Depth() > 10 || len(saved.String()) > 300*10_000 {
			t.Errorf("10,000 objects nest %d deep, in %d bytes", saved.Depth(), len(saved.String()))
		}
		equal(t, g.reload(t, startWith(t, opts, lettered(source))).run(t, 1).logged(), "20000")
	}
}

func TestVariablesUnderAnotherTextOrConfig(t *testing.T) {
	source := each(`const units = config.names.map((name) => ({ name, hits: 0 })); let n = 0;`, `log(++n, units[1] && ++units[1].hits, units.length)`)
	configured := func(source, names string) []Script {
		return []Script{{ID: "a", Source: source, Checkpoint: true, Config: value.MustParse(`{"names": ` + names + `}`)}}
	}
	for _, opts := range engines {
		saved := startWith(t, opts, configured(source, `["a", "b"]`)).run(t, 2)
		for _, c := range []struct{ source, names, want, warning string }{
			{source, `["a", "b", "c"]`, "3,3,3", ""},
			{source, `["a"]`, "1,undefined,1", `script "a": its variables start afresh, since the top level no longer makes what was at ["units",1]`},
			{source + "\n", `["a", "b"]`, "1,1,2", `script "a": its variables start afresh, since its text has changed since the save`},
		} {
			g := saved.reload(t, startWith(t, opts, configured(c.source, c.names)).run(t, 1))
			g.logged()
			equal(t, g.run(t, 1).logged(), c.want)
			equal(t, strings.Join(g.warnings, "; "), c.warning)
		}
	}
}

func TestWhatCannotBeSavedIsNamed(t *testing.T) {
	for _, c := range []struct {
		top, tick, want string
		restores        bool // a snapshot holds it all the same
	}{
		{"\nlet todo;", "todo ??= { list: [((n) => () => ++n)(0)] }; log(todo.list[0]())", "a.js:2:5: the variable todo.list[0] holds a function that the interpreter made after loading", true},
		{"", "if (!t) { let n = 0;\nmolen.on('ping', () => log(++n)); } molen.emit('ping')", "a.js:3:18: a handler is a function that the interpreter made after loading", true},
		{"const walk = (function* () { for (let n = 1; ; n++) yield n; })();", "log(walk.next().value)", "a.js:1:7: the variable walk holds a running generator that has changed since loading", true},
		{"const next = (() => {\n  let keys; return () => (keys ??= new Set([1, 2, 3]).keys()).next().value; })();", "log(next())", "a.js:2:7: the variable keys holds an iterator", true},
		{"const seen = new WeakSet();", "seen.add({})", "a.js:1:7: the variable seen holds a WeakMap or a WeakSet", false},
		{"const odd = [1, 3, 5].values().drop(1);", "odd.next()", "a.js:1:7: the variable odd holds an iterator", false},
	} {
		g := startWith(t, engines["interpreted"], lettered(each(c.top, c.tick))).run(t, 1)
		refused := func(err error) {
			t.Helper()
			if err == nil || !strings.HasPrefix(err.Error(), `script "a": `+c.want) || !strings.HasSuffix(err.Error(), "which cannot be saved") {
				t.Errorf("got %v, want %s", err, c.want)
			}
		}
		_, err := g.Save()
		refused(err)
		var snapshot kernel.Snapshot
		if err = g.Snapshot(&snapshot); !c.restores {
			refused(err)
			continue
		}
		equal(t, g.run(t, 2).logged(), "1; 2; 3")
		succeed(t, errors.Join(err, g.Restore(&snapshot)))
		equal(t, g.run(t, 2).logged(), "2; 3")
	}
}

func TestWhatNoFunctionUsesNeedNotBeSaveable(t *testing.T) {
	g := startWith(t, engines["interpreted"], lettered(each(`const spent = [1].values().drop(0), seen = new WeakSet();
		const next = (() => { const other = [1].values().drop(0); let n = other.next().value; return () => n++; })();`, "log(next())"))).run(t, 1)
	succeed(t, g.Snapshot(&kernel.Snapshot{}))
	equal(t, g.savedVariables(t).Get("scripts").Get("a").Get("nodes").Len(), 1)
}

func TestAReloadStartsVariablesAfresh(t *testing.T) {
	other := each("let n = 0;", "log('b', ++n)")
	for _, opts := range engines {
		g := startWith(t, opts, lettered(each("let n = 0; const seen = new WeakSet();", "if (t) seen.add({}); log('old', ++n)"), other)).run(t, 1)
		var before kernel.Snapshot
		succeed(t, g.Snapshot(&before))
		g.run(t, 1).logged()
		next, err := Compile(lettered(each("let n = 10;", "log('new', ++n)"), other), opts)
		succeed(t, err)
		succeed(t, next.Reload(g.World))
		g.forgetHistory()
		equal(t, g.run(t, 1).logged(), "b,3; new,11")
		succeed(t, g.Snapshot(&kernel.Snapshot{}))
		succeed(t, g.Restore(&before))
		equal(t, g.run(t, 1).logged(), "b,2; new,11")
	}
}

func TestDamagedVariablesAreRefused(t *testing.T) {
	for nodes, want := range map[string]string{
		`3`:                             "nodes: invalid value; expected an array",
		`[{}]`:                          `nodes[0]: expected "at" or "kind"`,
		`[{"kind": "widget"}]`:          "nodes[0].kind",
		`[{"at": [1.5]}]`:               "nodes[0].at[0]: invalid value; expected a name or an index",
		`[{"at": ["next"], "from": 0}]`: "nodes[0].from",
		`[{"kind": "variable"}]`:        "expected the one value of a variable",
		`[{"kind": "array", "elements": [{"node": 7}]}]`:                                             "the index of one of the 1 nodes",
		`[{"kind": "array", "elements": [{"holes": 1e12}]}]`:                                         "a number of holes",
		`[{"kind": "array", "members": [["0", 1]]}]`:                                                 `member "0"`,
		`[{"kind": "map", "elements": [1]}]`:                                                         "a value for each key",
		`[{"kind": "object", "members": [["a", 1], ["a", 2]]}]`:                                      "a key that no other member has",
		`[{"kind": "object", "members": [["a", 1, 8, 2, null]]}]`:                                    "functions as the getter",
		`[{"kind": "object", "prototype": {"node": 0}}]`:                                             "in a circle",
		`[{"kind": "regexp", "label": "g/a"}]`:                                                       "lastIndex",
		`[{"kind": "builtin", "path": ["eval"]}]`:                                                    "cannot load",
		`[{"kind": "native", "host": {"unsubscribe": 4}}]`:                                           "the index of the handler",
		`[{"kind": "view", "data": {}}, {"kind": "view", "whole": 0, "path": ["a"]}]`:                "nodes[1].path",
		`[{"kind": "variable", "elements": [1]}, {"kind": "array", "elements": [{"node": 0}]}]`:      "expected a value, got a variable",
		`[{"at": ["n"], "variable": true, "kind": "variable", "elements": [9]}, {"kind": "native"}]`: "nodes[1].host",
	} {
		for name, opts := range engines {
			g := startWith(t, opts, lettered(each("let n = 0;", "log(++n)"))).run(t, 1)
			state, err := g.Save()
			succeed(t, err)
			saved := state.Providers.Get("$variables")
			script := saved.Get("scripts").Get("a").With(value.M("nodes", value.MustParse(nodes)))
			state.Providers = state.Providers.With(value.M("$variables", saved.With(value.M("scripts", value.Object(value.M("a", script))))))
			if err := g.run(t, 1).Load(state); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %s: got %v, want %s", name, nodes, err, want)
			}
			equal(t, g.run(t, 1).logged(), "1; 2; 3")
		}
	}
}

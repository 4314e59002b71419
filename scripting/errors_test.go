package scripting

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestErrorsSayWhere(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"a.js", "let a;\nlet b = ;", "a.js:2:9: SyntaxError: Unexpected token ;"},
		{"a.js", "\ufefflet a;\r\n'🦊'; a.b", "a.js:2:8: TypeError: Cannot read property 'b' of undefined"},
		{"", "throw new Error('no')", "<inline>:1:7: Error: no"},
		{"a.js", "throw { code: 7 }", "a.js:1:1: threw {code: 7}"},
		{"a.js", "throw { get x() { throw 1 } }", "a.js:1:1: threw a value that cannot be shown"},
		{"a.js", "const f = () => 2 ** nothing;\nf()", "a.js:1:22: ReferenceError: nothing is not defined (called from a.js:2:2)"},
		{"a.js", "molen.spwan({})", `a.js:1:12: TypeError: Object has no member 'spwan'; did you mean "spawn"?`},
		{"a.js", "Math.random()", "a.js:1:12: TypeError: Object has no member 'random'; use molen.rng(), which the seed decides"},
		{"a.js", "molen.spawn('lorry')", `a.js:1:12: molen.spawn: unknown "lorry"`},
		{"a.js", "import a from 'b'", `a.js:1:15: cannot import "b": expected a path that starts with "./" or "../"; a script imports files of its project, not packages`},
		{"a.ts", "interface A {\n  b: number\n}\n\nconst a = undefined as A;    a.b", "a.ts:5:32: TypeError: Cannot read property 'b' of undefined"},
		{"a.ts", "\nenum A {}", "a.ts:2:1: an enum is not just type syntax; use an object with `as const`"},
	} {
		_, err := build([]Script{{ID: "s", File: c.file, Source: c.source}})
		equal(t, fmt.Sprint(err), `script "s": `+c.want)
	}
}

func TestCompileRefuses(t *testing.T) {
	_, err := compileChecked([]Script{{ID: "a"}, {ID: "a"}}, Options{})
	equal(t, fmt.Sprint(err), `script "a": another script has this id`)
	_, err = compileChecked([]Script{{ID: "a", File: "a.ts"}}, Options{})
	equal(t, strings.Contains(fmt.Sprint(err), "without TypeScript"), true)
}

func TestAnErrorNamesEachScriptThatItPasses(t *testing.T) {
	g := start(t, lettered("molen.on('tick', () => molen.emit('x'))", "molen.on('x', () => {\n  throw new Error('no') })"))
	equal(t, fmt.Sprint(g.Step()), `tick 0, system "scripts": script "a": a.js:1:34: molen.emit: script "b": b.js:2:9: Error: no`)
}

func TestAnErrorNamesTheEntity(t *testing.T) {
	for _, c := range [][2]string{
		{"for (const [id] of molen.query('c')) if (id === 'one') throw 1", `threw 1 (last entity touched: "one")`},
		{"molen.get('gone', 'c').hp", `of undefined (last entity touched: "gone")`},
		{"molen.has('one', 'c'); molen.emit('x'); throw 1", `threw 1 (last entity touched: "one")`},
		{"molen.emit('x'); throw 1", "threw 1"},
	} {
		g := start(t, lettered("molen.spawn({ c: {} }, 'one'); molen.spawn({ c: {} }, 'two'); molen.on('x', () => molen.exists('two'))",
			"molen.on('tick', () => {"+c[0]+"})"))
		if got := fmt.Sprint(g.Step()); !strings.HasSuffix(got, c[1]) {
			t.Errorf("got %s, want it to end with %s", got, c[1])
		}
	}
}

func TestLimitsCannotBeCaught(t *testing.T) {
	const steps, depth = "more than 100000 steps", "more than 1000 deep"
	for _, c := range [][2]string{
		{"for (;;);", steps},
		{"do {} while (true)", steps},
		{"while (true) try { continue } catch {}", steps},
		{"const f = (n) => n && f(n - 1) + f(n - 1); f(60)", steps},
		{"for (const _ of (function* () { try { for (;;) yield } finally { console.log('cleaned') } })());", steps},
		{"for (const _ of { [Symbol.iterator]: () => ({ next: () => ({}), return() { console.log('closed') } }) });", steps},
		{"(function* () { for (;;); })().next()", steps},
		{"molen.emit('spin')", steps},
		{"(function f() { f() })()", depth},
		{"(function f() { [0].map(f) })()", "built-ins and generators nest"},
		{"(function* f() { yield* f() })().next()", "generators nest"},
		{"molen.emit('dive')", depth},
		{"molen.emit('echo')", `event "echo" is nested`},
	} {
		t.Run(c[0], func(t *testing.T) {
			g := start(t, withoutCheckpoint(lettered(`let armed = true; molen.on('tick', () => {
					if (!armed) return console.log('recovered', [...(function* () { yield 1 })()]);
					armed = false;
					try { `+c[0]+` } catch { console.log('caught') } finally { console.log('finally') }
				})`, `molen.on('spin', () => { for (;;); });
				molen.on('dive', function f() { f() });
				molen.on('echo', () => { try { molen.emit('echo') } catch {} })`)))
			var snapshot kernel.Snapshot
			succeed(t, g.Snapshot(&snapshot))
			err := g.Step()
			if text := fmt.Sprint(err); !errors.Is(err, kernel.ErrLimit) || !strings.Contains(text, c[1]) || !strings.Contains(text, ".js:") || len(text) > 300 {
				t.Errorf("got %v, want a short error with a place and %q", err, c[1])
			}
			succeed(t, g.Restore(&snapshot))
			equal(t, g.run(t, 1).logged(), "recovered [1]")
		})
	}
}

func TestALimitHoldsThoughGoIgnoresIt(t *testing.T) {
	careless := kernel.Plugin{Name: "careless", Setup: func(w *kernel.World) error {
		w.On("x", func(e *kernel.Event) error { _ = w.Emit("dive", value.Value{}); return nil })
		return nil
	}}
	g := start(t, lettered("molen.on('dive', function f() { f() }); molen.on('tick', () => { molen.emit('x'); console.log('on') })"), careless)
	equal(t, errors.Is(g.Step(), kernel.ErrLimit), true)
	equal(t, g.logged(), "")
}

func TestAPanicInAVerbFaultsOnlyTheWorld(t *testing.T) {
	broken := kernel.Plugin{Name: "broken", Verbs: []*kernel.Verb{kernel.DefineVerb("crash()", "", func(*kernel.World) error { panic("bug") })}}
	g := start(t, withoutCheckpoint(lettered("let n = 0; molen.on('tick', () => { try { if (!n++) molen.crash() } catch {} console.log(n) })")), broken)
	var snapshot kernel.Snapshot
	succeed(t, g.Snapshot(&snapshot))
	equal(t, errors.As(g.Step(), new(*kernel.Panic)), true)
	succeed(t, g.Restore(&snapshot))
	equal(t, g.run(t, 1).logged(), "2")
}

func TestErrorsHoldNoAddresses(t *testing.T) {
	const want = "TypeError: Cannot convert object to primitive value"
	g := start(t, lettered(`
		try { config + 1 } catch (e) { console.log(e.stack.split('\n')[0]) }
		try { String(Object.create(null)) } catch ({ name, message }) { console.log(name + ': ' + message) }
		molen.on('tick', () => 'a' + config)`))
	equal(t, g.logged(), want+"; "+want)
	equal(t, strings.HasSuffix(fmt.Sprint(g.Step()), want), true)
}

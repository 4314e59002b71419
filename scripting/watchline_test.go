package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/typescript"
)

// watchedLine returns the number of the line that ends in "// here".
func watchedLine(source string) int {
	before, _, _ := strings.Cut(source, "// here")
	return strings.Count(before, "\n") + 1
}

func compileWith(t *testing.T, opts Options, main Script, files map[string]string) *Program {
	t.Helper()
	opts.TypeScript = typescript.Transpile
	opts.Import = func(_, relative string) (string, string, error) {
		return "game/" + relative[2:], files[relative[2:]], nil
	}
	program, err := Compile([]Script{main}, opts)
	succeed(t, err)
	return program
}

// visitsOf returns the variables of each visit in the first tick. It checks that watching
// changes neither the steps, the state nor what is logged.
func visitsOf(t *testing.T, program *Program, file string, line int) string {
	t.Helper()
	var visits []string
	watching, err := program.WatchLine(file, line, func(v Visit) {
		var shown []string
		for _, variable := range v.Variables() {
			if variable.Outer {
				variable.Name = "^" + variable.Name
			}
			shown = append(shown, variable.Name+"="+variable.Text)
		}
		visits = append(visits, strings.Join(shown, " "))
	})
	succeed(t, err)
	equal(t, fmt.Sprint(watching.Fallbacks()), fmt.Sprint(program.Fallbacks()))
	var outcomes [2]string
	for i, p := range []*Program{program, watching} {
		g := &game{}
		g.World, err = kernel.New(kernel.Config{}, p.Plugin(&g.console))
		succeed(t, err)
		logged, steps := g.run(t, 1).logged(), g.stepsUsed()
		state, err := g.Save()
		if err != nil {
			outcomes[i] = fmt.Sprint(logged, steps, err)
		} else {
			outcomes[i] = fmt.Sprint(logged, steps, g.Checksum(), state.Providers)
		}
	}
	equal(t, outcomes[1], outcomes[0])
	return strings.Join(visits, "; ")
}

func TestWatchLineShowsTheVariablesThatHaveValues(t *testing.T) {
	for _, c := range [][2]string{
		{`const a = 1; let b = 'x';
			b += a; // here
			const later = 2; var hoisted = 3;`, `a=1 b="x" hoisted=undefined`},
		{`for (let i = 0; i < 2; i++) {
			const twice = 2 * i;
			if (twice) continue; // here
		}`, `i=0 twice=0; i=1 twice=2`},
		{`let n = 0;
			for (const k of [5, 6]) n += k; // here`, `n=0; n=0 k=5; n=5 k=6`},
		{`const a = 1; if (!a) console.log(0);
			else console.log(a); // here`, `a=1`},
		{`const a = 1; if (!a) console.log(0);
			else if (a > 1) console.log(a); // here`, `a=1`},
		{`let n = 0; do
			n++; // here
			while (n < 2);`, `n=0; n=1`},
		{`const a = 1;
			({ a }).a; // here`, `a=1`},
		{`const x = 1; {
			console.log(0); // here
			const x = 2; }`, ``},
		{`const x = 1; { const x = 2;
			console.log(x); // here
			}`, `x=2`},
		{`const used = 3, unused = 4, f = () => 1; [7].map((v, i) =>
			v + used + f()); // here`, `v=7 i=0 ^used=3`},
		{`function early(read) {
			return read && late; // here
			} early(false); const late = 1; early(true);`, `read=false; read=true ^late=1`},
		{`for (const n of [1, 0]) switch (n) { case 0: let s = 'set';
			case 1: console.log(n); } // here`, `n=1; n=0 s="set"`},
		{`let n = 0; outer:
			while (n < 2) { // here
			n++; continue outer; }`, `n=0`},
		{`try { throw new RangeError('far'); } catch (e) {
			console.log(0); // here
			}`, `e=RangeError {message: "far"}`},
		{`class A { constructor() { this.a = 1; } } class B extends A { constructor(n) {
			super(); // here
			this.n = n; } } new B(2);`, `n=2`},
		{`class A { hp = 1; hit(n) {
			this.hp -= n; // here
			} } new A().hit(2);`, `this=A {hp: 1} n=2`},
		{`const o = { get loud() { console.log('getter'); return 1; }, f() {} };
			console.log(0); // here`, `o={loud: [Getter], f: [Function]}`},
		{`const m = new Map([[1, new Set(['a'])]]), odd = [NaN, -0, -1 / 0, undefined, null, true];
			console.log(0); // here`, `m=Map {1 => Set {"a"}} odd=[NaN, -0, -Infinity, undefined, null, true]`},
		{`molen.spawn({ cargo: { size: [1, 2] } }, 'c'); const view = molen.get('c', 'cargo');
			console.log(0); // here`, `view={size: [1, 2]}`},
		{`const ring = {}; ring.next = ring;
			console.log(0); // here`, `ring={next: {next: {next: {next: {…1 more}}}}}`},
		{`const long = Array(1000).fill(0), text = 'é'.repeat(1000);
			console.log(0); // here`, `long=[` + strings.Repeat("0, ", 32) + `…968 more] text="` + strings.Repeat("é", 100) + `…"`},
		{`const p = new Proxy({}, { ownKeys() { console.log('trap'); return []; } }), big = 2n, s = Symbol('s');
			console.log(Object.keys(globalThis)); // here`, `p=[Proxy] big=2n s=Symbol(s)`},
	} {
		source := "molen.on('tick', () => {\n" + c[0] + "\n});"
		for _, file := range []string{"a.js", "a.ts", ""} {
			for _, opts := range bothEngines() {
				program := compileWith(t, opts, Script{ID: "a", File: file, Source: source}, nil)
				if got := visitsOf(t, program, "a", watchedLine(source)); got != c[1] {
					t.Errorf("%s in %q with %+v:\n got %s\nwant %s", c[0], file, opts, got, c[1])
				}
			}
		}
	}
}

func bothEngines() []Options { return []Options{{}, {Interpret: true}} }

func TestWatchLineFollowsImportsAndTypes(t *testing.T) {
	const lib = `import { base } from './base.js';
		interface Hit { amount: number }
		let total = 0;
		export function damage(hit: Hit): number {
			const total2 = total, scale = 2;
			{ const scale = base;
			total += hit.amount * scale + total2; // here
			}
			return total * scale;
		}`
	files := map[string]string{"lib.ts": lib, "base.js": "export const base = 10;"}
	main := Script{ID: "a", File: "game/a.ts", Checkpoint: true, Source: `import { damage } from './lib.ts';
		molen.on('tick', () => console.log(damage({ amount: 1 }), damage({ amount: 2 })));`}
	for _, opts := range bothEngines() {
		program := compileWith(t, opts, main, files)
		for _, name := range []string{"game/lib.ts", "lib.ts", "./game/lib.ts", `game\lib.ts`, "/home/game/lib.ts"} {
			equal(t, visitsOf(t, program, name, watchedLine(lib)),
				"hit={amount: 1} total2=0 scale=10 ^total=0; hit={amount: 2} total2=10 scale=10 ^total=10")
		}
		for _, c := range []struct {
			file string
			line int
			want string
		}{
			{"lib.ts", 4, "no statement begins at lib.ts:4; the nearest is on line 5"},
			{"lib.ts", 99, "no statement begins at lib.ts:99; the nearest is on line 9"},
			{"lob.ts", 1, `no script has the file or the id "lob.ts"; did you mean "lib.ts"?`},
			{"ib.ts", 1, `no script has the file or the id "ib.ts"; did you mean "lib.ts"?`},
		} {
			_, err := program.WatchLine(c.file, c.line, nil)
			equal(t, fmt.Sprint(err), c.want)
		}
	}
}

func TestWatchLineOutlastsAReloadAndARollback(t *testing.T) {
	version := func(opts Options, step int) *Program {
		source := fmt.Sprintf("const step = %d;\nmolen.on('tick', () => {\nmolen.setState({ n: step });\n});", step)
		return compileWith(t, opts, lettered(source)[0], nil)
	}
	for _, opts := range bothEngines() {
		var seen []string
		watching, err := version(opts, 1).WatchLine("a.js", 3, func(v Visit) { seen = append(seen, fmt.Sprint(v.Tick, ":", v.Variables()[0].Value)) })
		succeed(t, err)
		g := &game{}
		g.World, err = kernel.New(kernel.Config{}, watching.Plugin(nil))
		succeed(t, err)
		var start kernel.Snapshot
		succeed(t, g.Snapshot(&start))
		succeed(t, g.run(t, 1).Restore(&start))
		succeed(t, version(opts, 2).Reload(g.run(t, 1).World))
		g.run(t, 1)
		equal(t, strings.Join(seen, " "), "0:1 0:1 1:2")
	}
}

func TestAHandlerFromAKeyframeIsWatchedWithoutALine(t *testing.T) {
	scripts := lettered("const late = () => {};\nmolen.on('tick', () => { if (molen.tick === 0) molen.on('tick', late); });")
	into := start(t, scripts)
	var seen []string
	watched, _ := kernel.Lookup[tooling.Scripts](into.World)
	watched.WatchHandlers(func(r tooldata.Registration) { seen = append(seen, r.Event+"@"+r.At) }, func() {})
	start(t, scripts).run(t, 1).reload(t, into).run(t, 1)
	equal(t, strings.Join(seen, " "), "tick@a.js:2 tick@")
}

package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// These are what the generator has found in errors. The values are in testdata/cases/agreement.js.
func TestBothEnginesFailAtOneLine(t *testing.T) {
	const tooLong = "limit exceeded: an array is longer"
	for _, c := range []struct{ source, want string }{
		{"Array.from('a'.repeat(2000))", "a.js:1: " + tooLong},
		{"new Set('a'.repeat(2000))", "a.js:1: " + tooLong},
		{"Math.max.apply(0, 'a'.repeat(2000))", "a.js:1: " + tooLong},
		{"class A { #a; f() { this.#a &&=\nmolen } }\nnew A().f.call({})", "a.js:1: TypeError: Cannot read private"},
		{"class A { #a; f() { this.#a ||=\nmolen } }\nnew A().f.call({})", "a.js:1: TypeError: Cannot read private"},
		{"class A { #a; f() { this\n.#a += 1 } }\nnew A().f.call({})", "a.js:1: TypeError: Cannot read private"},
		{"class A { get a() { throw 1 } }\nclass B extends A { f(x) { x; super\n.a += 1 } }\nnew B().f()", "(called from a.js:2, a.js:4)"},
		{"let o = Object.create(null), p = {};\n({ [o]:\np.a = 1 } = 1)", "a.js:2: TypeError: Cannot convert object"},
		{"let x, o = {}; { const x = 1 }\nx =\n([...o.p] = 0)", "a.js:3: TypeError: object is not iterable"},
		{"let x, o = {}; { const x = 1 }\nString(\n([x, x = 1] = ([, ...o\n.m] = 1)))", "a.js:3: TypeError: object is not iterable"},
		{"let x;\nx =\n((\nundefined).p ??= 1)", "a.js:4: TypeError: Cannot convert undefined"},
		{"(class { static p =\n[1].every(1);\n[undefined]() {} })", "(called from a.js:3)"},
		{"class A { get g() { throw 1 } }\nString(new A(\n).g?.(...[]))", "(called from a.js:3)"},
		{"class A { get g() { throw 1 } }\nString(new A(\n)['g']?.(...[]))", "(called from a.js:3)"},
		{"class A extends Object { f() { return super[\nString(1) && Object.create(null)] } }\nnew A().f()", "a.js:1: TypeError: Cannot convert object"},
		{"const o = { k: Object.create(null) };\nString(o[\no.k](1))", "a.js:3: TypeError: Cannot convert object"},
		{"[1].reduceRight(\n{ toString() { throw 1 } })", "a.js:1: TypeError: [object Object] is not a function"},
		{"try { [1].reduceRight({ toString() {\nArray(2000) } }) } catch {}", "a.js:2: " + tooLong},
	} {
		var said [2]string
		for i := range said {
			p, err := compileChecked(lettered(c.source), Options{Interpret: i == 1, Limits: trialLimits})
			succeed(t, err)
			_, err = kernel.New(kernel.Config{}, p.Plugin(nil))
			said[i] = column.ReplaceAllString(fmt.Sprint(err), "$1")
		}
		if said[0] != said[1] || !strings.Contains(said[0], c.want) {
			t.Errorf("%s\ncompiled    %s\ninterpreted %s\nwant        %s", c.source, said[0], said[1], c.want)
		}
	}
}

func TestOddObjectsPassThroughASaveToEitherEngine(t *testing.T) {
	const source = `molen.setState({ p: 1 });
		let re, heir;
		molen.on('tick', () => {
			re ??= Object.assign(/a/g, { 1: 'one' });
			heir ??= Object.create(molen.state);
			console.log(re.exec('aaa').index, re[1], heir.p++);
		});`
	start := func(interpret bool) *game {
		p, err := compileChecked([]Script{{ID: "a", File: "a.js", Source: source, Checkpoint: true}}, Options{Interpret: interpret})
		succeed(t, err)
		g := &game{}
		g.World, err = kernel.New(kernel.Config{}, p.Plugin(&g.console))
		succeed(t, err)
		return g
	}
	for engines := range 4 {
		from, to := start(engines&1 != 0), start(engines&2 != 0)
		succeed(t, from.Step())
		saved, err := from.Save()
		succeed(t, err)
		succeed(t, to.Load(saved))
		succeed(t, to.Step())
		equal(t, strings.TrimSpace(to.logged()), "1 one 2")
	}
}

func TestASparseArrayCostsTheSameAfterALoad(t *testing.T) {
	for _, use := range []string{"a.shift()", "a.push(1, 2)", "a.pop()", "a.reverse()", "a.splice(1, 1)", "[...a]", "const [x, y] = a"} {
		source := "const a = []; molen.on('tick', () => { if (a.length) { " + use + "; console.log(a.length, a.indexOf(7)) } else a[300] = 7 })"
		p, err := compileChecked([]Script{{ID: "a", File: "a.js", Source: source, Checkpoint: true}}, Options{})
		succeed(t, err)
		var said [2]string
		for i := range said {
			g := &game{}
			g.World, err = kernel.New(kernel.Config{}, p.Plugin(&g.console))
			succeed(t, err)
			succeed(t, g.Step())
			if i == 1 {
				saved, err := g.Save()
				succeed(t, err)
				g.World, err = kernel.New(kernel.Config{}, p.Plugin(&g.console))
				succeed(t, err)
				succeed(t, g.Load(saved))
			}
			succeed(t, g.Step())
			said[i] = fmt.Sprint(g.logged(), g.stepsUsed())
		}
		if said[0] != said[1] {
			t.Errorf("%s gives %q, and after a load %q", use, said[0], said[1])
		}
	}
}

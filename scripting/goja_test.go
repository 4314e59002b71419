package scripting

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// These tests hold what an upgrade of goja, or of Go, could change unnoticed.

// A method that goja adds to a prototype reaches scripts with no guard of its own.
func TestScriptsHaveOnlyTheBuiltinsThatAreListed(t *testing.T) {
	g := startWithin(t, Limits{}, `
		const of = Object.getPrototypeOf, seen = new Set([globalThis, molen, config]);
		const list = (path, o) => {
			if (Object(o) !== o || seen.has(o)) return;
			seen.add(o);
			const plain = typeof o === 'function' ? ['length', 'name', 'prototype'] : ['constructor'];
			const keys = Reflect.ownKeys(o).map((key) => key.description?.replace('Symbol.', '@') ?? key).filter((key) => !plain.includes(key));
			if (keys.length) console.log(path + ':', keys.sort().join(' '));
			if (typeof o === 'function') list(path + '.prototype', o.prototype);
		};
		const globals = Object.getOwnPropertyNames(globalThis).filter((name) => name !== 'api').sort();
		console.log('globalThis:', globals.join(' '));
		for (const name of globals) list(name, globalThis[name]);
		for (const [path, o] of Object.entries({
			TypedArray: Int8Array, Generator: of((function* () {})()), ArrayIterator: [].values(),
			StringIterator: ''[Symbol.iterator](), MapIterator: new Map().keys(), SetIterator: new Set().keys(),
			MatchIterator: ''.matchAll(/a/g), IteratorHelper: [].values().drop(0),
		})) list(path, of(o))`)
	listed, err := os.ReadFile("testdata/builtins.txt")
	succeed(t, err)
	got, want := strings.Split(g.logged(), "; "), strings.Split(strings.TrimSpace(string(listed)), "\n")
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("not in testdata/builtins.txt: %s", line)
		}
	}
	equal(t, len(got), len(want))
}

// Each must be looked at when goja learns it.
func TestSyntaxThatTheRewriterLacksIsRefused(t *testing.T) {
	for _, source := range []string{
		"for await (const a of []);", "async function* f() {}", "await 1", "{ using a = null }",
		"@f class A {}", "class A { accessor a }", "/[a--b]/v.test('')", "with ({});",
	} {
		if _, err := build(lettered(source)); !strings.Contains(fmt.Sprint(err), "SyntaxError") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

// The language leaves this to the engine, yet games shuffle so, and each comparison is a step.
func TestSortComparesInOneOrder(t *testing.T) {
	gives(t, [2]string{
		"((x) => [[...'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJ'].sort(() => (x = x * 75 % 65537) - 32768).join(''), x])(1)",
		"ecbaEdgfGhFiHJjklImqnporstvwxyuz2051473896BADC,10555",
	})
}

// goja leaves this to encoding/json, and a script can put the message in its state.
func TestJSONParseFailsInTheSameWords(t *testing.T) {
	gives(t, [][2]string{
		{"JSON.parse('{a}')", `line 1, column 2: found "a"; expected a key in double quotes`},
		{"JSON.parse('[1')", "line 1, column 3: the text is cut off; expected ',' or ']'"},
		{`JSON.parse('"\\ud800"').charCodeAt(0)`, "55296"},
	}...)
}

func TestAMatchHasABoundOfTheEnginesOwn(t *testing.T) {
	g := startWithin(t, Limits{}, `for (const n of [5000, 50000])
		try { console.log(/^(a|bc)*$/.test('a'.repeat(n))) } catch (e) { console.log(e.name) }`)
	equal(t, g.logged(), "true; RangeError")
}

func TestKeysHaveTheLanguagesOrder(t *testing.T) {
	gives(t, [][2]string{
		{"Object.keys({ z: 0, 10: 0, é: 0, a: 0, 2: 0, '-1': 0 })", "2,10,z,é,a,-1"},
		{"((o) => (delete o.z, o.z = 0, Object.keys(o)))({ z: 0, y: 0, x: 0 })", "y,x,z"},
		{`Object.keys(JSON.parse('{"z":0,"y":0,"x":0,"w":0,"1":0,"z":1}'))`, "1,z,y,x,w"},
		{"Object.keys(/(?<z>)(?<y>)(?<x>)(?<w>)(?<v>)(?<u>)(?<t>)(?<s>)(?<r>)/.exec('').groups).join('')", "zyxwvutsr"},
		{"Object.keys(Object.groupBy('zyxwvutsrz', (c) => c)).join('')", "zyxwvutsr"},
		{"[...Map.groupBy('zyxwvutsrz', (c) => c).keys()].join('')", "zyxwvutsr"},
		{"[...new Set([3, 'b', {}, 1n, 0.5, 'a'])]", "3,b,[object Object],1,0.5,a"},
	}...)
}

func TestNumbersAreWrittenAsTheLanguageSays(t *testing.T) {
	gives(t, [][2]string{
		{"[1e21, 1e-7, 123456789012345680000, 5e-324, -0, 0.1 + 0.2]", "1e+21,1e-7,123456789012345680000,5e-324,0,0.30000000000000004"},
		{"[1.005.toFixed(2), 2.5.toFixed(0), 1e21.toFixed(1), 1.25.toPrecision(2), 1.25.toExponential(1)]", "1.00,3,1e+21,1.3,1.3e+0"},
		{"[9007199254740993, 9007199254740992 + 1, 94906267 * 94906267]", "9007199254740992,9007199254740992,9007199515875288"},
		{"[1e19 | 0, -1e19 >>> 0, 2 ** 63 | 0, ~3e9]", "-1981284352,1981284352,0,1294967295"},
	}...)
}

// The sign and payload of a NaN that arithmetic made depend on the CPU.
func TestANaNHasOneSetOfBytes(t *testing.T) {
	const bytes = "((v, zero) => [zero / zero, -(zero / zero), Infinity - Infinity, Math.sqrt(-1), (v.setInt32(0, -1), v.getFloat64(0))]" +
		".map((x) => (v.setFloat%d(0, x), v.get%s(0).toString(16))).reduce((all, x) => all.add(x), new Set()).keys().toArray())(new DataView(new ArrayBuffer(8)), 0)"
	gives(t, [2]string{fmt.Sprintf(bytes, 64, "BigUint64"), "7ff8000000000001"}, [2]string{fmt.Sprintf(bytes, 32, "Uint32"), "7fc00000"})
}

func TestASourceMapCommentIsOnlyAComment(t *testing.T) {
	// The second maps line 1 to line 9 of another file.
	for _, url := range []string{"missing.map", `data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbImIudHMiXSwibmFtZXMiOltdLCJtYXBwaW5ncyI6IkFBUUEifQ==`} {
		for _, script := range []Script{{File: "a.js", Source: "null.x"}, {File: "a.ts", Source: "null.x"}, {File: "a.js", Source: "null.x; export {}"}} {
			script.ID, script.Source = "a", script.Source+"\n//# sourceMappingURL="+url
			if _, err := build([]Script{script}); !strings.Contains(fmt.Sprint(err), script.File+":1:6: TypeError") {
				t.Errorf("%s, %q: got %v", script.File, script.Source, err)
			}
		}
	}
}

// These are the objects that a goja.Program holds a part of.
func TestWorldsShareNoLiteral(t *testing.T) {
	program, err := compileChecked(lettered("const tag = (parts) => Object.freeze(parts), made = () => tag`a${0}b`, r = /(?<x>a)/g;"+
		"class A { #n = 1n; n() { return ++this.#n } }"+
		"molen.on('tick', () => console.log(made().raw, made() === made(), made() instanceof Array, made().raw instanceof Array, r.exec('aa').index, new A().n()))"), Options{})
	succeed(t, err)
	var wait sync.WaitGroup
	for range 4 {
		wait.Go(func() {
			g, err := &game{}, error(nil)
			if g.World, err = kernel.New(kernel.Config{}, program.Plugin(&g.console)); err == nil {
				err = g.Step()
			}
			equal(t, fmt.Sprintf("%s, %v", g.logged(), err), `["a", "b"] true true true 0 2, <nil>`)
		})
	}
	wait.Wait()
}

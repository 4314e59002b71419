package malformed

import (
	"crypto/sha256"
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// logOf loads a script, which may import module, and returns what it logs.
func logOf(t *testing.T, script scripting.Script, module string) (string, error) {
	defer boundAllocation(t)()
	script.ID = "a"
	program, err := scripting.Compile([]scripting.Script{script}, scripting.Options{
		TypeScript: typescript.Transpile,
		Import:     func(_, relative string) (string, string, error) { return "b.ts", module, nil },
		Limits:     scripting.Limits{Steps: 50_000, CallDepth: 200, Nesting: 64, StringLength: 1 << 16, ArrayLength: 1 << 14, BigIntBits: 1 << 12},
	})
	var console strings.Builder
	if err == nil {
		_, err = kernel.New(kernel.Config{}, program.Plugin(&console))
	}
	_, logged, _ := strings.Cut(console.String(), `[molen script "a"] `)
	return strings.TrimSuffix(logged, "\n"), unpanicked(t, err)
}

func FuzzScript(f *testing.F) {
	const module = "export const n: number = 2; export default class { #a = 1 }; export enum E { A }; export type T = 1"
	f.Add(false, "let a = [2], s = `x${a[0] **= 2}`; l: for (const [k, { v = 1 }] of new Map([[1, {}]])) try { continue l } catch { } finally { s += /[/]/.source }", module)
	f.Add(false, "class A extends Array { static #p = 1n << 3n; get g() { return super.x?.[1] ?? 0 } *i(...r) { yield* r } }; do switch (1) { default: } while (0)", module)
	f.Add(false, "import * as b from './b.ts'; export { n as m } from './b.ts'; export * from './b.ts'; console.log(b.n)", module)
	f.Add(true, "import C, { n, E, type T } from './b'; import './b'; const o = { n } as const; export let x: T = new C()!", module)
	f.Fuzz(func(t *testing.T, typed bool, source, module string) {
		_, _ = logOf(t, scripting.Script{File: map[bool]string{false: "a.js", true: "a.ts"}[typed], Source: source}, module)
	})
}

// grammar has the forms of an expression, a target and a statement. The first two
// of each hold no other. Powers are of small whole numbers, and so exact.
var grammar = map[string][]string{
	"E": strings.Split("a ¦ 2 ¦ b ¦ 'x' ¦ s ¦ 3n ¦ null ¦ o.p ¦ list ¦ list[E] ¦ note(E) ¦ note(E) ¦ (E + E) ¦ (E + E + E) ¦ (E * E) ¦ (E << E) ¦ (E - E) ¦ (E < E) ¦ "+
		"(T = E) ¦ (T += E) ¦ (T += E) ¦ (T *= E) ¦ (T <<= E) ¦ (T ??= E) ¦ (T++) ¦ ((E & 3) ** (E & 3)) ¦ (T **= (E & 1)) ¦ `${E}-${E}` ¦ String.raw`${E}` ¦ "+
		"(E ? E : E) ¦ (E && E) ¦ (E, E) ¦ [E, ...list] ¦ ({ p: E, ...o }).p ¦ (() => E)() ¦ ((x = E) => { S return x })() ¦ (function (a) { S return a })(E) ¦ "+
		"[...(function* () { yield E; S a += yield E })()] ¦ (new (class { #v = E; m() { return this.#v += E } })).m() ¦ typeof E ¦ o?.[E] ¦ odd ¦ "+
		"list.map((x) => E) ¦ list.push(E) ¦ list.shift() ¦ Math.max(E, E) ¦ ([T, T = E] = [E]) ¦ ({ p: T } = o).p ¦ ({ __proto__: o, m() { return super.p += E } }).m()", " ¦ "),
	"T": strings.Split("a ¦ s ¦ b ¦ o.p ¦ o[E] ¦ list[E & 3] ¦ note(o).p ¦ note(o)[note('p')] ¦ o.watched ¦ o[odd]", " ¦ "),
	"S": strings.Split("a++; ¦ note(s); ¦ note(E); ¦ E; ¦ T = E; ¦ { S S } ¦ if (E) S else S ¦ for (let i = 0; i < 2; i++) S ¦ for (const k in { x: 1, y: 2 }) S ¦ "+
		"for (const [k, v = E] of new Map([[1, E], [2]])) { note([k, v]); S } ¦ for (const [k, ...v] of [[E], 'ab', E]) { note([k, v]); S } ¦ for (T of [E, E]) S ¦ "+
		"do { S if (E) break; S } while (0); ¦ for (const i of [1, 2]) { try { S if (E) continue; S } finally { S } } ¦ { let a = b; S } ¦ "+
		"try { S S } catch (e) { note(e instanceof Error ? e.name : e); S } ¦ try { S throw E } catch { S } finally { S } ¦ switch (E) { case 2: S default: S }", " ¦ "),
}

var symbol = regexp.MustCompile(`\b[ETS]\b`)

func generated(r *rand.Rand, form string, depth int) string {
	return symbol.ReplaceAllStringFunc(form, func(name string) string {
		forms := grammar[name]
		if depth == 0 {
			forms = forms[:2]
		}
		return generated(r, forms[r.IntN(len(forms))], max(depth-1, 0))
	})
}

// agrees checks that an expression gives the same text in the sandbox and in plain goja.
func agrees(t *testing.T, expression string, config value.Value) {
	got, err := logOf(t, scripting.Script{File: "a.js", Source: "console.log(encodeURIComponent(JSON.stringify(" + expression + ")))", Config: config}, "")
	if errors.Is(err, kernel.ErrLimit) {
		return
	}
	want, plainErr := goja.New().RunString("'use strict'; const config = " + string(config.AppendJSON(nil)) + "; encodeURIComponent(JSON.stringify(" + expression + "))")
	if err != nil || plainErr != nil || got != want.String() {
		t.Fatalf("%s\ngives %s, %v\nand plain goja %v, %v", expression, got, err, want, plainErr)
	}
}

func FuzzRewriter(f *testing.F) {
	for _, dice := range strings.Fields("a b c d e f g h") {
		f.Add([]byte(dice))
	}
	f.Fuzz(func(t *testing.T, dice []byte) {
		r := rand.New(rand.NewChaCha8(sha256.Sum256(dice)))
		agrees(t, `(() => {
			const notes = [], note = (v) => (notes.push(typeof v === 'object' ? 'object' : typeof v + String(v)), v);
			const odd = { valueOf: () => note(1), toString: () => note('p') };
			let a = 1, b = 3, s = 'y', list = [1, 2], o = { p: 2, get watched() { return note(2) }, set watched(v) { note(v) } };
			`+generated(r, strings.Repeat("try { S } catch (e) { note(e.name) }\n", 4), 3)+`
			return [a, b, s, o.p, ...list].map(note) && notes })()`, value.Object())
	})
}

// FuzzRegexp reaches the analyser that charges for a match before it runs.
func FuzzRegexp(f *testing.F) {
	f.Add(`^(?<x>a+?|[^\d-f]){1,3}\k<x>(?=b)\1$`, "im", "aab")
	f.Add(`(?<!\u{1F600})\p{L}*\b(?:.|\cA\x41\07)`, "gu", "é😀 b")
	f.Add(`(a*)*b`, "sy", "aaaaaaaa")
	f.Fuzz(func(t *testing.T, pattern, flags, text string) {
		clean := func(s string) value.Value { return value.String(strings.ToValidUTF8(s, "")) }
		config := value.Object(value.M("pattern", clean(pattern)), value.M("flags", clean(flags)), value.M("text", clean(text)))
		agrees(t, `(() => { try {
			const r = new RegExp(config.pattern, config.flags);
			return [r.exec(config.text), config.text.replace(r, '<$1>'), config.text.split(r)]
		} catch (e) { return e.name } })()`, config)
	})
}

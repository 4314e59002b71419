package scene_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

// modules are the files of a project in the folder game, whose scene runs main.ts.
type modules map[string]string

func (m modules) start(opts scene.Options) (*kernel.World, error) {
	fsys := fstest.MapFS{
		"outside.ts":        {Data: []byte("export const x = 1")},
		"game/project.json": {Data: []byte(`{"format": "molen/project@1", "name": "game"}`)},
		"game/scene.json":   {Data: []byte(`{"format": "molen/scene@3", "name": "s", "scripts": [{"id": "main", "path": "main.ts"}]}`)},
	}
	for name, text := range m {
		fsys["game/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	opts.TypeScript, opts.Limits.Scripts.Steps = typescript.Transpile, 10_000
	opts.Display = func(file string) string { return strings.TrimPrefix(file, "game/") }
	s, err := scene.Load(fsys, "game/scene.json", opts)
	if err != nil {
		return nil, err
	}
	return s.Build(kernel.Match{})
}

func TestImports(t *testing.T) {
	for want, files := range map[string]modules{
		"1 2 3 a,default": {
			"main.ts": "import d, { a, a as b } from './lib'; import * as all from './lib.js'; console.log(a, d, b + 2, Object.keys(all).join())",
			"lib.ts":  "export const a: number = 1; export default 2"},
		"b; a; main": {
			"main.ts": "console.log('main'); import './a.js'; import './b.ts'",
			"a.js":    "import './b'; console.log('a')", "b.ts": "console.log('b')"},
		"1 2 1 2": {
			"main.ts":      "import { a, b, all, c } from './lib'; console.log(a, b, all.a, c)",
			"lib/index.ts": "export * from './a'; export { default as b, T } from './a'; export * as all from '../lib/a'; import c from './a'; export { c }",
			"lib/a.ts":     "export const a = 1; export default 2; export type T = 1"},
		`{hp: 3} 3 [1, 2]`: {
			"main.ts": "import d, { hp } from './d.json'; import l from './l.json' with { type: 'json' }; l.push(2); console.log(d, hp, l)",
			"d.json":  "\ufeff{\"hp\": 3}\r\n", "l.json": "[1]"},
		"true true": { // the platform's own pow gives other bits for some of these
			"main.ts": "import { a, b } from './p'; console.log(a === Math.pow(1.0000001, 12345678), b === Math.pow(10, 308))",
			"p.ts":    "export const a = 1.0000001 ** 12345678, b = 10 ** 308"},
		"live 1": {
			"main.ts": "import { n, bump } from './n'; bump(); console.log('live', n)",
			"n.js":    "export let n = 0; export function bump() { n++ }"},
		"types may be circular": {
			"main.ts": "import { text, T } from './a'; import { D } from './d'; export type M = D; console.log(text as T)",
			"a.ts":    "import { M }\nfrom\n'./main'; export type T = M; export const text = 'types may be circular'", "d.d.ts": "export type D = string"},
		"own names": {
			"main.ts": "import { require, module } from './a'; var __toESM = module; console.log(require('own'), __toESM)",
			"a.ts":    "export var require = (s) => s; export var module = require('names'), __export = 1"},
		"true": {"main.ts": "console.log(`\nimport x from 'y'\nexport x`.length > 0 && this === globalThis)"},
		"1; 1": {
			"scene.json": `{"format": "molen/scene@3", "name": "s", "scripts": [{"id": "a", "path": "main.ts"}, {"id": "b", "path": "b.js"}]}`,
			"main.ts":    "import { next } from './n'; console.log(next())", "b.js": "import { next } from './n'; console.log(next())",
			"n.ts": "let n = 0; export const next = () => ++n"},
	} {
		var console strings.Builder
		_, err := files.start(scene.Options{Console: &console})
		var lines []string
		for line := range strings.Lines(console.String()) {
			_, text, _ := strings.Cut(strings.TrimSpace(line), `"] `)
			lines = append(lines, text)
		}
		if got := strings.Join(lines, "; "); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestImportErrors(t *testing.T) {
	for _, c := range [][3]string{
		{"import { a } from './lob'", "", `main.ts:1:19: cannot import "./lob": there is no file lob.ts or .js; did you mean "lib"?`},
		{"import '../outside'", "", `main.ts:1:8: cannot import "../outside": the path leads outside the project; expected a path inside "game"`},
		{"import '/game/lib'", "", `expected a path that starts with "./" or "../"`},
		{"import './bad'", "", `a JSON file is imported with its extension; did you mean "bad.json"?`},
		{"import './bad.json'", "", `bad.json: line 2`},
		{"import './notes.txt'", "", "only .ts, .js and .json files can be imported"},
		{"import './lib'; export const a = 1", "import { a } from './main'; a", `lib.ts:1:19: cannot import "./main": the imports are circular: main.ts → lib.ts → main.ts`},
		{"import { sped } from './lib'\nsped", "export const speed = 1", `main.ts:2:1: lib.ts does not export "sped"; did you mean "speed"?`},
		{"import a from './lib'; a", "export const b = 1", `lib.ts does not export "default"`},
		{"import('./lib')", "", "main.ts:1:1: SyntaxError: Unexpected reserved word; a script has no import()"},
		{"import './lib'; await 1", "", "main.ts:1:17: SyntaxError: a script cannot await"},
		{"require('./lib')", "", "require is not defined; use import"},
		{"import './lib'", "\nexport const enum E { a = 2 ** 0.3 }", "lib.ts:2:14: an enum is not just type syntax"},
		{"import './lib'", "export let a = ;", "lib.ts:1:16: SyntaxError"},
		{"import './lib'", "export async function f() {}", "cannot have async functions"},
		{"import './lib'", "export {}\nfor (;;);", "lib.ts:2:1: " + kernel.ErrLimit.Error()},
		{"import './lib'", "export let a = 3n; for (;;) a *= a", "a BigInt has more than"},
		{"import { f } from './lib'\nf()", "type T = any\n\nexport const f = (a?: T) => a.b", "lib.ts:3:31: TypeError: Cannot read property 'b' of undefined (called from main.ts:2:"},
		{"import { f } from './lib'\nf()", "export const f = () => Math.random()", "use molen.rng()"},
	} {
		_, err := modules{"main.ts": c[0], "lib.ts": c[1], "bad.json": "{\n,}", "notes.txt": ""}.start(scene.Options{})
		if !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s\ngot  %v\nwant %s", c[0], err, c[2])
		}
	}
}

func TestImportedFilesCountForIdentityAndAreWatched(t *testing.T) {
	files := modules{"main.ts": "import './lib'", "lib.js": "import d from './d.json'; d", "d.json": "1"}
	var watched []string
	identity := func(file, text string) string {
		edited := maps.Clone(files)
		edited[file] += text
		w, err := edited.start(scene.Options{OnFile: func(file string) { watched = append(watched, file) }})
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(w.Identity())
	}
	if first := identity("unused.ts", ""); first != identity("unused.ts", "1") || first == identity("lib.js", ";") || first == identity("d.json", "0") {
		t.Error("identity should follow exactly the imported files")
	}
	for _, file := range []string{"game/lib.ts", "game/lib.js", "game/d.json"} { // lib.ts would win, if it appeared
		if !slices.Contains(watched, file) {
			t.Errorf("%s is not among %v", file, watched)
		}
	}
}

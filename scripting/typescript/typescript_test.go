package typescript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/scripting/typescript"
)

func ExampleTranspile() {
	js, _, _ := typescript.Transpile("a.ts", "const speed: number = 4;")
	fmt.Print(js)
	_, _, err := typescript.Transpile("b.ts", "\nenum Team { Red }")
	fmt.Println(err)
	// Output:
	// const speed = 4;
	// b.ts:2:1: an enum is not just type syntax; use an object with `as const`
}

func TestRefusesWhatCannotBeErased(t *testing.T) {
	for _, c := range [][2]string{
		{"enum A { B }", "1:1: an enum"},
		{"const enum A { B = 2 ** 0.5 }\nA.B", "1:1: an enum"},
		{"export enum A {}", "an enum"},
		{"function f() {\r\n  enum A { B }\r\n}", "2:3: an enum"},
		{"'🦊'; enum\nA { B }", "1:6: an enum"},
		{"namespace N { export const a = 1 }", "1:1: a namespace"},
		{"function N() {}\nnamespace N { f() }", "2:1: a namespace"},
		{"module A.B { f() }", "1:1: a namespace"},
		{"class A { constructor(private x: number) {} }", "1:31: a parameter property"},
		{"class A extends B { constructor(a,\n readonly t = 1) { super() } }", "2:11: a parameter property"},
		{"class A { constructor(public thistle) {} }", "a parameter property"},
		{"class A { constructor(public größe) {} }", "a parameter property"},
		{"let é: = 1", "1:8: SyntaxError"},
	} {
		_, _, err := typescript.Transpile("a.ts", c[0])
		if err == nil || !strings.HasPrefix(err.Error(), "a.ts:") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestAcceptsLookalikes(t *testing.T) {
	for _, source := range []string{
		"",
		"type A = 1",
		"// enum A { B }\nvar a = 'enum A { B }'",
		"declare enum A { B }\nvar a",
		"namespace N { export type A = 1 }\nlet a",
		"declare namespace N { const a: number }",
		"import type { A } from './a'\nlet a: A",
		"var enumerate, module, namespace; module.a = 1; ((a) => a)(namespace)",
		"class A { private x; constructor(x: readonly number[]) { this.x = x; (this as any).y = x; (<any>this).z = x } }",
		"f(`\nthis.x = x;\n${a}\nthis.x = x;\n`); g()",
	} {
		if _, _, err := typescript.Transpile("a.ts", source); err != nil {
			t.Errorf("%q: %v", source, err)
		}
	}
}

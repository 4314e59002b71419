package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/typescript"
)

// esbuild would work out ** with the platform's maths, and what it folds, drops
// or adds changes the count of steps.
func TestErasingTypesLeavesTheCodeAsItIs(t *testing.T) {
	const code = `const a = 2 ** 0.5, b = a * 3 + 1 / 3, c = 1e19 | 0, d = Math.pow(10, 0.3);
let e = E.x ?? process.env.NODE_ENV;
e **= a?.b;
/* @__PURE__ */ f();
class A {
  x;
  static #y = ` + "`${a}`" + `;
}
function unused() {
}
`
	for _, tail := range []string{"", "export {}"} {
		js, _, err := typescript.Transpile("a.ts", "declare const enum E { x = 2 ** 0.5 }\n"+code+tail)
		if succeed(t, err); !strings.HasSuffix(js, code) {
			t.Errorf("with %q, got\n%s", tail, js)
		}
	}
}

func TestTheFirstSyntaxErrorIsTheOneReported(t *testing.T) {
	_, _, err := typescript.Transpile(`C:\a b\é.ts`, "const c = 1; 'é'; c = 2; delete c; break\nlet a; let a; export {}")
	if got := fmt.Sprint(err); !strings.HasPrefix(got, `C:\a b\é.ts:1:`) {
		t.Error(got)
	}
}

// esbuild escapes such names, and makes its own variables from the files'.
func TestImportsWithNamesBeyondASCII(t *testing.T) {
	program, err := compileChecked([]Script{{ID: "a", File: "a.ts", Source: "import { größe, 値, 𠮷 } from './größe'; import n from './1 値';" +
		"console.log(größe, 値, 𠮷, n, /é🦊/u.source, String.raw`é🦊`, 'é🦊')"}}, Options{
		TypeScript: typescript.Transpile,
		Import: func(_, relative string) (string, string, error) {
			return relative + ".ts", "export const größe = 1, 値 = 2, 𠮷 = 3; export default 4", nil
		},
	})
	succeed(t, err)
	g := &game{}
	_, err = kernel.New(kernel.Config{}, program.Plugin(&g.console))
	succeed(t, err)
	equal(t, g.logged(), "1 2 3 4 é🦊 é🦊 é🦊")
}

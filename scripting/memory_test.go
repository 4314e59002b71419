package scripting

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// stepUntilFault returns nil if the ticks all pass.
func (g *game) stepUntilFault(ticks int) (err error) {
	for i := 0; i < ticks && err == nil; i++ {
		err = g.Step()
	}
	return err
}

func TestTheInterpreterBoundsWhatScriptsHold(t *testing.T) {
	opts := engines["interpreted"]
	opts.Limits.Memory, opts.Limits.Steps = 1<<20, 100_000_000
	for name, source := range map[string]string{
		"objects":        each("const all = [];", "for (let i = 0; i < 500; i++) all.push({ i })"),
		"within a tick":  each("", "const all = []; for (;;) all.push([t])"),
		"text":           each("const all = new Map();", "all.set(t, 'x'.repeat(50000))"),
		"keys":           each("const all = {};", "all['x'.repeat(50000) + t] = 1"),
		"closures":       each("let f;", "for (let i = 0; i < 500; i++) { const g = f; f = () => g; }"),
		"handlers":       each("", "const big = Array(5000).fill(t); molen.on('never', () => big)"),
		"a global":       each("globalThis.all = [];", "all.push(new Uint8Array(50000))"),
		"bound values":   each("const all = [];", "all.push(Math.max.bind(null, Array(5000).fill(t)))"),
		"a WeakMap":      each("const keys = [], values = new WeakMap();", "keys.push({}); values.set(keys[t], Array(5000).fill(t))"),
		"a generator":    each("const g = (function* () { const all = []; for (;;) yield all.push(Array(5000).fill(0)); })();", "g.next()"),
		"old components": each("const all = []; molen.spawn({}, 'e');", "molen.set('e', 'c', { list: Array(5000).fill(t) }); all.push(molen.get('e', 'c'))"),
		"inside map":     each("", "Array(1e5).fill(0).map(() => new Uint8Array(1e5).buffer)"),
	} {
		err := startWith(t, opts, lettered(source)).stepUntilFault(400)
		if !errors.Is(err, kernel.ErrLimit) || !strings.Contains(err.Error(), "scripts hold more than 1048576 bytes") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestGarbageAndSharedTextAreNotHeld(t *testing.T) {
	for _, opts := range engines {
		opts.Limits.Memory = 1 << 20
		startWith(t, opts, lettered(each("const text = 'x'.repeat(50000); let last;", "last = Array(5000).fill(text)"))).run(t, 200)
	}
}

func TestARestoreGivesMemoryBack(t *testing.T) {
	for _, opts := range engines {
		opts.Limits.Memory = 1 << 20
		g := startWith(t, opts, lettered(each("const all = [];", "all.push(Array(5000).fill(t))")))
		var start kernel.Snapshot
		succeed(t, g.Snapshot(&start))
		if err := g.stepUntilFault(400); !errors.Is(err, kernel.ErrLimit) {
			t.Fatal(err)
		}
		succeed(t, g.Restore(&start))
		g.run(t, 3)
	}
}

var leaks = map[string]string{
	"objects":        each("const all = [];", "for (let i = 0; i < 500; i++) all.push({ i })"),
	"text":           each("const all = new Map();", "all.set(t, 'x'.repeat(50000) + t)"),
	"one long text":  each("let story = '';", "story += 'x'.repeat(50000)"),
	"keys":           each("const all = {};", "all['x'.repeat(50000) + t] = 1"),
	"holes":          each("const all = [];", "all.length += 5000"),
	"closures":       each("let f;", "for (let i = 0; i < 500; i++) { const g = f; f = () => g; }"),
	"handlers":       each("", "const big = Array(5000).fill(t); molen.on('never', () => big)"),
	"bound values":   each("const all = [];", "all.push(Math.max.bind(null, Array(5000).fill(t)))"),
	"old components": each("const all = []; molen.spawn({}, 'e');", "molen.set('e', 'c', { list: Array(5000).fill(t) }); all.push(molen.get('e', 'c').list)"),
}

func TestACompiledScriptThatLeaksFaultsAtOneTickWhateverWasRestored(t *testing.T) {
	opts := engines["compiled"]
	opts.Limits.Memory = 1 << 20
	for name, source := range leaks {
		g := startWith(t, opts, lettered(source)).run(t, 5)
		var snapshot kernel.Snapshot
		succeed(t, g.Snapshot(&snapshot))
		saved, err := g.Save()
		succeed(t, err)
		want := g.stepUntilFault(400)
		if !errors.Is(want, kernel.ErrLimit) || !strings.Contains(want.Error(), "scripts hold more than 1048576 bytes") {
			t.Fatalf("%s: got %v", name, want)
		}
		succeed(t, g.Restore(&snapshot))
		equal(t, fmt.Sprint(g.stepUntilFault(400)), want.Error())
		joiner := startWith(t, opts, lettered(source))
		succeed(t, joiner.Load(saved))
		equal(t, fmt.Sprint(joiner.stepUntilFault(400)), want.Error())
	}
}

func TestACompiledScriptCannotFillMemoryWithinATick(t *testing.T) {
	opts := engines["compiled"]
	opts.Limits.Memory, opts.Limits.Steps = 1<<20, 100_000_000
	const big = "const big = 'x'.repeat(50000), wide = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => ['k' + i, i]));"
	for _, body := range []string{
		"const all = []; for (;;) all.push([t])",
		"for (let list = null; ; ) list = { list }",
		"const all = []; for (let i = 0; ; i++) all.push((big + i).slice(1))",
		"const all = []; for (let i = 0; ; i++) all.push((big + i).trim())",
		"const all = []; for (;;) all.push({ ...wide })",
		"Array(1e5).fill(0).map(() => Array(1e5).fill(0))",
		"Array(1e5).fill(0).flatMap(() => [Array(1e5).fill(0)])",
		"Array.from({ length: 1e5 }, () => Array(1e5).fill(0))",
		"Array(1e5).fill(0).reduce((all) => [all, Array(1e5).fill(0)])",
	} {
		err := startWith(t, opts, lettered(each(big, body))).Step()
		if !errors.Is(err, kernel.ErrLimit) || !strings.Contains(err.Error(), "scripts hold more than") {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

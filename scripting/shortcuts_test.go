package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

// outcome returns what a script logs or fails with, and the steps of its first tick.
func outcome(t *testing.T, body string) (logged string, steps int64) {
	t.Helper()
	program, err := compileChecked(lettered(`
		const list = Array.from({ length: 70 }, (_, i) => i / 2);
		for (const n of [1, 2, 3]) molen.spawn({ cargo: { n, list } }, 'c' + n);
		molen.on('tick', () => {
			const view = molen.get('c1', 'cargo').list, seen = [];
			try { `+body+` } catch (e) { seen.push(e.message) }
			console.log(JSON.stringify(seen));
		})`), Options{})
	succeed(t, err)
	g := &game{}
	g.World, err = kernel.New(kernel.Config{}, program.Plugin(&g.console))
	succeed(t, err)
	return g.run(t, 1).logged(), g.stepsUsed()
}

func TestShortcutsGiveThePlainResultsAndSteps(t *testing.T) {
	const rows = "molen.query('cargo')"
	for _, c := range []struct{ form, quick, plain string }{
		{"const a = %s; seen.push(a.map(function (x, i, all) { return [x + i + this.k, all === a] }, { k: 1 }))", "view", "list"},
		{"%s.map((x) => { if (x > 1) throw new Error('at ' + x) })", "view", "list"},
		{"const m = %s.map(() => {}); m.push(1); seen.push(0 in m, m.length)", "view", "list"},
		{"%s.map(7)", "view", "list"},
		{"%s seen.push(() => [id, n, rest]) }; seen.push(seen.map((f) => f()))",
			"for (const [id, { n }, ...rest] of " + rows + ") {", "for (const row of " + rows + ") { const [id, { n }, ...rest] = row;"},
		{"const q = " + rows + "; %s for (const [b] of q) seen.push(a, b) }; seen.push([...q].map((row) => row[0]))",
			"for (const [a] of q) {", "for (const row of q) { const [a] = row;"},
		{"const o = { b: 1, a: [2] }; molen.set('c2', 'cargo', (%s, o)); seen.push(molen.get('c2', 'cargo'))",
			"Object.isFrozen(o)", "Object.freeze(o)"},
	} {
		quick, quickSteps := outcome(t, fmt.Sprintf(c.form, c.quick))
		plain, plainSteps := outcome(t, fmt.Sprintf(c.form, c.plain))
		if quick != plain || quickSteps != plainSteps || !strings.HasPrefix(quick, "[") || quick == "[]" {
			t.Errorf("%s\nquick, in %d steps: %s\nplain, in %d steps: %s", c.form, quickSteps, quick, plainSteps, plain)
		}
	}
}

func TestAScriptMayDeclareTheNameOfAGlobal(t *testing.T) {
	for _, body := range []string{
		"const config = { x: 7 }; seen.push(config.x)",
		"const { config } = { config: { x: 7 } }; seen.push(config.x)",
		"seen.push(((Math) => Math.x)({ x: 7 }))",
		"class Math { static x = 7 }; seen.push(Math.x)",
		"function config(a, b, c, d, e, f, g) {}; seen.push(config.length)",
		"try { throw { x: 7 } } catch (config) { seen.push(config.x) }",
		"for (var config of [{ x: 7 }]) seen.push(config.x)",
	} {
		got, _ := outcome(t, body)
		equal(t, got, "[7]")
	}
}

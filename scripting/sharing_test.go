package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
)

const hitOnce = `molen.on('tick', () => molen.tick || molen.emit('hit', { n: 0, at: [0] }));`

// sharers are scripts that come to hold one object, with what they log in four ticks.
var sharers = []struct {
	name    string
	sources []string
	want    string
}{
	{"a payload", []string{
		hitOnce + each(`let kept; molen.on('hit', (p) => kept = p);`, `kept.n++`),
		each(`let kept; molen.on('hit', (p) => kept = p);`, `log(kept.n)`),
	}, "1; 2; 3; 4"},
	{"a part of one", []string{
		hitOnce + each(`let kept; molen.on('hit', (p) => kept = p);`, `log(kept.at)`),
		each(`let at; molen.on('hit', (p) => at = p.at);`, `at.push(t)`),
	}, "0; 0,0; 0,0,1; 0,0,1,2"},
	{"an object of a later script's top level", []string{
		hitOnce + each(`let kept; molen.on('hit', (p) => kept = p);`, `kept.tally.n++`),
		each(`const tally = { n: 0 }; molen.on('hit', (p) => p.tally = tally);`, `log(tally.n)`),
	}, "1; 2; 3; 4"},
	{"one that its script has not changed yet", []string{
		hitOnce + each(`const tally = { n: 0 }; molen.on('hit', (p) => p.tally = tally);`, `if (t > 1) tally.n++`),
		each(`let tally; molen.on('hit', (p) => tally = p.tally);`, `log(tally.n)`),
	}, "0; 0; 1; 2"},
	{"one that its script has let go", []string{
		hitOnce + `let tally = { n: 0 }; molen.on('hit', (p) => { p.tally = tally; tally = null; });`,
		each(`let tally; molen.on('hit', (p) => tally = p.tally);`, `log(++tally.n)`),
	}, "1; 2; 3; 4"},
	{"a thrown value", []string{
		each(`let last; molen.on('hit', () => { throw last = new Map(); });`, `last?.set(t, t)`),
		each(`let cause;`, `try { if (!t) molen.emit('hit'); } catch (e) { cause = e.cause; } log(cause.size)`),
	}, "0; 1; 2; 3"},
}

func TestWhatScriptsShareStaysSharedAfterALoad(t *testing.T) {
	for _, c := range sharers {
		for name, opts := range engines {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				straight, g := startWith(t, opts, lettered(c.sources...)), startWith(t, opts, lettered(c.sources...))
				var logs []string
				for i := range 4 {
					logs = append(logs, g.run(t, 1).logged())
					g = g.reload(t, startWith(t, Options{Interpret: i%2 == 0}, lettered(c.sources...)))
					var snapshot kernel.Snapshot
					succeed(t, g.Snapshot(&snapshot))
					g.run(t, 1).logged()
					succeed(t, g.Restore(&snapshot))
					equal(t, g.savedVariables(t).String(), straight.run(t, 1).savedVariables(t).String())
				}
				equal(t, straight.logged(), c.want)
				equal(t, strings.Join(logs, "; "), c.want)
			})
		}
	}
}

func TestAScriptKeepsWhatItSharedWithOneThatStartsAfresh(t *testing.T) {
	sources := sharers[3].sources
	for _, opts := range engines {
		g := startWith(t, opts, lettered(sources...)).run(t, 3)
		g = g.reload(t, startWith(t, opts, lettered(sources[0]+"// edited", sources[1])))
		equal(t, g.run(t, 2).logged(), "1; 1")
		equal(t, strings.Contains(fmt.Sprint(g.warnings), `script "a": its variables start afresh`), true)
	}
}

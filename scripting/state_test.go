package scripting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func (g *game) providers(t *testing.T) string {
	t.Helper()
	state, err := g.Save()
	succeed(t, err)
	return state.Providers.String()
}

func TestOnlyAWriteGivesAScriptAnEntry(t *testing.T) {
	scripts := lettered("molen.state", "molen.patchState({})")
	equal(t, start(t, scripts).providers(t), `{"$scripts":{"requiresReplay":false,"states":{"b":{}}}}`)
	scripts[0].Checkpoint = false
	equal(t, start(t, scripts).providers(t), `{"$scripts":{"requiresReplay":true,"states":{"b":{}}}}`)
	equal(t, start(t, nil).providers(t), `{}`)
}

func TestRestoreReplacesStateAndClearsCounters(t *testing.T) {
	g := start(t, lettered(fmt.Sprintf(`molen.audio.play('theme');
		molen.on('tick', () => {
			for (let i = 0; i < %d; i++);
			molen.setState({ n: (molen.state.n ?? 0) + 1 });
			console.log(molen.state.n, molen.audio.play('beep'));
		})`, testSteps*2/3)))
	for _, want := range []string{"1 beep@0#1", "2 beep@1#0"} {
		var snapshot kernel.Snapshot
		succeed(t, g.Snapshot(&snapshot))
		equal(t, g.run(t, 1).logged(), want)
		succeed(t, g.Restore(&snapshot))
		equal(t, g.run(t, 1).logged(), want)
	}
}

func TestTheStateOfAMissingScriptIsKeptWithAWarning(t *testing.T) {
	const source = "molen.setState({ n: 1 }); molen.on('x', () => {})"
	old := start(t, []Script{{ID: "old", Source: source}})
	renamed := old.reload(t, start(t, []Script{{ID: "new", Source: source}}))
	equal(t, renamed.Hash(), old.Hash())
	equal(t, strings.Contains(fmt.Sprint(renamed.warnings), `script "old"`), true)
}

func TestMalformedStatesAreRefused(t *testing.T) {
	g := start(t, lettered("molen.setState({ n: 1 })"))
	before := g.Hash()
	for _, blob := range []string{`null`, `{"states": []}`, `{"states": {"a": {}, "b": 3}}`} {
		err := g.Load(&kernel.State{Providers: value.MustParse(`{"$scripts": ` + blob + `}`)})
		equal(t, strings.Contains(fmt.Sprint(err), "states"), true)
		equal(t, g.Hash(), before)
	}
}

func TestRegressionANumberKeepsItsDigits(t *testing.T) {
	scripts := lettered(`molen.spawn({ sample: { x: 0.7016570306969449 } }, 'e');
		molen.on('tick', () => console.log(String(0.7016570306969449), String(molen.get('e', 'sample').x)))`)
	g := start(t, scripts)
	for _, g := range []*game{g, g.reload(t, start(t, scripts))} {
		equal(t, g.run(t, 1).logged(), "0.7016570306969449 0.7016570306969449")
	}
}

func TestRegressionKeysEnumerateInOneOrder(t *testing.T) {
	program, err := compileChecked(lettered(`molen.spawn({ bag: { z: 1, m: 2, 10: 3, a: 4, 9: 5 }, transform: { scale: [1, 1, 1] } }, 'e');
		console.log(Object.keys(molen.get('e', 'bag')).join(), Object.keys(molen.get('e', 'transform')).join())`), Options{})
	succeed(t, err)
	for range 100 {
		var g game
		_, err := kernel.New(kernel.Config{}, program.Plugin(&g.console))
		succeed(t, err)
		equal(t, g.logged(), "9,10,z,m,a pos,rot,scale")
	}
}

func TestRegressionAWholeNumberHashesAlikeHoweverItWasMade(t *testing.T) {
	storing := func(one string) *game {
		return start(t, lettered("let half = 0.5; const n = "+one+"; molen.spawn({ sample: { n } }); molen.setState({ n })"))
	}
	whole, summed := storing("1"), storing("half + half")
	equal(t, summed.Hash(), whole.Hash())
	equal(t, summed.reload(t, storing("2")).Hash(), whole.Hash())
	equal(t, storing("2").Hash() == whole.Hash(), false)
}

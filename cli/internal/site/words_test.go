//go:build browser

package site_test

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
)

func TestThePagePutsStatesAndFailuresInWords(t *testing.T) {
	got := node(t, exported(t, "arena"), `import { describe } from "./play/status.js"; import { explain } from "./play/trouble.js";
		const well = { seat: "p1", connected: true, playing: true, confirmed: 9 };
		const all = { present: ["p1", "p2"], absent: [], lagging: [], missing: 0 };
		for (const [status, roster, stillMs] of [
			[{}, {}, 0], [{ connected: false }, {}, 0], [{}, {}, 5000], [{ disputed: true }, {}, 0],
			[{}, { lagging: ["p2"], absent: ["p3", "p4"] }, 0], [{ playing: false, confirmed: 0 }, { missing: 2 }, 0],
		]) console.log(describe({ ...well, ...status }, { ...all, ...roster }, stillMs, false));
		for (const error of [
			"no relay answers at ws://127.0.0.1:1: no answer in 10s",
			"the room says: this peer's game differs from the room's: the seed is 1, not 2",
			"tick 3 faulted",
		]) console.log(explain(new Error(error), true).message);`)
	const want = `
The connection was lost. Reconnecting…
The match has stalled. Waiting for the server…
The players' games differ, so the others may see another result.
p3 and p4 have left. p2 is lagging.
Waiting for 2 more players
The server does not answer
This is another version of the game
The game has stopped
`
	if string(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAPageThatCannotDrawTakesNoSeat(t *testing.T) {
	url := serveCached(t, exported(t, pads, "--relay", startRelay(t), "--room", "first"))
	p := tab{t, browsertest.Chromium(t)}
	withoutWebGL(p.ctx)
	p.open(url)
	p.says("This browser cannot draw the game")
	other := p.another()
	other.open(url)
	other.says("You are p1")
	other.says("Waiting for 1 more player")
}

func withoutWebGL(ctx context.Context) {
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: "HTMLCanvasElement.prototype.getContext = () => null"}
	must.Get(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, script))
}

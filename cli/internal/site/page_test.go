//go:build browser

package site_test

import (
	"bytes"
	"context"
	"image/color"
	"image/png"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep/relay"
)

func await(ctx context.Context, t *testing.T, condition string) {
	t.Helper()
	if _, err := chromedp.Run(ctx, chromedp.Poll[bool](condition, chromedp.WithPollingTimeout(time.Minute))); err != nil {
		t.Fatalf("%s: %v; the page says %s", condition, err, must.Get(chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))))
	}
}

func press(ctx context.Context, code string) {
	must.Get(chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: code}))
}

func startRelay(t *testing.T) string {
	rooms := must.Get(relay.New(relay.Options{}))
	server := httptest.NewServer(rooms)
	t.Cleanup(func() {
		must.Do(rooms.Shutdown(context.Background()))
		server.Close()
	})
	return "ws" + strings.TrimPrefix(server.URL, "http")
}

func TestTheSitePlaysByKeyboard(t *testing.T) {
	url, _ := serve(t, exported(t, "arena"))
	ctx := browsertest.Chromium(t)
	must.Do(chromedp.Do(ctx, chromedp.Navigate(url)))
	tab{t, ctx}.click("Start")
	await(ctx, t, `globalThis.world?.tick > 2 && world.entity("player").transform.pos[0] === 0`)
	press(ctx, "KeyD")
	await(ctx, t, `world.entity("player").transform.pos[0] > 1 && document.title === world.name`)

	shot := must.Get(chromedp.Run(ctx, chromedp.CaptureScreenshot()))
	must.Do(os.WriteFile(t.ArtifactDir()+"/arena.png", shot, 0o644))
	picture, colours := must.Get(png.Decode(bytes.NewReader(shot))), map[color.Color]bool{}
	for x := range picture.Bounds().Dx() {
		colours[picture.At(x, picture.Bounds().Dy()/2)] = true
	}
	if len(colours) < 3 {
		t.Errorf("the middle row has %d colours, want at least the sky's, the floor's and the player's", len(colours))
	}
}

// finishMatch plays with a key held, and gives the hash at the end.
const finishMatch = `(async (relay) => {
	const molen = await (await import("./molen.js")).start();
	const game = await (await fetch("game.json")).json();
	const refusal = await molen.join(game, { relay: "http://127.0.0.1", room: "final" }).catch((error) => error.message);
	if (!refusal.includes("expected ws://")) return "a wrong URL gave " + refusal;
	const match = await molen.join(game, { relay, room: "final", seat: "p1", end: 90, events: true });
	match.key("KeyS", true);
	let status;
	while (!(status = match.advance()).finished) await new Promise((resolve) => setTimeout(resolve, 8));
	if (status.heals > 0 || status.disputed) return "a desync: " + JSON.stringify(status);
	if (!(match.entity("fighter:p1").motion.z > 0)) return "the key did nothing: " + JSON.stringify(match.keyframe());
	if (!match.events().some((event) => event.status === "confirmed")) return "no event was confirmed";
	const hash = match.hash();
	match.free();
	return hash;
})`

func TestABrowserPlaysANativeBot(t *testing.T) {
	address := startRelay(t)
	dir := exported(t, "duel", "--relay", address, "--room", "lobby")
	write(dir, "blank.html", "<p>")
	url, _ := serve(t, dir)
	ctx := browsertest.Chromium(t)
	bot := func(room string) <-chan string {
		printed := make(chan string, 1)
		go func() {
			_, out := run(ctx, cli.Program{}, "bot", checkout+"samples/duel", "--relay", address, "--room", room, "--seat", "p2", "--ticks", "90")
			printed <- out
		}()
		return printed
	}

	must.Do(chromedp.Do(ctx, chromedp.Navigate(url+"blank.html")))
	printed := bot("final")
	hash := must.Get(chromedp.Run(ctx, chromedp.Evaluate[string](finishMatch+`("`+address+`")`, chromedp.EvalAwaitPromise)))
	if out := <-printed; !strings.Contains(out, "hash: "+hash+"\n") || !strings.Contains(out, " 0 heals") {
		t.Fatalf("the browser has %s, and the bot:\n%s", hash, out)
	}

	// The exported page finds its room by itself.
	must.Do(chromedp.Do(ctx, chromedp.Navigate(url+"#seat=p1")))
	await(ctx, t, `document.body.innerText.includes("Waiting for 1 more player")`)
	printed = bot("lobby")
	press(ctx, "KeyS")
	await(ctx, t, `world.entity("fighter:p1")?.motion?.z > 0`)
	if out := <-printed; !strings.Contains(out, "tick: 90\n") || !strings.Contains(out, " 0 heals") {
		t.Errorf("against the page, the bot has:\n%s", out)
	}
}

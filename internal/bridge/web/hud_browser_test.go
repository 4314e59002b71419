//go:build browser

package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/bridge/web"
	"github.com/molen-sim/molen/internal/must"
)

// hudPage has a clock, frames and a gamepad that move only when the test says.
const hudPage = `<!doctype html><canvas tabindex="0"></canvas><script type="module">
import { Hud } from "./hud.js";
let now = 0, frame, calls = [];
const pad = { buttons: [{ value: 0 }] };
performance.now = () => now;
navigator.getGamepads = () => [null, pad];
globalThis.requestAnimationFrame = (f) => { frame = f; };
globalThis.cancelAnimationFrame = () => { frame = undefined; };
const markup = "<img src=x>";
const playing = { title: markup, goal: markup, controls: [{ keys: markup, does: markup }], parts: [
  { name: "a", at: "over", id: "a", above: 1, label: markup, text: markup, mark: markup, color: "", bar: true, fill: 0.25 }] };
const hud = new Hud(document.querySelector("canvas"), { onStart: () => calls.push("start"), onAgain: () => { calls.push("again"); play(); } });
Object.assign(globalThis, {
  hud,
  play: () => hud.show(playing),
  end: () => hud.show({ ...playing, ending: { name: "e", result: "win", text: markup, detail: markup } }),
  wait: (ms) => { now += ms; },
  key: (code, repeat = false) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { code, key: code, repeat, bubbles: true })),
  button: (value) => { pad.buttons[0].value = value; frame?.(); },
  called: () => calls.splice(0).join(),
});
</script>`

func TestTheHudInABrowser(t *testing.T) {
	ctx := browsertest.Chromium(t)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(web.Files))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, hudPage) })
	server := httptest.NewServer(mux)
	defer server.Close()
	must.Do(chromedp.Do(ctx, chromedp.Navigate(server.URL)))
	for _, c := range []struct{ what, script, want string }{
		{"the start button has the focus", `play(); hud.askToStart(""); document.activeElement.textContent`, "Start"},
		{"Enter starts", `key("Enter"); called()`, "start"},
		{"Enter does nothing in play", `key("Enter"); called()`, ""},
		{"a held key", `end(); wait(5000); key("Enter", true); key("Space", true); called()`, ""},
		{"values are text", `document.images.length + document.querySelector("[role=alertdialog] h2").textContent`, "0<img src=x>"},
		{"a bar is a meter", `document.querySelector("[role=meter]").ariaValueNow`, "25"},
		{"Enter plays again", `key("Enter"); called()`, "again"},
		{"a jump as the game ends", `end(); wait(200); key("Space"); called()`, ""},
		{"jumping on", `for (let i = 0; i < 10; i++) { wait(200); key("Space"); } called()`, ""},
		{"Space after a pause", `wait(500); key("Space"); called()`, "again"},
		{"a held gamepad button", `button(1); end(); wait(5000); button(1); called()`, ""},
		{"a fresh gamepad button", `button(0); button(1); called()`, "again"},
		{"a label follows its entity", `
			hud.place({ position: [0, 9, 0], target: [0, 0, 0], up: [0, 0, -1], fov: 0, viewHeight: 10, width: 200, height: 100 }, () => [2, 0, 3]);
			var box = document.querySelector(".hud-over .hud-part").getBoundingClientRect();
			[box.left + box.width / 2, box.bottom].map(Math.round).join()`, "120,70"},
	} {
		if got := must.Get(chromedp.Run(ctx, chromedp.Evaluate[string](c.script))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}
}

//go:build browser

package viewer_test

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/browsertest"
)

const (
	sledScene = `{"format": "molen/scene@3", "name": "sled", "commands": {"pull": {}},
		"entities": [{"id": "sled", "components": {"transform": {"pos": [0, 0, 0]}, "renderable": {"shape": "box"}, "rope": {"taut": false}}}],
		"input": {"bindings": {"KeyD": "pull"}, "emit": [
			{"kind": "press", "action": "pull", "command": "pull", "payload": {"taut": true}},
			{"kind": "release", "action": "pull", "command": "pull", "payload": {"taut": false}}]},
		"scripts": [{"id": "sled", "path": "sled.js", "checkpoint": "state"}]}`
	sledScript = `molen.onCommand("pull", ({taut}) => molen.set("sled", "rope", {taut}));
		molen.on("tick", () => {
			if (molen.get("sled", "rope").taut) molen.patch("sled", "transform", {pos: [molen.get("sled", "transform").pos[0] + 0.125, 0, 0]});
		});`
	taut = `[data-path="rope.taut"]`
)

func TestKeepingPlayInChromium(t *testing.T) {
	ctx := browsertest.Chromium(t)
	run := func(name string, test func(tab)) { t.Run(name, func(t *testing.T) { test(tab{t, ctx}) }) }
	run("a reload keeps the place and frees the keys", reloadThePage)
	run("a tap just before a pause counts", tapAndPause)
	run("a second tab takes over", openASecondTab)
	run("dropped play comes back", bringBackPlay)
	run("a game waits, and playing again loses nothing", startAndPlayAgain)
	run("an error stays until mended", breakAScript)
	run("Ctrl-C names the file", stopTheServer)
}

// sled writes a game in which D pulls a sled, and returns its scene's file.
func (b tab) sled(scene string) string {
	dir := b.TempDir()
	b.write(filepath.Join(dir, "sled.js"), sledScript)
	return b.write(filepath.Join(dir, "scene.json"), scene)
}

func (b tab) pull() {
	b.Helper()
	b.inspect("sled")
	b.key("KeyD", "keyDown")
	b.until(`text(%q) > 0`, positionX)
}

func (b tab) pause() (tick string) {
	b.Helper()
	b.press("Escape")
	b.until(`text("#mode").includes("paused") && text("#step-tick") == "tick " + $("#tick").value`)
	next := evaluate[int](b, `+$("#tick").value`) + 1
	b.click("#forward") // once this is answered, the server knows of the pause
	b.untilTick(next)
	return strconv.Itoa(next)
}

func reloadThePage(b tab) {
	b.view(b.sled(sledScene))
	b.pull()
	b.do(chromedp.Reload())
	b.until(`text(%q) == "false" && $("#play").ariaPressed == "true"`, taut)
	b.key("KeyD", "keyUp")

	b.click(positionX)
	b.until(`$("#plot-line").getAttribute("d")`)
	tick := b.pause()
	b.do(chromedp.Reload())
	b.until(`text("#entity-id") == "sled" && text("#plot-path") == "sled transform.pos[0]" && $("#plot-line").getAttribute("d")`)
	b.until(`text("#mode").includes("paused") && $("#tick").value == %q`, tick)
}

func tapAndPause(b tab) {
	b.view(b.sled(sledScene))
	b.pull()
	b.key("KeyD", "keyUp")
	b.until(`text(%q) == "false"`, taut)
	// One task, so that no frame is sent in between.
	evaluate[bool](b, `[["keydown", "KeyD"], ["keyup", "KeyD"], ["keydown", "Escape"]].every(([type, code]) =>
		(document.body.dispatchEvent(new KeyboardEvent(type, {code, key: code, bubbles: true})), true))`)
	b.until(`text("#mode").includes("paused")`)
	b.click("#forward")
	b.until(`/taut:\strue/.test(text("#step-list")) && !text("#step-list").includes("·")`)
}

func openASecondTab(b tab) {
	b.view(b.sled(sledScene))
	b.inspect("sled")
	tick := b.pause()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	second := tab{b.T, ctx}
	second.do(chromedp.Navigate(evaluate[string](b, "location.href")))
	second.until(`text("#entity-id") == "sled" && text("#mode").includes("paused") && $("#tick").value == %q`, tick)
	closeTab()
	b.until(`text("#mode") == "In another tab"`)
	b.click("#cut-off-action")
	b.until(`text("#mode").includes("paused") && $("#tick").value == %q`, tick)
}

func bringBackPlay(b tab) {
	b.view(b.sled(sledScene))
	b.pull()
	b.key("KeyD", "keyUp")
	tick, x := b.pause(), b.text(positionX)
	b.seek(0)
	b.click("#takeover")
	b.until(`text("#notices").includes("Earlier play") && text(%q) == "0"`, positionX)
	b.click("#earlier-open")
	b.until(`$("#earlier-list button")`)
	b.pixels(isBox)
	b.click("#earlier-list button")
	b.until(`!$("#earlier").open && $("#tick").value == %q && text(%q) == %q`, tick, positionX, x)

	b.click("#save-open")
	if busy := evaluate[bool](b, `$("#save-submit").click(), $("#save-submit").disabled && text("#save-submit") == "Saving…"`); !busy {
		b.Error("Save does not say that it is busy")
	}
	b.until(`text("#notices").includes("play.replay.json") && !$("#save-submit").disabled`)
}

func startAndPlayAgain(b tab) {
	const hud = `{"hud": {"title": "Sled", "goal": "Pull it home.",
		"endings": {"home": {"when": "#sled .transform.pos[0] > 1", "result": "win", "text": "Home!"}}},`
	b.open(b.sled(hud + sledScene[1:]))
	b.do(chromedp.Reload())
	b.until(`text(".hud-card[data-kind=start]").includes("Pull it home.") && text("#end") == "of 0" && text("#mode").includes("paused")`)
	b.pixels(isBox)
	b.start()
	b.pull()
	b.until(`text(".hud-heading") == "Home!"`)
	b.key("KeyD", "keyUp")
	evaluate[bool](b, `$(".hud-button").click(), true`) // a real click so soon after play is taken for a stray one
	b.until(`$(".hud-card").hidden && text(%q) == "0" && $("#play").ariaPressed == "true"`, positionX)
	b.click("#earlier-open")
	b.click("#earlier-list li:last-child button")
	b.until(`!$("#earlier").open && $(".hud-card[data-kind=win]") && text(%q) > 1`, positionX)
}

func breakAScript(b tab) {
	scene := b.sled(sledScene)
	script := filepath.Join(filepath.Dir(scene), "sled.js")
	b.view(scene)
	b.write(script, sledScript+"(")
	b.until(`$("#problems").checkVisibility() && text("#problems").includes("sled.js")`)
	b.do(chromedp.Reload())
	b.until(`$("#problems")?.checkVisibility() && text("#problems").includes("sled.js")`)
	b.pixels(isBox)
	b.write(script, sledScript)
	b.until(`$("#problems").hidden`)
}

func stopTheServer(b tab) {
	ctx, stop := context.WithCancel(b.Context())
	printed, stdout := io.Pipe()
	scene := b.sled(sledScene)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		cli.Program{}.Run(ctx, []string{"view", "--no-open", scene}, stdout, b.Output())
		_ = stdout.Close()
	})
	line, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		b.Fatal(err)
	}
	running.Go(func() { _, _ = io.Copy(io.Discard, printed) })
	b.do(chromedp.Navigate(strings.Fields(line)[0]))
	b.until(`$("#entities").length > 0`)
	b.start()
	b.pull()
	b.key("KeyD", "keyUp")
	stop()
	b.until(`text("#mode") == "Stopped" && !$("#mode.live") && $("#cut-off").open && text("#cut-off-text").includes("unsaved.mrec")`)
	b.pixels(isBox)
	b.molen("replay", filepath.Join(filepath.Dir(scene), "unsaved.mrec"))
}

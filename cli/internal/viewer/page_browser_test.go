//go:build browser

package viewer_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
)

const (
	positionX = `[data-path="transform.pos[0]"]`
	markup    = `<img src=x onerror=alert(1)>`
)

func TestPageInChromium(t *testing.T) {
	ctx := browsertest.Chromium(t)
	run := func(name string, test func(tab)) { t.Run(name, func(t *testing.T) { test(tab{t, ctx}) }) }
	run("play and save", playAndSave)
	run("play by mouse", playByMouse)
	run("play skirmish by mouse", commandAnArmy)
	run("play shooter by mouse", holdToFire)
	run("scrub and take over", scrubAndTakeOver)
	run("pick and reload", pickAndReload)
	run("drift", openDrift)
	run("failing fixture", openFailingFixture)
	run("a failure leads with its cause, and clears when the edit is undone", undoAFailingEdit)
	run("a desync report shows its cause", openDesyncReport)
	run("a click snaps to an event", findEvents)
	run("keys play and step after any click", useKeysAfterClicks)
	run("play waits behind the shortcuts", pauseForShortcuts)
	run("a typed tick is kept within the run", typeATickPastTheEnd)
	run("saved pictures are shown at once, and a bundle has its own", repaint)
	run("a hud shows markup as text, and is reloaded", editTheHUD)
	run("terrain tiles arrive while the game waits", streamTiles)
	run("a material is drawn upright", drawAMaterial)
	for _, fixture := range []string{"arena/win", "duel/win", "marbles/race", "platformer/win", "towers/meadow", "wrecking/win", "circuit/rally", "glide/flight"} {
		run("draw "+filepath.Dir(fixture), func(b tab) { drawSample(b, fixture) })
	}
}

func playAndSave(b tab) {
	dir := b.platformer()
	b.view(filepath.Join(dir, "scene.json"))
	b.until(`text("#bindings").includes("jump")`)
	b.inspect("player")
	start := b.text(positionX)
	b.key("ArrowRight", "keyDown")
	b.until(`text(%q) > %s + 1`, positionX, start)
	b.key("ArrowRight", "keyUp")
	b.press("Escape")
	b.until(`$("#play").ariaPressed == "false"`)

	fixture := b.save(dir, "played", "fixture")
	if saved := b.read(fixture); !strings.Contains(saved, `"move"`) {
		b.Errorf("the fixture has no move command:\n%s", saved)
	}
	b.molen("replay", fixture)
	recording := b.save(dir, "taped", "recording")
	b.molen("replay", recording, "--scene", filepath.Join(dir, "scene.json"))

	b.click("#save-open")
	evaluate[string](b, `$("#save-name").value = "taped"`)
	b.click("#save [type=submit]")
	b.until(`text("#save-error").includes("taped")`)

	b.view(recording, "--scene", filepath.Join(dir, "scene.json"))
	b.until(`text("#mode") == "Recording" && $("#lane-keyframes").getAttribute("d")`)
}

func scrubAndTakeOver(b tab) {
	b.view(filepath.Join(b.platformer(), "win.replay.json"))
	b.until(`["commands", "events"].every((lane) => $("#lane-" + lane).getAttribute("d"))`)
	b.inspect("player")
	b.seek(20)
	early := b.text(positionX)
	b.until(`$(%q).matches(".changed") && !$('[data-path="platformBody.speed"]').matches(".changed")`, positionX)
	b.until(`$(%q).closest("details").querySelector("small").textContent.includes("tick")`, positionX)

	b.clickAt("#scrub", 0.5, 0.85)
	b.until(`Math.abs($("#tick").value - 330) < 3 && text(%q) != %q`, positionX, early)
	middle, _ := strconv.Atoi(evaluate[string](b, `$("#tick").value`))
	b.press("ArrowLeft")
	b.untilTick(middle - 1)
	b.click("#forward")
	b.untilTick(middle)
	b.seek(20)
	if again := b.text(positionX); again != early {
		b.Errorf("x at tick 20 was %s, and is %s after scrubbing", early, again)
	}
	b.seek(26)
	b.until(`text("#step-list .command").includes("jump")`)

	b.click(positionX)
	b.until(`$("#plot-line").getAttribute("d").split("L").length > 50 && text("#plot-high") > 20`)

	b.click("#takeover")
	b.until(`text("#mode").includes("Live") && $("#tick").value > 26 && $("#scrub").max < 660`)
}

// twoBoxes is a scene with a box in the middle of the view, named with markup, and one beside it.
func twoBoxes() string {
	return fmt.Sprintf(`{"format": "molen/scene@3", "name": %[1]q, "seed": "boxes", "tickRate": 30,
		"camera": {"mode": "fixed", "position": [0, 0, 10], "lookAt": [0, 0, 0]},
		"entities": [
			{"id": %[1]q, "components": {"transform": {"pos": [0, 0, 0], "rot": [0, 0, 0, 1]}, "renderable": {"shape": "box", "color": "#2040ff", "note": %[1]q}}},
			{"id": "aside", "components": {"transform": {"pos": [3, 0, 0], "rot": [0, 0, 0, 1]}, "renderable": {"shape": "box", "color": "#2040ff"}}}]}`, markup)
}

func isMarker(r, g, b uint32) bool { return r == 0xff && g == 0xd4 && b == 0x79 }
func isBox(r, _, b uint32) bool    { return b > r+80 }
func isGhost(r, g, b uint32) bool  { return r > g+30 && b > g+15 }

func pickAndReload(b tab) {
	scene := b.write(filepath.Join(b.TempDir(), "scene.json"), twoBoxes())
	b.view(scene)
	if marked := b.pixels(isMarker); marked != 0 {
		b.Errorf("%d pixels of a marker before anything is picked", marked)
	}
	b.click("#world")
	b.until(`text("#entity-id") == %[1]q && text("#entities").includes(%[1]q)`, markup)
	b.click(positionX)
	b.until(`text("#plot-path").includes(%q)`, markup)
	if b.pixels(isMarker) == 0 {
		b.Error("the picked entity is not marked")
	}
	if images := evaluate[int](b, `document.querySelectorAll("[onerror]").length`); images != 0 {
		b.Errorf("an id became markup %d times", images)
	}
	b.press("Escape")
	b.click("#orbit")
	before := b.pixels(isBox)
	b.do(chromedp.DragAndDropXY(400, 150, 460, 210, 3))
	if after := b.pixels(isBox); after == before || b.text("#entity-id") != markup {
		b.Errorf("after a drag the boxes cover %d pixels (%d before), and %q is picked", after, before, b.text("#entity-id"))
	}
	b.clickAt("#world", 0.1, 0.1)
	b.until(`text("#entity-id") == ""`)

	b.write(scene, strings.Replace(twoBoxes(), `"seed"`, `seed`, 1))
	b.until(`text("#problems").includes("scene.json")`)
}

func openDrift(b tab) {
	dir := b.platformer()
	original := filepath.Join(dir, "win.replay.json")
	late := b.write(filepath.Join(dir, "late.replay.json"), strings.Replace(b.read(original), `"tick": 25,`, `"tick": 32,`, 1))
	b.view(original, late)
	b.untilTick(26)
	b.until(`text("#fields").includes("player transform.pos[1]") && text("#entity-id") == "player"`)
	b.seek(10)
	b.until(`text("#fields") == ""`)
	together := b.pixels(isGhost)
	b.seek(32)
	b.click(`#fields [title="player transform.pos[1]"]`)
	b.until(`$("#plot-other").getAttribute("d")`)
	if apart := b.pixels(isGhost); apart < together+50 {
		b.Errorf("%d pixels of ghost where the runs are apart, and %d where they agree", apart, together)
	}
	b.click("#failure-go")
	b.untilTick(26)
}

// The sample keeps a trace beside its fixture, and an edit makes the player bounce lower.
func openFailingFixture(b tab) {
	dir := b.platformer()
	script := filepath.Join(dir, "scripts", "beetles.js")
	b.write(script, strings.Replace(b.read(script), "config.bounceSpeed", "config.bounceSpeed / 2", 1))
	b.view(filepath.Join(dir, "win.replay.json"))
	b.until(`text("#fields").includes("player platformBody.vel[1]") && $("#tick").value > 1`)
	b.press("ArrowLeft")
	b.until(`text("#fields") == ""`)
}

func drawSample(b tab, fixture string) {
	b.view("../../../samples/" + fixture + ".replay.json")
	b.seek(evaluate[int](b, `$("#scrub").max >> 1`))
	if drawn := b.pixels(func(r, g, b uint32) bool { return r != 0x20 || g != 0x26 || b != 0x2e }); drawn < 5000 {
		b.Errorf("only %d pixels are not sky", drawn)
	}
}

//go:build browser

package viewer_test

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

const cartScript = `// ` + markup + `
molen.on('tick', () => {
  molen.patch('cart', 'transform', { pos: [molen.tick / 100, 0, 0] });
  molen.emit('rattle', {});
  if (molen.tick % 200 === 99) molen.emit('bell', {});
  if (molen.tick === 400) molen.emit('horn', {});
});
`

// cart returns the folder of a game whose script is cartScript, with the fixture run.replay.json.
func (b tab) cart() string {
	dir := b.TempDir()
	b.write(filepath.Join(dir, "cart.js"), cartScript)
	b.write(filepath.Join(dir, "scene.json"), `{"format": "molen/scene@3", "name": "cart", "seed": "cart", "tickRate": 30,
		"camera": {"mode": "fixed", "position": [0, 2, 6], "lookAt": [0, 0, 0]},
		"scripts": [{"id": "cart", "path": "cart.js", "checkpoint": "state"}],
		"entities": [{"id": "cart", "components": {"transform": {"pos": [0, 0, 0], "rot": [0, 0, 0, 1]}, "renderable": {"shape": "box", "color": "#2040ff"}}}]}`)
	fixture := b.write(filepath.Join(dir, "run.replay.json"), `{"format": "molen/replay@1", "engine": "test", "scene": "scene.json", "ticks": 650, "commands": []}`)
	b.molen("replay", fixture, "--record", "--trace")
	return dir
}

// untilCause waits for a failure of a kind, and for the line of source that it marks.
func (b tab) untilCause(kind, headline, line string) {
	b.Helper()
	b.until(`$("#source").checkVisibility() && text("#failure-kind") == %q && text("#failure-headline").includes(%q) && text("#source mark").includes(%q)`,
		kind, headline, line)
}

func undoAFailingEdit(b tab) {
	dir := b.cart()
	script := filepath.Join(dir, "cart.js")
	b.write(script, strings.Replace(cartScript, "/ 100", "/ 101", 1))
	b.view(filepath.Join(dir, "run.replay.json"))
	b.untilCause("Drift", `cart.transform.pos[0] differs in the step of tick 1, by script "cart"`, "/ 101")
	b.until(`text("#source").includes(%q) && !$("[onerror]")`, markup)
	passes := func() { b.until(`$("#failure").hidden && !$("#passes").hidden && $("#drift").hidden`) }
	b.write(script, cartScript)
	passes()
	b.write(script, cartScript+"}")
	b.until(`!$("#problems").hidden && $("#passes").hidden`)

	b.write(script, strings.Replace(cartScript, "molen.emit('horn', {})", "throw new Error('derailed')", 1))
	b.untilCause("Fault", "derailed", "throw new Error")
	b.untilTick(400)
	b.write(script, cartScript)
	passes()

	b.write(filepath.Join(dir, "run.assert.json"), `{"format": "molen/assert@1", "assertions": [
		{"event": "bell", "op": "count", "value": 3},
		{"event": "bell", "op": "count", "value": 77}]}`)
	b.untilCause("Assertion", "bell", "77")

	must.Do(os.Remove(filepath.Join(dir, "run.trace.mrec")))
	b.write(script, strings.Replace(cartScript, "/ 100", "/ 102", 1))
	b.untilCause("Drift", `component "transform" first differs`, "/ 102")
}

// Each peer's report has only its own state, and p2's cart is out of place.
func openDesyncReport(b tab) {
	dir := b.cart()
	w := must.Get(must.Get(scene.Load(os.DirFS(dir), "scene.json", scene.Options{})).Build(kernel.Match{Seats: []string{"p1", "p2"}}))
	for range 5 {
		must.Do(w.Step())
	}
	run := matchfile.Run{Header: matchfile.HeaderOf(w), Start: must.Get(keyframe.Take(w)), Ticks: [][]kernel.Command{nil}}
	must.Do(w.Step())
	p1 := matchfile.Peer{Name: "p1", Checksum: w.Checksum(), State: must.Get(keyframe.Take(w))}
	must.Do(w.Set(w.Find("cart"), "transform", value.MustParse(`{"pos": [1.5, 0, 0], "rot": [0, 0, 0, 1]}`)))
	p2 := matchfile.Peer{Name: "p2", Checksum: w.Checksum(), State: must.Get(keyframe.Take(w))}
	report := func(own, other matchfile.Peer) string {
		other.State = nil
		return b.write(filepath.Join(dir, own.Name+".mrec"), string(must.Get(matchfile.Desync(run, own, other, false))))
	}
	for _, files := range [][]string{{report(p2, p1)}, {report(p1, p2), report(p2, p1)}} {
		b.view(append(files, "--scene", filepath.Join(dir, "scene.json"))...)
		b.untilCause("Desync", "cart.transform.pos[0] differs in the step of tick 5", "molen.patch")
		b.until(`text("#failure-facts").includes("disagrees with p2.") && text("#fields").includes("1.5") && text("#entity-id") == "cart"`)
		if len(files) == 1 {
			b.until(`text("#components").includes("p2's own state")`)
		}
		b.press("ArrowLeft")
		b.until(`text("#fields") == ""`)
	}
}

func findEvents(b tab) {
	b.view(filepath.Join(b.cart(), "run.replay.json"))
	const bars = `$("#lane-events").getAttribute("d").split("M").length - 1`
	b.until(`text("#types-open") == "1 hidden: rattle" && %s == 4`, bars)
	b.clickAt("#snap", 304.0/650, 0.75)
	b.untilTick(300)
	b.until(`text("#step-list") == "bell1 hidden: rattle"`)
	box := evaluate[[]float64](b, `((r) => [r.x + r.width * 398 / 650, r.bottom - 5])($("#snap").getBoundingClientRect())`)
	must.Get(chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: box[0], Y: box[1]}))
	b.until(`$("#tooltip").checkVisibility() && text("#tooltip") == "tick 401horn"`)
	b.press("n")
	b.untilTick(401)
	b.click("#event-previous")
	b.untilTick(300)
	evaluate[bool](b, `($("#event-type").value = "bell", $("#event-type").dispatchEvent(new Event("change")))`)
	b.until(`%s == 3`, bars)
	b.click("#event-next")
	b.untilTick(500)
	evaluate[bool](b, `($("#event-type").value = "", $("#event-type").dispatchEvent(new Event("change")))`)
	b.click("#types-open")
	b.click("#types [value=rattle]")
	b.until(`%s == 250 && !text("#types-open").includes("rattle")`, bars)
	b.until(`text("#step-list") == "rattlebell"`)
}

func useKeysAfterClicks(b tab) {
	b.view(filepath.Join(b.cart(), "run.replay.json"))
	b.inspect("cart")
	b.expectLightText("#entities option:checked")
	for _, control := range []string{"#entities option", "#forward", "#orbit", positionX, "#components summary", "#types-open"} {
		b.seek(50)
		b.click(control)
		if control == "#forward" {
			b.untilTick(51)
			b.press("ArrowLeft")
		}
		b.press("ArrowLeft")
		b.untilTick(49)
		b.do(chromedp.KeyEvent(" "))
		b.until(`$("#play").ariaPressed == "true"`)
	}
	b.until(`$("#orbit").ariaPressed == "true" && !$("#components details").open`) // each was pressed once
}

// expectLightText reads pixels, since a browser colours a focused list's row as it likes.
func (b tab) expectLightText(selector string) {
	b.Helper()
	box := evaluate[[]int](b, fmt.Sprintf(`((r) => [r.left, r.top, r.right, r.bottom].map(Math.round))($(%q).getBoundingClientRect())`, selector))
	picture := must.Get(png.Decode(bytes.NewReader(must.Get(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))))
	darkest, lightest := uint32(0xffff), uint32(0)
	for y := box[1]; y < box[3]; y++ {
		for x := box[0]; x < box[2]; x++ {
			_, green, _, _ := picture.At(x, y).RGBA()
			darkest, lightest = min(darkest, green), max(lightest, green)
		}
	}
	if darkest > 0x5000 || lightest < 0xd000 {
		b.Errorf("%s has greens from %#x to %#x; want light text on dark", selector, darkest, lightest)
	}
}

func pauseForShortcuts(b tab) {
	b.view(filepath.Join(b.cart(), "scene.json"))
	b.until(`$("#play").ariaPressed == "true"`)
	b.click("#help-open")
	b.until(`$("#help").open && $("#play").ariaPressed == "false"`)
	b.click("#help [type=submit]")
	b.until(`$("#play").ariaPressed == "true" && document.activeElement.id == "world"`)
}

func typeATickPastTheEnd(b tab) {
	b.view(filepath.Join(b.cart(), "run.replay.json"))
	b.click("#tick")
	evaluate[bool](b, `$("#tick").select(), true`)
	b.do(chromedp.KeyEvent("99999\r"))
	b.until(`$("#tick").value == "650" && text("#end") == "of 650" && document.activeElement.id == "world"`)
}

//go:build browser

package viewer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const altKey = 1

// mouse acts at a place counted from the world's middle, in heights of the world.
func (b tab) mouse(event input.DispatchMouseEventType, button input.MouseButton, x, y float64, modifiers int64) {
	b.Helper()
	box := evaluate[[]float64](b, `((r) => [r.x + r.width / 2, r.y + r.height / 2, Math.min(r.height, r.width / 1.6)])($("#world").getBoundingClientRect())`)
	params := input.DispatchMouseEventParams{Type: event, Button: button, X: box[0] + x*box[2], Y: box[1] + y*box[2], ClickCount: 1, Modifiers: modifiers}
	if _, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, params); err != nil {
		b.Fatal(err)
	}
}

func (b tab) mouseClick(button input.MouseButton, x, y float64, modifiers int64) {
	b.Helper()
	b.mouse("mousePressed", button, x, y, modifiers)
	b.mouse("mouseReleased", button, x, y, modifiers)
}

func playByMouse(b tab) {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../host/testdata/herd")); err != nil {
		b.Fatal(err)
	}
	b.view(filepath.Join(dir, "scene.json"))
	b.until(`text("#bindings.active").includes("right click")`)
	b.mouseClick("left", 0, 0, altKey)
	b.until(`text("#entity-id") == "white"`)

	b.mouse("mousePressed", "left", -0.25, -0.1, 0)
	b.mouse("mouseMoved", "left", 0.1, 0.2, 0)
	b.until(`$("#selection-box").offsetWidth > 50`)
	b.mouse("mouseReleased", "left", 0.1, 0.2, 0)
	b.until(`$("#selection-box").hidden && text('[data-path="sheep.chosen"]') == "true"`)
	b.mouseClick("right", 0.2, 0, 0)
	b.until(`Math.abs(text(%q) - 3.46) < 0.05`, positionX) // 0.2 × 2 tan 30° at a distance of 15
	b.mouseClick("left", 0.346, 0, 0)
	b.until(`text("#entity-id") == "white" && text('[data-path="sheep.chosen"]') == "false"`)

	// Neither an orbit nor a paused game takes orders.
	b.click("#orbit")
	b.mouseClick("left", 0, 0.1, 0)
	b.until(`text("#entity-id") == "rock"`)
	b.click("#orbit")
	b.press("Escape")
	b.until(`$("#play").ariaPressed == "false"`)
	b.mouseClick("left", 0.346, 0, 0)
	b.until(`text("#entity-id") == "stray"`)
	b.click("#forward")

	fixture := b.save(dir, "herded", "fixture")
	saved := strings.Join(strings.Fields(b.read(fixture)), "")
	if !strings.Contains(saved, `["white","brown"]`) || !strings.Contains(saved, `["stray"]`) || strings.Count(saved, `"select"`) != 2 {
		b.Errorf("want a box around two and a click on one, and got:\n%s", saved)
	}
	b.molen("replay", fixture)
}

func commandAnArmy(b tab) {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../samples/skirmish")); err != nil {
		b.Fatal(err)
	}
	b.view(filepath.Join(dir, "scene.json"))
	b.until(`text("#bindings.active").includes("right click")`)
	b.inspect("blue")
	b.mouse("mousePressed", "left", -0.75, 0.02, 0)
	b.mouse("mouseMoved", "left", -0.05, 0.35, 0)
	b.mouse("mouseReleased", "left", -0.05, 0.35, 0)
	b.mouseClick("right", 0, 0, 0)
	b.until(`$('[data-path="base.selection[0]"]')`)
	b.until(`$("#tick").value > %s + 10`, evaluate[string](b, `$("#tick").value`))
	b.press("Escape")
	b.until(`$("#play").ariaPressed == "false"`)

	fixture := b.save(dir, "ordered", "fixture")
	// The camera looks at x = 0, z = 3, and a pixel is about 0.1 there.
	if saved := strings.Join(strings.Fields(b.read(fixture)), ""); !regexp.MustCompile(`"to":\[-?0(\.\d\d?)?,(2\.9\d?|3|3\.0\d)\]`).MatchString(saved) {
		b.Errorf("want an order to the middle of the view, and got:\n%s", saved)
	}
	b.molen("replay", fixture)
}

func holdToFire(b tab) {
	const aimX = `[data-path="gun.point[0]"]`
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../samples/shooter")); err != nil {
		b.Fatal(err)
	}
	b.view(filepath.Join(dir, "scene.json"))
	b.until(`text("#bindings.active").includes("left hold")`)
	b.mouseClick("left", 0, 0, 0) // which joins the game
	b.inspect("player:player")
	b.mouse("mousePressed", "left", -0.25, 0, 0)
	b.until(`Math.abs(text(%q) - 15) < 0.5`, aimX) // the view is 28 high, around x = 22
	b.mouse("mouseMoved", "left", 0.25, 0, 0)
	b.until(`Math.abs(text(%q) - 29) < 0.5`, aimX)
	b.mouse("mouseReleased", "left", 0.25, 0, 0)
	b.until(`text('[data-path="gun.point"]') == "null"`)

	// A hold ends with its own button, though another is down, and when the camera takes the mouse.
	b.mouse("mousePressed", "left", 0.25, 0, 0)
	b.until(`text(%q) > 0`, aimX)
	evaluate[bool](b, `$("#world").dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, button: 0, buttons: 2}))`)
	b.until(`text('[data-path="gun.point"]') == "null"`)
	b.mouse("mouseReleased", "left", 0.25, 0, 0)
	b.mouse("mousePressed", "left", 0.25, 0, 0)
	b.until(`text(%q) > 0`, aimX)
	since := evaluate[int](b, `+$("#tick").value`)
	b.until(`$("#tick").value > %d + 20`, since)
	if sent := evaluate[int](b, fmt.Sprintf(`[...$("#step-list").children].filter((li) => li.matches(".command") && li.firstChild.data.split(" · ")[1] > %d).length`, since)); sent > 0 {
		b.Errorf("a pointer that is held still sent %d commands", sent)
	}
	b.do(chromedp.KeyEvent("o"))
	b.until(`text('[data-path="gun.point"]') == "null"`)
	b.mouse("mouseReleased", "left", 0.25, 0, 0)
	b.press("Escape")
	b.until(`$("#play").ariaPressed == "false"`)
}

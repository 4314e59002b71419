//go:build browser

package viewer_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/cli"
)

// A tab drives the viewer's page as a user does: by keys and clicks.
type tab struct {
	*testing.T
	ctx context.Context
}

// view is open, and then starts the game if that waits for the player.
func (b tab) view(args ...string) {
	b.Helper()
	b.open(args...)
	b.start()
}

func (b tab) start() {
	b.Helper()
	if evaluate[bool](b, `!!$(".hud-card[data-kind=start]")`) {
		b.click(".hud-button")
		b.until(`$("#play").ariaPressed == "true"`)
	}
}

// open runs molen view until the test ends, and waits for the page's first frame.
func (b tab) open(args ...string) {
	b.Helper()
	ctx, stop := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	var stderr bytes.Buffer
	done := make(chan struct{})
	go func() {
		defer close(done)
		cli.Program{}.Run(ctx, append([]string{"view", "--addr", "127.0.0.1:0", "--no-open"}, args...), stdout, &stderr)
		_ = stdout.Close()
	}()
	b.Cleanup(func() {
		_ = chromedp.Do(b.ctx, chromedp.Navigate("about:blank"))
		stop()
		<-done
	})
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if url := regexp.MustCompile(`http://\S+`).FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			b.do(chromedp.Navigate(url))
			b.until(`$("#entities").length > 0`)
			return
		}
	}
	b.Fatalf("molen view printed no address: %s", &stderr)
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// evaluate returns a JavaScript expression's value. In it, $ finds an element and text reads one.
func evaluate[T any](b tab, expression string) T {
	b.Helper()
	const scope = `{ const $ = (s) => document.querySelector(s), text = (s) => $(s)?.textContent ?? ""; (%s) }`
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(scope, expression)))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return result
}

func (b tab) until(format string, args ...any) {
	b.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(15 * time.Second); !evaluate[bool](b, "!!("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s\nThe page says:\n%s", condition, evaluate[string](b, "document.body.innerText"))
		}
	}
}

func (b tab) untilTick(tick int) {
	b.Helper()
	b.until(`text("#step-tick") == "tick %d"`, tick)
}

func (b tab) text(selector string) string {
	b.Helper()
	return evaluate[string](b, fmt.Sprintf("text(%q)", selector))
}

// clickAt clicks at fractions of an element's width and height.
func (b tab) clickAt(selector string, x, y float64) {
	b.Helper()
	b.until(`$(%q)?.checkVisibility()`, selector)
	box := evaluate[[]float64](b, fmt.Sprintf(
		`((e) => (e.scrollIntoView({block: "nearest"}), e = e.getBoundingClientRect(), [e.x, e.y, e.width, e.height]))($(%q))`, selector))
	b.do(chromedp.MouseClickXY(box[0]+x*box[2], box[1]+y*box[3]))
}

func (b tab) click(selector string) {
	b.Helper()
	b.clickAt(selector, 0.5, 0.5)
}

// key presses or releases a key whose code is also its name, such as ArrowRight.
func (b tab) key(code string, event input.DispatchKeyEventType) {
	b.Helper()
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: event, Code: code, Key: code}); err != nil {
		b.Fatal(err)
	}
}

func (b tab) press(code string) {
	b.Helper()
	b.key(code, "keyDown")
	b.key(code, "keyUp")
}

func (b tab) seek(tick int) {
	b.Helper()
	b.click("#tick")
	evaluate[bool](b, `$("#tick").select(), true`)
	b.do(chromedp.KeyEvent(strconv.Itoa(tick) + "\r"))
	b.press("Escape")
	b.untilTick(tick)
}

func (b tab) inspect(id string) {
	b.Helper()
	b.click(fmt.Sprintf("#entities option[value=%q]", id))
	b.until(`text("#entity-id") == %q && $("#components details")`, id)
}

// pixels counts the world's pixels that pass a test. With -artifacts, the window's picture is kept.
func (b tab) pixels(pass func(r, g, b uint32) bool) (count int) {
	b.Helper()
	shot, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		b.Fatal(err)
	}
	b.write(filepath.Join(b.ArtifactDir(), "window.png"), string(shot))
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		b.Fatal(err)
	}
	box := evaluate[[]int](b, `((r) => [r.left, r.top, r.right, r.bottom].map(Math.round))($("#world").getBoundingClientRect())`)
	world := image.Rect(box[0], box[1], box[2], box[3]).Inset(4)
	for y := world.Min.Y; y < world.Max.Y; y++ {
		for x := world.Min.X; x < world.Max.X; x++ {
			if red, green, blue, _ := picture.At(x, y).RGBA(); pass(red>>8, green>>8, blue>>8) {
				count++
			}
		}
	}
	return count
}

func (b tab) write(path, text string) string {
	b.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// platformer returns a copy of that sample, which a test may save into.
func (b tab) platformer() string {
	b.Helper()
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../samples/platformer")); err != nil {
		b.Fatal(err)
	}
	return dir
}

func (b tab) read(path string) string {
	b.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}

// save fills in the dialog, and returns the path of the new file in dir.
func (b tab) save(dir, name, format string) string {
	b.Helper()
	b.click("#save-open")
	b.do(chromedp.KeyEvent(name))
	b.click("input[value=" + format + "]")
	b.click("#save [type=submit]")
	b.until(`text("#notices").includes(%q)`, name)
	extension := ".replay.json" // and not the checksums beside it
	if format == "recording" {
		extension = ".mrec"
	}
	found, _ := filepath.Glob(filepath.Join(dir, name+"*"+extension))
	if len(found) == 0 {
		b.Fatalf("no file in %s, though the page says %q", dir, b.text("#notices"))
	}
	return found[0]
}

// molen runs a command that must succeed.
func (b tab) molen(args ...string) {
	b.Helper()
	var output strings.Builder
	if status := (cli.Program{}).Run(b.Context(), args, &output, &output); status != 0 {
		b.Fatalf("molen %v: status %d\n%s", args, status, &output)
	}
}

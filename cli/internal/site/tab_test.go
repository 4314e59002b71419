//go:build browser

package site_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/must"
)

// A tab is a page as its player uses it. Its waits last through reloads.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// another opens a tab of the same browser.
func (p tab) another() tab {
	ctx, closeTab := chromedp.NewContext(p.ctx)
	p.t.Cleanup(closeTab)
	must.Do(chromedp.Do(ctx))
	return tab{p.t, ctx}
}

func (p tab) open(url string) { must.Do(chromedp.Do(p.ctx, chromedp.Navigate(url))) }

func (p tab) do(script string) {
	must.Get(chromedp.Run(p.ctx, chromedp.Evaluate[bool](script+"; true")))
}

func (p tab) text(script string) string {
	return must.Get(chromedp.Run(p.ctx, chromedp.Evaluate[string](script)))
}

func (p tab) await(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		// An error may only mean that the page is between two documents.
		if met, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean(!globalThis.leaving && ("+condition+"))")); err == nil && met {
			return
		}
	}
	p.t.Fatalf("%s never held; the page says:\n%s", condition, p.text("document.body.innerText"))
}

func (p tab) says(text string) {
	p.t.Helper()
	p.await("document.body.innerText.includes(" + strconv.Quote(text) + ")")
}

func (p tab) click(label string) {
	p.t.Helper()
	button := `[...document.querySelectorAll("button")].find((b) => b.checkVisibility() && b.innerText === ` + strconv.Quote(label) + `)`
	p.await(button)
	p.do(button + ".click()")
}

func (p tab) reload() { p.do("globalThis.leaving = true; location.reload()") }

// shoot keeps a picture, for go test -artifacts.
func (p tab) shoot(name string) {
	must.Do(os.WriteFile(filepath.Join(p.t.ArtifactDir(), name+".png"), must.Get(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o644))
}

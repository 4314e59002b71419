//go:build browser

// Package browsertest starts a real browser for the tests that need one. They
// have the build tag "browser", since chromedp is slow to compile. A missing
// browser fails them.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is how long one test may use its browser.
const patience = 4 * time.Minute

// Chromium returns a tab of a new headless Chromium with WebGL, closed when the
// test ends. An uncaught exception, a console.error or a breach of the page's
// content security policy fails the test.
func Chromium(t testing.TB) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // root cannot start the sandbox
		chromedp.Flag("use-angle", "swiftshader"),
		chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.WindowSize(1100, 760),
	})
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	var found complaints
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(found.collect))
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		found.Lock()
		defer found.Unlock()
		for _, text := range found.texts {
			t.Errorf("the page reported: %s", text)
		}
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

type complaints struct {
	sync.Mutex
	texts []string
}

func (c *complaints) collect(event any) {
	c.Lock()
	defer c.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			text += " " + thrown.Description
		}
		c.texts = append(c.texts, text)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			text := "console.error"
			for _, arg := range e.Args {
				text += " " + string(arg.Value) + arg.Description
			}
			c.texts = append(c.texts, text)
		}
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" && e.Entry.Level == "error" {
			c.texts = append(c.texts, e.Entry.Text)
		}
	}
}

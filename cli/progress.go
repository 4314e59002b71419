package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/molen-sim/molen/internal/document"
)

const (
	progressDelay    = 400 * time.Millisecond // work that ends sooner shows no bar
	progressInterval = 100 * time.Millisecond
)

// A screen keeps apart the text of many goroutines, and a progress bar.
type screen struct {
	terminal io.Writer // nil unless standard error is one

	mu  sync.Mutex
	bar *progressbar.ProgressBar // nil unless one is showing
}

// newSession returns a session whose two streams share a screen.
func newSession(p Program, stdout, stderr io.Writer) *session {
	sc := &screen{}
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		sc.terminal = file
	}
	return &session{Program: p, screen: sc, stdout: stream{sc, stdout}, stderr: stream{sc, stderr}, console: stream{sc, stderr}}
}

// A stream wipes the bar before it writes. The next report draws it again.
type stream struct {
	screen *screen
	out    io.Writer
}

func (s stream) Write(data []byte) (int, error) {
	s.screen.mu.Lock()
	defer s.screen.mu.Unlock()
	s.screen.wipe()
	return s.out.Write(data)
}

func (sc *screen) wipe() {
	if sc.bar != nil {
		_ = sc.bar.Clear()
	}
}

// progress shows a bar on a terminal, once work has gone on for a while. Any
// goroutine may report, and done may start again from 0. Finish removes the bar.
func (s *session) progress(label string) (report func(done, total int64), finish func()) {
	sc := s.screen
	if sc.terminal == nil {
		return func(int64, int64) {}, func() {}
	}
	due, shown := time.Now().Add(progressDelay), int64(0)
	report = func(done, total int64) {
		sc.mu.Lock()
		defer sc.mu.Unlock()
		if done >= total || time.Now().Before(due) {
			return
		}
		if sc.bar == nil || done < shown || total != sc.bar.GetMax64() {
			sc.wipe()
			sc.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(sc.terminal), progressbar.OptionSetWidth(20),
				progressbar.OptionSetDescription(document.Escape(label)))
		}
		_ = sc.bar.Set64(done)
		_ = sc.bar.RenderBlank() // Set64 draws only when the percentage changes
		due, shown = time.Now().Add(progressInterval), done
	}
	return report, func() {
		sc.mu.Lock()
		defer sc.mu.Unlock()
		sc.wipe()
		sc.bar = nil
	}
}

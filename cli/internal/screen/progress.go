package screen

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	progressDelay    = 400 * time.Millisecond // work that ends sooner shows no bar
	progressInterval = 100 * time.Millisecond
)

func (sc *Screen) wipe() {
	if sc.bar != nil {
		_ = sc.bar.Clear()
	}
}

// Progress shows a bar on a terminal, once work has gone on for a while. Any
// goroutine may report, and done may start again from 0. Finish removes the bar.
func (sc *Screen) Progress(label string) (report func(done, total int64), finish func()) {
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
				progressbar.OptionSetDescription(label))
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

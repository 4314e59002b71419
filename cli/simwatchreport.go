package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
)

// A watchedRun is what sim watch keeps of a run, to compare the next one with.
type watchedRun struct {
	tick, events int64
	hash         string
	results      []assertion.Result
	trace        *replay.Recording // in memory, compressed
}

// describe returns all that is printed for a run that finished.
func (w *watcher) describe(ctx context.Context, now *watchedRun) string {
	mark := "✓"
	if assertion.Failed(now.results) > 0 {
		mark = "✖"
	}
	text := fmt.Sprintf("%s — tick %d, %d events  [%s]\n", mark, now.tick, now.events, now.changesSince(w.previous))
	if now.results != nil {
		text += assertion.Format(now.results)
	}
	if w.hash {
		text += "  state " + now.hash + "\n"
	}
	if w.finished == nil {
		return text
	}
	if w.finished.hash == now.hash && w.finished != w.previous {
		text += "  the hash is that of the last run that finished\n"
	}
	return text + w.departure(ctx, now)
}

func (r *watchedRun) changesSince(before *watchedRun) string {
	if before == nil {
		return "first run"
	}
	parts := []string{"hash: unchanged"}
	if r.hash != before.hash {
		parts[0] = "hash: CHANGED"
	}
	if r.events != before.events {
		parts = append(parts, fmt.Sprintf("events: %d -> %d", before.events, r.events))
	}
	word := map[bool]string{true: "pass", false: "FAIL"}
	for i := range min(len(before.results), len(r.results)) {
		if was, is := before.results[i].Passed, r.results[i].Passed; was != is {
			parts = append(parts, fmt.Sprintf("assertion %d: %s -> %s", i+1, word[was], word[is]))
		}
	}
	return strings.Join(parts, "  ·  ")
}

// departure says where a run first left the last one that finished, and why. Runs
// that end in one hash may still differ in their events, or on the way.
func (w *watcher) departure(ctx context.Context, now *watchedRun) string {
	progress, finish := w.screen.Progress("comparing")
	report, err := replay.Compare(ctx, w.finished.trace, now.trace, replay.Options{Progress: progress})
	finish()
	if err != nil {
		return "  the runs cannot be compared: " + document.Escape(err.Error()) + "\n"
	}
	if report.Cause == nil && w.finished.hash == now.hash {
		return ""
	}
	var b strings.Builder
	line := func(text string) { b.WriteString("  " + document.Escape(text) + "\n") }
	other := "the previous run"
	if w.finished != w.previous {
		other = "the last run that finished"
	}
	if report.Cause != nil {
		line(fmt.Sprintf("first departs from %s at tick %d", other, report.Cause.Tick))
		for text := range strings.Lines(report.Cause.String()) {
			line(strings.TrimSuffix(text, "\n"))
		}
	}
	if len(report.Changes) > 0 {
		line("identity: " + strings.Join(report.Changes, "; "))
	}
	for _, note := range report.Notes {
		line("note: " + note)
	}
	return b.String()
}

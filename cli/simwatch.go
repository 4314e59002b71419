package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/watch"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// watchQuiet lets an editor finish a save that takes several steps.
const watchQuiet = 100 * time.Millisecond

// A watcher makes one run again and again.
type watcher struct {
	simulation
	argument string

	inputs   []string    // of the latest run
	previous *watchedRun // nil before the first; empty after an error
	finished *watchedRun // the latest that had no error
	waiting  bool        // for a file to change
}

func simWatchCommand(s *session) *cobra.Command {
	w := &watcher{simulation: simulation{session: s}}
	c := &cobra.Command{
		Use:   "watch [SCENE] --ticks N",
		Short: "Run a scene whenever one of its files is saved",
		Long: "Says after each run whether the hash, the events or an assertion changed, and where the run first\n" +
			"left the one before. An error does not end it; Ctrl-C does.",
		Example: `  molen sim watch scene.json --ticks 300 --commands win.replay.json`,
		RunE: work(func(ctx context.Context, args []string) error {
			w.argument = optional(args)
			var err error
			for err == nil {
				err = w.round(ctx)
			}
			if errors.Is(err, context.Canceled) && w.waiting { // no run was cut short
				return nil
			}
			return err
		}),
	}
	w.addFlags(c)
	c.PostRunE = nil // each round is judged by itself
	return c
}

// round runs once, reports, and waits for an input to change.
func (w *watcher) round(ctx context.Context) error {
	files, err := watch.NewSet()
	if err != nil {
		return err
	}
	defer files.Close()
	w.waiting = false
	w.collectInputs(files)
	w.warned.Clear()
	w.opener.ForgetAudits()
	now, err := w.runTraced(ctx)
	if err == nil {
		err = w.checkStrict()
	}
	if isMisuse(err) || ctx.Err() != nil {
		return errors.Join(ctx.Err(), err)
	}
	var text string
	if err != nil {
		w.printError(err)
		now = &watchedRun{}
	} else {
		text, w.finished = w.describe(ctx, now), now
	}
	if ctx.Err() != nil { // the comparison with the last run may have been cut short
		return ctx.Err()
	}
	w.waiting = true
	if w.previous == nil {
		text += "watching for changes (ctrl-c to stop)…\n"
	}
	w.previous = now
	if _, err := fmt.Fprint(w.stdout, text); err != nil {
		return err
	}
	return files.Wait(ctx, watchQuiet)
}

// collectInputs arranges for every input of the next run to be in files.
func (w *watcher) collectInputs(files *watch.Set) {
	// A run may succeed without a project that has gone, and that will be back.
	named := slices.DeleteFunc(w.inputs, func(file string) bool {
		_, err := os.Stat(file)
		return err == nil
	})
	w.inputs = nil
	w.opener.OnInput = func(file string) {
		if file != "" && !slices.Contains(w.inputs, file) {
			w.inputs = append(w.inputs, file)
			files.Add(file)
		}
	}
	named = append(named, w.opener.Commands, w.assert, w.opener.From, w.opener.Project)
	if w.argument != "" && filepath.Ext(w.argument) != ".json" {
		named = append(named, w.argument, filepath.Join(w.argument, "scene.json"))
	}
	for _, file := range named {
		w.opener.OnInput(file)
	}
}

func (w *watcher) runTraced(ctx context.Context) (*watchedRun, error) {
	var trace bytes.Buffer
	result, err := w.run(ctx, w.argument, func(_ open.Game, world *kernel.World, steps func() error) error {
		recorder, err := replay.NewRecorder(&trace, world, replay.RecordOptions{Trace: true, FromKeyframe: w.opener.From != ""})
		if err != nil {
			return err
		}
		return errors.Join(steps(), recorder.Close())
	})
	if err != nil {
		return nil, err
	}
	now := &watchedRun{tick: result.World.Tick(), events: result.Events, hash: result.World.Hash(), results: result.assertions}
	now.trace, err = replay.Open(bytes.NewReader(trace.Bytes()), int64(trace.Len()))
	if err = errors.Join(result.World.Fault(), err); err != nil { // a provider may have failed in the hash
		return nil, err
	}
	return now, nil
}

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

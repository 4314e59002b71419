package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/watch"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// watchQuiet lets an editor finish a save that takes several steps.
const watchQuiet = 100 * time.Millisecond

// A watcher makes one run again and again.
type watcher struct {
	*session
	args  []string
	flags runFlags
	hash  bool

	inputs   []string    // of the latest run
	previous *watchedRun // nil before the first; empty after an error
	finished *watchedRun // the latest that had no error
	waiting  bool        // for a file to change
}

func (s *session) simWatch() *cobra.Command {
	w := &watcher{session: s}
	c := &cobra.Command{
		Use:   "watch [SCENE] --ticks N",
		Short: "Run a scene whenever one of its files is saved",
		Long: "Says after each run whether the hash, the events or an assertion changed, and where the run first\n" +
			"left the one before. An error does not end it; Ctrl-C does.",
		Example: `  molen sim watch scene.json --ticks 300 --commands win.replay.json`,
		RunE: work(func(ctx context.Context, args []string) error {
			w.args = args
			err := s.refuseSetup() // no edit would mend it
			for err == nil {
				err = w.round(ctx)
			}
			if errors.Is(err, context.Canceled) && w.waiting { // no run was cut short
				return nil
			}
			return err
		}),
	}
	s.addRunFlags(c, &w.flags)
	c.PostRunE = nil // each round is judged by itself
	hashFlag(c, &w.hash)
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
	clear(w.strict.audits)
	now, err := w.run(ctx)
	if err == nil {
		err = w.judgeStrictly()
	}
	if _, wrong := errors.AsType[misuse](err); wrong || ctx.Err() != nil {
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
	w.onInput = func(file string) {
		if file != "" && !slices.Contains(w.inputs, file) {
			w.inputs = append(w.inputs, file)
			files.Add(file)
		}
	}
	named = append(named, w.flags.commands, w.flags.assert, w.flags.from, w.project)
	if len(w.args) > 0 && filepath.Ext(w.args[0]) != ".json" {
		named = append(named, w.args[0], filepath.Join(w.args[0], "scene.json"))
	}
	for _, file := range named {
		w.onInput(file)
	}
}

func (w *watcher) run(ctx context.Context) (*watchedRun, error) {
	g, err := w.gameFor(w.args)
	if err != nil {
		return nil, err
	}
	var trace bytes.Buffer
	var recorder *replay.Recorder
	flags := w.flags
	flags.onStart = func(world *kernel.World) (err error) {
		recorder, err = replay.NewRecorder(&trace, world, replay.RecordOptions{Trace: true, FromKeyframe: flags.from != ""})
		return err
	}
	run, results, err := w.runHeadless(ctx, g, flags)
	if recorder != nil {
		err = errors.Join(err, recorder.Close())
	}
	if err != nil {
		return nil, err
	}
	now := &watchedRun{tick: run.World.Tick(), events: run.Events, hash: run.World.Hash(), results: results}
	now.trace, err = replay.Open(bytes.NewReader(trace.Bytes()), int64(trace.Len()))
	return now, err
}

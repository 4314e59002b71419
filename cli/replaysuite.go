package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/molen-sim/molen/cli/internal/suite"
	"github.com/molen-sim/molen/cli/internal/sweep"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/corpus"
)

func (s *session) replaySuite(ctx context.Context, args []string, flags replayFlags) error {
	files, err := suite.Files(args)
	if err != nil {
		return err
	}
	for _, folder := range slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isFolder(arg) }) {
		unused, err := corpus.Unused(folder)
		if err != nil {
			return err
		}
		s.warnAll(unused)
	}
	s.scenes = &corpus.Cache[game]{}
	var results []suite.Result
	replayer{s, flags}.playAll(ctx, flags.shard.of(files), func(r suite.Result) {
		results = append(results, r)
		s.printInSuite(r, flags.json)
	})
	err = s.printEither(flags.json, suite.JSON(results), suite.Summary(results, flags.shard.String()))
	if err := errors.Join(err, s.writeJUnit(flags.junit, results)); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(results, func(r suite.Result) bool { return r.Verdict == suite.Interrupted }):
		return ctx.Err()
	case slices.ContainsFunc(results, func(r suite.Result) bool { return !r.Passed }):
		return errReported
	}
	return nil
}

// playAll plays files on all cores, and hands over the results in the files' order.
func (p replayer) playAll(ctx context.Context, files []string, each func(suite.Result)) {
	const parts = 100 // of one file, on the bar
	progress, finish := p.screen.Progress(fmt.Sprintf("replaying %d files", len(files)))
	defer finish()
	var done atomic.Int64
	play := func(_ context.Context, i int64) suite.Result {
		var counted int64
		advance := func(n, total int64) {
			gained := max(0, n*parts/max(1, total)-counted)
			counted += gained
			progress(done.Add(gained), int64(len(files))*parts)
		}
		defer advance(1, 1)
		return p.play(ctx, files[i], advance)
	}
	// After an interrupt, each remaining file still gets a result, which says so.
	for result := range sweep.InOrder(context.WithoutCancel(ctx), int64(len(files)), play) {
		each(result)
	}
}

// printInSuite prints what the file would print alone, with its name first.
func (s *session) printInSuite(r suite.Result, quiet bool) {
	switch {
	case r.Verdict == suite.Error && strings.HasPrefix(r.Err.Error(), r.File+":"):
		s.printError(r.Err)
	case r.Verdict == suite.Error:
		s.printError(fmt.Errorf("%s: %w", r.File, r.Err))
	case quiet || r.Verdict == suite.Interrupted:
	case r.Verdict == suite.Recorded:
		fmt.Fprint(s.stdout, r.Text)
	default:
		fmt.Fprint(s.stdout, r.Named())
	}
}

// writeJUnit does nothing if no file is named. A failure of --strict is one more case.
func (s *session) writeJUnit(file string, results []suite.Result) error {
	if file == "" {
		return nil
	}
	if err := s.judgeStrictly(); err != nil {
		results = append(results, suite.Result{File: "--strict", Verdict: suite.Error, Err: fmt.Errorf("%w\n%s", err, strings.Join(s.warnings(), "\n"))})
	}
	data, err := suite.JUnit(results)
	if err != nil {
		return err
	}
	return atomicfile.Write(file, data)
}

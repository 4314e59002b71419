package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/corpus"
)

// suiteFiles returns each input once, in an order that is the same on every
// machine, however its shell sorts a pattern.
func suiteFiles(args []string) (files []string, err error) {
	for _, arg := range args {
		found := []string{filepath.Clean(arg)}
		if isFolder(arg) {
			if found, err = corpus.Find(arg); err != nil {
				return nil, err
			}
		}
		files = append(files, found...)
	}
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		absolute, _ := filepath.Abs(file)
		again := seen[absolute]
		seen[absolute] = true
		return again
	}), nil
}

func (s *session) replaySuite(ctx context.Context, args []string, flags replayFlags) error {
	files, err := suiteFiles(args)
	if err != nil {
		return err
	}
	s.scenes = &corpus.Cache[game]{}
	var results []replayResult
	s.newReplayer(flags).playAll(ctx, flags.shard.of(files), func(r replayResult) {
		results = append(results, r)
		s.printInSuite(r, flags.json)
	})
	err = s.printEither(flags.json, suiteJSON(results), summarise(results, flags.shard))
	if err := errors.Join(err, writeJUnit(flags.junit, results)); err != nil {
		return err
	}
	switch t := tallyOf(results); {
	case t.interrupted > 0:
		return ctx.Err()
	case t.passed < len(results):
		return errReported
	}
	return nil
}

// playAll plays files on all cores, and hands over the results in the files' order.
func (p replayer) playAll(ctx context.Context, files []string, each func(replayResult)) {
	const parts = 100 // of one file, on the bar
	progress, finish := p.screen.Progress(fmt.Sprintf("replaying %d files", len(files)))
	defer finish()
	results := make([]chan replayResult, len(files))
	for i := range results {
		results[i] = make(chan replayResult, 1)
	}
	var next, done atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				var counted int64
				advance := func(n, total int64) {
					gained := max(0, n*parts/max(1, total)-counted)
					counted += gained
					progress(done.Add(gained), int64(len(files))*parts)
				}
				result := p.play(ctx, files[i], advance)
				advance(1, 1)
				results[i] <- result
			}
		}()
	}
	for _, result := range results {
		each(<-result)
	}
}

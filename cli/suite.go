package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/corpus"
)

// A shard is the flag I/N. Its zero value is the whole suite.
type shard struct{ index, count int }

func (s *shard) Type() string { return "I/N" }

func (s *shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return errors.New("expected I/N with I from 1 to N, such as 1/4")
	}
	*s = shard{index, count}
	return nil
}

// of deals the files out in turn, which spreads a folder of slow ones evenly.
func (s shard) of(files []string) (mine []string) {
	for i, file := range files {
		if s.count == 0 || i%s.count == s.index-1 {
			mine = append(mine, file)
		}
	}
	return mine
}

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
	text := summarise(results, flags.shard)
	if flags.json {
		text = string(suiteJSON(results).AppendIndented(nil)) + "\n"
	}
	_, err = fmt.Fprint(s.stdout, text)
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
	progress, finish := p.progress(fmt.Sprintf("replaying %d files", len(files)))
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

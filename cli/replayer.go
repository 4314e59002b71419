package cli

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/molen-sim/molen/cli/internal/ignored"
	"github.com/molen-sim/molen/cli/internal/suite"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
)

// A replayer does to each input what the flags ask. Goroutines may share it.
type replayer struct {
	*session
	flags replayFlags
}

func (p replayer) play(ctx context.Context, file string, progress func(done, total int64)) (r suite.Result) {
	began := time.Now()
	opts := replay.Options{Filter: keyframe.Filter{Ignore: p.flags.ignore}, Progress: progress}
	var report *replay.Report
	switch {
	case ctx.Err() != nil:
		r.Err = ctx.Err()
	case p.flags.record:
		r.Text, r.Err = p.recordFixture(ctx, file, opts)
	case isRecording(file):
		report, r.Err = p.verifyRecording(ctx, file, opts)
	default:
		report, r.Err = p.verifyFixture(ctx, file, opts)
	}
	switch {
	case errors.Is(r.Err, context.Canceled):
		r.Verdict = suite.Interrupted
	case r.Err != nil:
		r.Verdict = suite.Error
	case p.flags.record:
		r.Verdict, r.Passed = suite.Recorded, true
	default:
		r.Verdict, r.Passed, r.Text, r.Data = report.Verdict, report.Passed(), report.String(), report.JSON()
	}
	r.File, r.Took = file, time.Since(began)
	return r
}

func (p replayer) verifyRecording(ctx context.Context, file string, opts replay.Options) (*replay.Report, error) {
	recording, closer, err := p.openRecording(file)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	if len(opts.Filter.Ignore) > 0 && !recording.Summary().Trace {
		return nil, fmt.Errorf("%s holds no trace, which --ignore needs; record it with --trace", file)
	}
	if p.flags.scene == "" && p.bundles == "" && len(p.Plugins) == 0 { // enough for a desync report
		report, err := recording.Verify(ctx, nil, opts)
		return report, inFile(file, err)
	}
	g, err := p.recordedGame(p.flags.scene, recording)
	if err != nil {
		return nil, err
	}
	report, err := recording.Verify(ctx, p.loggingOnce(g), opts)
	if err == nil && !report.Passed() {
		p.warnAll(ignored.IdleInTraces(ctx, opts.Filter.Ignore, file, recording))
	}
	return report, inFile(file, err)
}

func (p replayer) verifyFixture(ctx context.Context, file string, opts replay.Options) (*replay.Report, error) {
	f, err := p.openFixture(file)
	if err != nil {
		return nil, err
	}
	return p.verifyOpened(ctx, f, opts)
}

// verifyOpened holds a fixture to its result, and to the checksums and trace beside it.
func (p replayer) verifyOpened(ctx context.Context, f *fixtureFile, opts replay.Options) (*replay.Report, error) {
	file := f.file
	if err := corpus.ReadChecksums(file, f.Fixture); err != nil {
		return nil, err
	}
	traceFile, there := corpus.Trace(file)
	if there {
		trace, closer, err := p.openRecording(traceFile)
		if err != nil {
			return nil, fmt.Errorf("%w\n  → restore the trace or delete it; --record writes a new one", err)
		}
		defer closer.Close()
		opts.Trace = trace
	} else if len(opts.Filter.Ignore) > 0 {
		return nil, fmt.Errorf("%s: --ignore needs the trace %s; make it with --record --trace on a build that matches", file, traceFile)
	}
	report, err := f.Verify(ctx, p.loggingOnce(f.game), opts)
	if err == nil && !report.Passed() {
		p.warnAll(ignored.IdleInTraces(ctx, opts.Filter.Ignore, traceFile, opts.Trace))
	}
	return report, inFile(file, err)
}

// loggingOnce builds worlds of which only the first logs. Verifying makes more
// to explain a difference, and they run the same ticks again.
func (p replayer) loggingOnce(g game) replay.Build {
	if g.scene == nil {
		return g.build
	}
	var built atomic.Bool
	return func(match kernel.Match) (*kernel.World, error) {
		if built.Swap(true) {
			return g.scene.Quiet().Build(p.seed.under(match))
		}
		return g.build(match)
	}
}

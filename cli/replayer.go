package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// The ways that an input can end without a report.
const (
	verdictRecorded    replay.Verdict = "recorded"
	verdictError       replay.Verdict = "error"
	verdictInterrupted replay.Verdict = "interrupted"
)

// A replayResult is how one input of molen replay came out.
type replayResult struct {
	file    string
	verdict replay.Verdict
	passed  bool
	text    string      // for standard output
	data    value.Value // the report, if there is one
	err     error
	took    time.Duration
}

func (r replayResult) json() value.Value {
	doc := r.data
	if !doc.Defined() {
		doc = value.Object(value.M("verdict", value.String(string(r.verdict))), value.M("passed", value.Bool(r.passed)), value.M("tick", value.Null()))
	}
	if r.verdict == verdictError {
		doc = doc.With(value.M("error", value.String(r.err.Error())))
	}
	return doc.With(value.M("file", value.String(filepath.ToSlash(r.file))))
}

// brief returns the verdict, with its tick if it has one.
func (r replayResult) brief() string {
	if tick, known := r.data.Get("tick").Int(); known {
		return fmt.Sprintf("%s at tick %d", r.verdict, tick)
	}
	if r.verdict == replay.Match && !r.passed {
		return "an assertion failed"
	}
	return string(r.verdict)
}

// A replayer does to each input what the flags ask. Goroutines may share it.
type replayer struct {
	*session
	flags replayFlags
}

func (s *session) newReplayer(flags replayFlags) replayer {
	return replayer{s, flags}
}

func (p replayer) play(ctx context.Context, file string, progress func(done, total int64)) (r replayResult) {
	began := time.Now()
	opts := replay.Options{Filter: keyframe.Filter{Ignore: p.flags.ignore}, Progress: progress}
	var report *replay.Report
	switch {
	case ctx.Err() != nil:
		r.err = ctx.Err()
	case p.flags.record:
		r.text, r.err = p.recordFixture(ctx, file, opts)
	case isRecording(file):
		report, r.err = p.verifyRecording(ctx, file, opts)
	default:
		report, r.err = p.verifyFixture(ctx, file, opts)
	}
	switch {
	case errors.Is(r.err, context.Canceled):
		r.verdict = verdictInterrupted
	case r.err != nil:
		r.verdict = verdictError
	case p.flags.record:
		r.verdict, r.passed = verdictRecorded, true
	default:
		r.verdict, r.passed, r.text, r.data = report.Verdict, report.Passed(), report.String(), report.JSON()
	}
	r.file, r.took = file, time.Since(began)
	return r
}

func (p replayer) verifyRecording(ctx context.Context, file string, opts replay.Options) (*replay.Report, error) {
	recording, closer, err := p.openRecording(file)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	if len(opts.Ignore) > 0 && !recording.Summary().Trace {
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
		p.warnOfIdleIgnoresIn(ctx, opts.Ignore, file, recording)
	}
	return report, inFile(file, err)
}

func (p replayer) verifyFixture(ctx context.Context, file string, opts replay.Options) (*replay.Report, error) {
	f, err := p.openFixture(file)
	if err != nil {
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
	} else if len(opts.Ignore) > 0 {
		return nil, fmt.Errorf("%s: --ignore needs the trace %s; make it with --record --trace on a build that matches", file, traceFile)
	}
	report, err := f.Verify(ctx, p.loggingOnce(f.game), opts)
	if err == nil && !report.Passed() {
		p.warnOfIdleIgnoresIn(ctx, opts.Ignore, traceFile, opts.Trace)
	}
	return report, inFile(file, err)
}

// recordFixture also refreshes a trace that is there, which would else go stale.
func (p replayer) recordFixture(ctx context.Context, file string, opts replay.Options) (string, error) {
	f, err := p.openFixture(file)
	if err != nil {
		return "", err
	}
	if len(p.overlays) > 0 {
		if f.Overlays, err = p.overlaysFrom(file, f.game); err != nil {
			return "", err
		}
	}
	text := fmt.Sprintf("recorded expected.stateHash + %d per-tick hashes to %s\n", f.Ticks, document.Escape(file))
	if traceFile, there := corpus.Trace(file); there || p.flags.trace {
		text += "recorded a trace to " + document.Escape(traceFile) + "\n"
		err = replaceStreamed(traceFile, func(trace io.Writer) error { return f.record(ctx, trace, opts) })
	} else {
		err = f.record(ctx, nil, opts)
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

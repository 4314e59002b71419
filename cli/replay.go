package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/fixturefile"
	"github.com/molen-sim/molen/cli/internal/ignored"
	"github.com/molen-sim/molen/cli/internal/suite"
	"github.com/molen-sim/molen/cli/internal/sweep"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A replayer does to each input what the flags ask. Goroutines may share it.
type replayer struct {
	*session
	record, trace, json bool
	junit               string
	ignore              []string
	shard               shard
}

func replayCommand(s *session) *cobra.Command {
	p := &replayer{session: s}
	c := &cobra.Command{
		Use:   "replay FIXTURE|DIR|RECORDING...",
		Short: "Run fixtures or recordings again, and say where a result differs",
		Long: "A fixture is a scene, a command log and the hashes that they should give; a folder stands for\n" +
			"every *.replay.json below it, or if there is none, for every *.mrec. With a trace, a difference\n" +
			"is followed to its system or script, entity and field. After a change that was meant, --record\n" +
			"stores the new hashes.",
		Example: `  molen replay win.replay.json
  molen replay win.replay.json --record --trace
  molen replay win.replay.json --ignore renderable
  molen replay run.mrec --scene scene.json
  molen replay . --junit report.xml --shard 1/4`,
		RunE: work(func(ctx context.Context, args []string) error {
			isSuite := len(args) > 1 || open.IsFolder(args[0]) || p.shard.count > 0
			if !p.record {
				args = suite.WithRecordings(args)
			}
			p.opener.IgnoreHeld = isSuite // a suite tests the game as it is now
			if err := p.checkFlags(args); err != nil {
				return misuse(err)
			}
			if isSuite {
				return p.replaySuite(ctx, args)
			}
			return p.replayAlone(ctx, args[0])
		}),
	}
	c.Flags().BoolVar(&p.record, "record", false, "run the fixture, and write the result into it")
	takes(c, 1, unlimited, runExtensions...)
	traceFlag(c, &p.trace)
	ignoreFlag(c, &p.ignore)
	jsonFlag(c, &p.json)
	fileFlag(c, &p.junit, "junit", "also write the results to `FILE` as JUnit XML", "xml")
	shardFlag(c, &p.shard)
	s.sceneFlags(c)
	s.recordingFlags(c)
	return c
}

func (p *replayer) checkFlags(args []string) error {
	switch i := slices.IndexFunc(args, open.IsRecording); {
	case p.trace && !p.record:
		return errors.New("--trace goes with --record; a replay finds the trace beside its fixture by itself")
	case p.record && len(p.ignore) > 0:
		return errors.New("--ignore does not go with --record, which keeps everything")
	case slices.Contains([]string{".json", open.RecordingExtension}, strings.ToLower(filepath.Ext(p.junit))), // as from --junit *.replay.json
		atomicfile.Occupied(p.junit) && !suite.MayBeJUnit(p.junit):
		return fmt.Errorf("--junit would write XML over %s; give it a name such as report.xml", p.junit)
	case p.record && i >= 0:
		return fmt.Errorf("--record is for fixtures, and %s is a recording; `sim run --record` makes those", args[i])
	}
	for _, file := range args {
		if err := p.opener.CheckGameNamed(file); err != nil && !open.IsDesyncReport(file) {
			return err
		}
	}
	return p.opener.CheckRecordingNamed(args)
}

func (p *replayer) replayAlone(ctx context.Context, file string) error {
	progress, finish := p.screen.Progress("replaying")
	result := p.play(ctx, file, progress)
	finish()
	err := p.printEither(p.json, result.JSON(), result.Text)
	if err := errors.Join(result.Err, err, p.writeJUnit([]suite.Result{result})); err != nil || result.Passed {
		return err
	}
	return errReported
}

func (p *replayer) replaySuite(ctx context.Context, args []string) error {
	files, err := suite.Files(args)
	if err != nil {
		return err
	}
	for _, folder := range slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !open.IsFolder(arg) }) {
		unused, err := corpus.Unused(folder)
		if err != nil {
			return err
		}
		p.warnAll(unused)
	}
	p.opener.Cache = &corpus.Cache[open.Game]{}
	var results []suite.Result
	p.playAll(ctx, p.shard.of(files), func(r suite.Result) {
		results = append(results, r)
		p.printInSuite(r)
	})
	err = p.printEither(p.json, suite.JSON(results), suite.Summary(results, p.shard.String()))
	if err := errors.Join(err, p.writeJUnit(results)); err != nil {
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
func (p *replayer) playAll(ctx context.Context, files []string, each func(suite.Result)) {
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
func (p *replayer) printInSuite(r suite.Result) {
	switch {
	case r.Verdict == suite.Error && strings.HasPrefix(r.Err.Error(), r.File+":"):
		p.printError(r.Err)
	case r.Verdict == suite.Error:
		p.printError(fmt.Errorf("%s: %w", r.File, r.Err))
	case p.json || r.Verdict == suite.Interrupted:
	case r.Verdict == suite.Recorded:
		fmt.Fprint(p.stdout, r.Text)
	default:
		fmt.Fprint(p.stdout, r.Named())
	}
}

// writeJUnit does nothing without --junit. A failure of --strict is one more case.
func (p *replayer) writeJUnit(results []suite.Result) error {
	if p.junit == "" {
		return nil
	}
	if err := p.checkStrict(); err != nil {
		results = append(results, suite.Result{File: "--strict", Verdict: suite.Error, Err: fmt.Errorf("%w\n%s", err, strings.Join(p.warnings(), "\n"))})
	}
	data, err := suite.JUnit(results)
	if err != nil {
		return err
	}
	return atomicfile.Write(p.junit, data)
}

func (p *replayer) play(ctx context.Context, file string, progress func(done, total int64)) (r suite.Result) {
	began := time.Now()
	opts := replay.Options{Filter: keyframe.Filter{Ignore: p.ignore}, Progress: progress}
	var report *replay.Report
	var held bool
	switch {
	case ctx.Err() != nil:
		r.Err = ctx.Err()
	case p.record:
		r.Text, r.Err = fixturefile.Record(ctx, p.opener, file, p.trace, opts)
	default:
		report, held, r.Err = p.verify(ctx, file, opts)
	}
	switch {
	case errors.Is(r.Err, context.Canceled):
		r.Verdict = suite.Interrupted
	case r.Err != nil:
		r.Verdict = suite.Error
	case p.record:
		r.Verdict, r.Passed = suite.Recorded, true
	default:
		r.Verdict, r.Passed, r.Text, r.Data = report.Verdict, report.Passed(), report.String(), report.JSON()
	}
	if held && r.Err == nil {
		r.Text += "  played on the game that the recording holds; to test the game as it is now, add --scene\n"
		r.Data = r.Data.With(value.M("heldGame", value.Bool(true)))
	}
	r.File, r.Took = file, time.Since(began)
	return r
}

// verify also reports whether the game was the one inside a recording.
func (p *replayer) verify(ctx context.Context, file string, opts replay.Options) (report *replay.Report, held bool, err error) {
	run, err := p.opener.Open(file, open.Fixture, open.Recording)
	if err != nil {
		return nil, false, err
	}
	defer run.Close()
	if run.Kind == open.Fixture {
		report, err = verifyFixture(ctx, p.session, run, opts)
	} else {
		report, err = p.verifyRecording(ctx, run, opts)
	}
	return report, run.HoldsGame(), err
}

func (p *replayer) verifyRecording(ctx context.Context, run *open.Run, opts replay.Options) (*replay.Report, error) {
	if len(p.ignore) > 0 && !run.Recording.Summary().Trace {
		return nil, fmt.Errorf("%s holds no trace, which --ignore needs; record it with --trace", run.File)
	}
	if p.opener.NamesGame() || run.HoldsGame() { // or else it is a desync report
		if err := run.LoadGame(); err != nil {
			return nil, err
		}
	}
	report, err := run.Recording.Verify(ctx, run.Game.LoggingOnce(), opts)
	if err == nil && !report.Passed() {
		p.warnAll(ignored.IdleInTraces(ctx, p.ignore, run.File, run.Recording))
	}
	return report, run.NameFile(err)
}

// verifyFixture holds a fixture to its result, and to the checksums and trace beside it.
func verifyFixture(ctx context.Context, s *session, run *open.Run, opts replay.Options) (_ *replay.Report, err error) {
	if opts.Trace, err = run.ReadCompanions(""); err != nil {
		return nil, err
	}
	traceFile, _ := corpus.Trace(run.File)
	if opts.Trace == nil && len(opts.Filter.Ignore) > 0 {
		return nil, fmt.Errorf("%s: --ignore needs the trace %s; make it with --record --trace on a build that matches", run.File, traceFile)
	}
	report, err := run.Fixture.Verify(ctx, run.Game.LoggingOnce(), opts)
	if err == nil && !report.Passed() {
		s.warnAll(ignored.IdleInTraces(ctx, opts.Filter.Ignore, traceFile, opts.Trace))
	}
	return report, run.NameFile(err)
}

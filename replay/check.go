package replay

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
)

// A check makes a straight run twice, and keeps the digests of its ticks. Then it
// makes the run again for each trial: through keyframes into fresh worlds, rolled
// back before every tick, and mispredicted as each peer of a match would. Trials
// run without a trace, which is costly. Only one whose digests differ is repeated
// with a trace beside a straight run, to find who is to blame.
//
// The two straight runs are traced and take turns, so that a Go global which both use
// shows, and is blamed, the first time. Worlds that share nothing need neither: there the
// trials run side by side, and each also serves as the second straight run. That is made only
// if one of them differs, to tell chance from hidden state.

// Check looks for state that a save or a rollback would lose. Beside a straight
// run it makes another; one that moves through keyframes into fresh worlds; one
// that is rolled back before every tick; and some that first run ticks with the
// wrong commands, as the peers of a match do. It needs no expected result.
//
// It runs the fixture's commands and makes up none: see the report's Coverage.
func (f *Fixture) Check(ctx context.Context, build Build, opts Options) (*Report, error) {
	if f.Ticks < 1 {
		return nil, errors.New("the run has no tick, so there is nothing to check")
	}
	input, err := newCheckInput(ctx, f.run(), build)
	if err != nil {
		return nil, err
	}
	input.origin = input.First
	return input.check(ctx, opts)
}

// Check is [Fixture.Check] for the run that a recording holds, which may be a
// relay's file of a match. It keeps the commands in memory. If the recording does
// not pass [Recording.Verify], it is not of this game, and that is the report.
func (r *Recording) Check(ctx context.Context, build Build, opts Options) (*Report, error) {
	if r.Summary().Steps == 0 {
		return nil, errors.New("the recording holds no whole tick, so there is nothing to check")
	}
	input, err := newCheckInput(ctx, r.run(), build)
	if err != nil {
		return nil, err
	}
	report, err := input.check(ctx, opts)
	if err != nil || !report.Passed() {
		return report, err
	}
	verified, err := r.Verify(ctx, build, opts)
	if err != nil {
		return nil, err
	}
	if verified.Passed() {
		report.cut = verified.cut
		return report, nil
	}
	verified.Notes = append(verified.Notes, "check found no hidden state, but the run does not pass as a replay")
	return verified, nil
}

// A tickDigest tells how one step came out.
type tickDigest struct {
	checksum    uint64
	events      int64
	eventDigest uint32
	faulted     bool
}

func digestOf(t *mrec.Tick) tickDigest {
	return tickDigest{t.Checksum, t.Events, t.EventDigest, t.Fault != ""}
}

// A checker is one check in progress.
type checker struct {
	*checkInput
	straight      []tickDigest // by step
	firstChecksum uint64       // before step 0
	parallel      bool
	report        *Report
}

func (in *checkInput) check(ctx context.Context, opts Options) (*Report, error) {
	c := &checker{checkInput: in, parallel: opts.Parallel, report: &Report{Verdict: Matched, form: formCheck, Ticks: in.Steps}}
	r, trials := c.report, in.trials()
	var mutex sync.Mutex
	var done int64
	counting := Options{Progress: func(int64, int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		opts.progress(done, int64(1+len(trials))*in.Steps)
	}}
	coverage, err := c.runStraight(ctx, !opts.Parallel, counting)
	if err != nil || r.Verdict != Matched {
		return r.unless(err)
	}
	results := c.tryAll(ctx, trials, counting)
	if c.parallel && slices.ContainsFunc(results, trialResult.failed) {
		again := []trial{{formCheck, func(int) disturbance { return nil }}}
		trials, results = append(again, trials...), append(c.tryAll(ctx, again, Options{}), results...)
	}
	for i, result := range results {
		err := result.err
		if err == nil && result.differs {
			err = c.explain(ctx, trials[i], result)
		}
		if err != nil || r.Verdict != Matched {
			return r.unless(err)
		}
		coverage.Mispredictions += result.guesses
	}
	r.Coverage = coverage
	if coverage.Commands == 0 && coverage.Rejected > 0 {
		r.Verdict = Unverified
	}
	if in.reloadAt < in.Steps {
		r.Notes = append(r.Notes, "no keyframe was restored after the first hot reload, which a fresh world would lack")
	}
	return r, nil
}

func (r *Report) unless(err error) (*Report, error) {
	if err != nil {
		return nil, err
	}
	return r, nil
}

// runStraight makes the run, once or twice, and keeps the digests of the last.
func (c *checker) runStraight(ctx context.Context, twice bool, opts Options) (*Coverage, error) {
	var last *checkRun
	start := func() (_ *playback.Live, err error) {
		last, err = c.start(twice, nil)
		if err != nil {
			return nil, err
		}
		if names := last.World.Unsaved(); len(names) > 0 {
			return nil, fmt.Errorf(`%s %w, so the run cannot be saved or rolled back; `+
				`add "checkpoint": "state", which saves a script's variables`, strings.Join(names, ", "), kernel.ErrUnsaved)
		}
		last.keepDigests, c.firstChecksum = true, last.World.Checksum()
		return last.Live, nil
	}
	var err error
	if twice {
		err = c.report.compareFreshRuns(ctx, start, c.origin, opts)
	} else {
		err = runToEnd(ctx, start, opts)
	}
	if err != nil || c.report.Verdict != Matched {
		return nil, err
	}
	if err := last.World.Fault(); err != nil {
		return nil, err
	}
	if int64(len(last.digests)) != c.Steps {
		return nil, errors.New("one of two straight runs faulted between its ticks, and the other did not")
	}
	c.straight = last.digests
	last.coverage.Add(CoverageOf(last.World))
	return &last.coverage, nil
}

// runToEnd stops early at a fault, which the world keeps.
func runToEnd(ctx context.Context, start func() (*playback.Live, error), opts Options) error {
	run, err := start()
	if err != nil {
		return err
	}
	for steps := int64(1); ; steps++ {
		_, err := run.Next(ctx)
		if _, faulted := errors.AsType[*kernel.Fault](err); faulted {
			return nil
		} else if err != nil {
			return playback.UnlessEOF(err)
		}
		opts.progress(steps, steps+run.Left)
	}
}

// tryAll returns the trials' results in order. Those after the first that fails may be missing or cut short.
func (c *checker) tryAll(ctx context.Context, trials []trial, opts Options) []trialResult {
	results, stops := make([]trialResult, len(trials)), make([]context.CancelFunc, len(trials))
	contexts := make([]context.Context, len(trials)) // each ends with the one before
	for i := range trials {
		ctx, stops[i] = context.WithCancel(ctx)
		defer stops[i]()
		contexts[i] = ctx
	}
	var next atomic.Int32
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(trials); i = int(next.Add(1)) - 1 {
			if results[i].err = contexts[i].Err(); results[i].err != nil {
				return
			}
			result, err := c.try(contexts[i], trials[i], allGuesses, c.Steps, opts)
			result.err = err
			results[i] = result
			if result.failed() && i+1 < len(trials) {
				stops[i+1]()
			}
		}
	}
	var others sync.WaitGroup
	for i := 1; c.parallel && i < min(runtime.GOMAXPROCS(0), len(trials)); i++ {
		others.Go(work) //dmath:allow each trial has its own worlds
	}
	work()
	others.Wait()
	return results
}

// A trialResult says how far a trial kept to the straight run.
type trialResult struct {
	differs bool
	steps   int64 // that were run, the one that differs included
	tick    int64 // the number of that one
	guesses int   // mispredictions that were made
	err     error
}

func (r trialResult) failed() bool { return r.differs || r.err != nil }

// try runs a trial without a trace, for some steps and with at most some guesses.
func (c *checker) try(ctx context.Context, t trial, guesses int, steps int64, opts Options) (result trialResult, err error) {
	run, err := c.start(false, t.newDisturbance(guesses))
	if err != nil {
		return result, err
	}
	startsAlike := !c.parallel || run.World.Checksum() == c.firstChecksum
	for result.steps < steps && !result.differs {
		f, err := run.Next(ctx)
		if err != nil {
			return result, err
		}
		result.differs = !startsAlike || run.badRestore || digestOf(f.Tick) != c.straight[result.steps]
		result.steps, result.tick, result.guesses = result.steps+1, f.Number, run.coverage.Mispredictions
		opts.progress(result.steps, steps)
	}
	return result, nil
}

// explain repeats a trial that differed, with a trace, and fills in the report.
func (c *checker) explain(ctx context.Context, t trial, first trialResult) error {
	if t.form == formCheck { // nothing disturbed it
		_, err := c.runStraight(ctx, true, Options{})
		if c.report.Verdict == Matched {
			c.report.Verdict, c.report.Tick = NonDeterministic, kernel.Some(first.tick-c.origin)
		}
		return err
	}
	// Find how few of the guesses it takes: then the last of them is to blame.
	harmless, enough := 0, first.guesses
	for enough-harmless > 1 {
		middle := (harmless + enough) / 2
		result, err := c.try(ctx, t, middle, first.steps, Options{})
		if err != nil {
			return err
		}
		if result.differs {
			enough = middle
		} else {
			harmless = middle
		}
	}
	straight, err := c.start(true, nil)
	disturbed, other := c.start(true, t.newDisturbance(enough))
	if err := errors.Join(err, other); err != nil {
		return err
	}
	straight.Left = first.steps
	compared, r := &comparison{exact: true, origin: c.origin}, c.report
	if err := compared.walk(ctx, straight, disturbed); err != nil {
		return err
	}
	compared.fill(r)
	if r.Cause == nil {
		r.Cause = &Cause{Tick: first.tick - c.origin, Note: "the checksums or the events differ, but a traced run shows no field that does"}
	}
	r.Verdict, r.form, r.Tick, r.guess = HiddenState, t.form, kernel.Some(r.Cause.Tick), disturbed.lastGuess
	return nil
}

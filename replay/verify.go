package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// Verify runs the fixture and gives a verdict. An error means that it could not:
// the world did not build, or it faulted.
func (f *Fixture) Verify(ctx context.Context, build Build, opts Options) (*Report, error) {
	run, err := f.Start(build)
	if err != nil {
		return nil, err
	}
	if err := f.Content.CheckDrift(keyframe.ContentOf(run.World)); err != nil {
		return nil, err
	}
	if f.Expected == nil {
		return nil, errors.New(`the fixture has no "expected" result yet; record one with --record`)
	}
	if opts.Trace == nil && !opts.Filter.IsZero() {
		return nil, ErrNoTrace
	}
	r := &Report{Verdict: Matched, Ticks: f.Ticks, Expected: *f.Expected, Filter: opts.Filter}
	v := &verification{fixture: f, build: build, opts: opts, report: r, origin: run.World.Tick()}
	v.takeCompanions(run.World)
	if err := v.runAlong(ctx, run); err != nil {
		return nil, err
	}
	if err := v.classify(ctx); err != nil {
		return nil, err
	}
	if r.Verdict == Matched && len(r.stale) > 0 {
		r.Verdict = Stale
	}
	return r, nil
}

// A verification is one run of a fixture, held to the fixture and its companions.
type verification struct {
	fixture *Fixture
	build   Build
	opts    Options // with no Trace, if that is stale
	report  *Report
	origin  int64         // the world's tick at the start
	sums    *checksumWalk // nil without checksums, or if they are stale

	offTrace bool // some tick's checksum or events are not the trace's
}

// The companions of a fixture, as reports name them.
const (
	companionChecksums = "checksums"
	companionTrace     = "trace"
)

// takeCompanions sets aside any that says it was recorded with another result.
func (v *verification) takeCompanions(w *kernel.World) {
	r, expected := v.report, v.fixture.Expected
	if c := expected.Checksums; c != nil && c.belongTo(expected) {
		v.sums, r.summed = newChecksumWalk(c, w), true
	} else if c != nil {
		r.stale = append(r.stale, companionChecksums)
	}
	if t := v.opts.Trace; t != nil && (!t.Summary().Trace || t.Summary().StateHash != expected.StateHash) {
		v.opts.Trace, v.opts.Filter, r.Filter = nil, keyframe.Filter{}, keyframe.Filter{}
		r.stale = append(r.stale, companionTrace)
	}
	r.traced = v.opts.Trace != nil
}

// runAlong makes the run, and notes the first tick whose hash is not the fixture's.
func (v *verification) runAlong(ctx context.Context, run *Run) (err error) {
	f, r, w := v.fixture, v.report, run.World
	checkAssertions := f.assertions.Watch(w)
	if v.opts.Trace != nil {
		recorded := v.opts.Trace.run().Frames()
		playback.NewTracer(w, false, func(t *mrec.Tick) {
			if then, readErr := recorded.Next(ctx); readErr == nil {
				v.offTrace = v.offTrace || !sameDigests(then.Tick, t)
			} else {
				err = playback.UnlessEOF(readErr)
			}
		})
	}
	for i := int64(0); i < f.Ticks && err == nil; i++ {
		if err := run.Step(ctx); err != nil {
			return err
		}
		hashed := i < int64(len(f.Expected.TickHashes))
		if hashed && !r.Tick.Present() && w.Hash() != f.Expected.TickHashes[i] {
			r.Tick = kernel.Some(i)
		}
		if v.sums != nil {
			v.sums.step(i, hashed && !r.Tick.Present())
		}
		v.opts.progress(i+1, f.Ticks)
	}
	r.Hash, r.Events, r.assertions = w.Hash(), run.Events, checkAssertions()
	return cmp.Or(err, w.Fault()) // a provider may have failed in the hash
}

// classify gives the verdict on the run, and explains it.
func (v *verification) classify(ctx context.Context) error {
	r, expected := v.report, v.fixture.Expected
	if v.sums != nil {
		r.Tick = lesser(r.Tick, v.sums.stateTick)
	}
	r.eventsOnly = r.Hash == expected.StateHash && !r.Tick.Present()
	if v.sums != nil && v.sums.eventTick.Present() && r.eventsOnly && r.traced && !v.offTrace {
		// The trace has these very events, so it was recorded without the checksums.
		v.sums, r.stale = nil, append(r.stale, companionChecksums)
	}
	if v.sums != nil {
		r.Tick = lesser(r.Tick, v.sums.eventTick)
	}
	if r.eventsOnly && !r.Tick.Present() && r.Events == expected.EventCount.Or(r.Events) {
		drifted, err := v.traceShowsDrift(ctx)
		if err != nil {
			return err
		}
		if !drifted {
			v.compareSetupEvents()
			return nil
		}
	}
	r.Verdict = BehaviorDrift
	start := func() (*playback.Live, error) { return startLive(ctx, v.fixture.run(), v.build, true) }
	if err := r.compareFreshRuns(ctx, start, v.origin, v.opts); err != nil || r.Verdict != BehaviorDrift {
		return err
	}
	if r.traced {
		return v.followTrace(ctx, r)
	}
	if v.sums != nil {
		return v.sums.explain(ctx, v.fixture, v.build, r)
	}
	return nil
}

// compareSetupEvents is for a run whose every tick agrees. Only the checksums hold the events before the first.
func (v *verification) compareSetupEvents() {
	if r := v.report; v.sums != nil && v.sums.setupEvent != nil {
		r.Verdict, r.Tick, r.Event = BehaviorDrift, kernel.Some[int64](0), v.sums.setupEvent
	}
}

// lesser returns the smaller of those that are present.
func lesser(a, b kernel.Opt[int64]) kernel.Opt[int64] {
	if !a.Present() || b.Present() && b.Or(0) < a.Or(0) {
		return b
	}
	return a
}

// followTrace puts in a report where a new run leaves the trace.
func (v *verification) followTrace(ctx context.Context, r *Report) error {
	now, err := startLive(ctx, v.fixture.run(), v.build, true)
	if err != nil {
		return err
	}
	return r.explainDrift(ctx, v.opts.Trace, now, &comparison{Options: v.opts, origin: v.origin})
}

// traceShowsDrift is for a run that only the trace may speak against. If the fixture or its
// checksums hold that very thing too, the trace is stale. If not, the run has drifted.
func (v *verification) traceShowsDrift(ctx context.Context) (drifted bool, err error) {
	if !v.offTrace {
		return false, nil
	}
	r, found := v.report, Report{Ticks: v.report.Ticks}
	if err := v.followTrace(ctx, &found); err != nil {
		return false, err
	}
	// The trace's checksums also cover what no fixture does, such as a solver's caches.
	inState := found.Cause != nil && slices.ContainsFunc(found.Cause.Fields, func(f keyframe.Field) bool { return f.Entity != keyframe.WorldEntity })
	switch {
	case !inState && found.Event == nil:
		return false, nil
	case v.sums != nil || inState && found.Cause.Tick < int64(len(r.Expected.TickHashes)):
		r.stale = append(r.stale, companionTrace)
		return false, nil
	}
	r.eventsOnly = !inState
	return true, nil
}

// compareFreshRuns steps two fresh worlds in turn, and changes the verdict if they part
// from each other, or from the run that came before them.
func (r *Report) compareFreshRuns(ctx context.Context, start func() (*playback.Live, error), origin int64, opts Options) error {
	a, err := start()
	if err != nil {
		return err
	}
	b, err := start()
	if err != nil {
		return err
	}
	c := &comparison{Options: Options{Filter: opts.Filter, Progress: opts.Progress}, exact: opts.Filter.IsZero(), origin: origin, total: r.Ticks}
	if err := c.walk(ctx, a, b); err != nil {
		return err
	}
	if c.cause == nil {
		if r.Hash != "" && opts.Filter.IsZero() && a.World.Hash() != r.Hash {
			r.Verdict, r.Tick = NonDeterministic, kernel.Opt[int64]{}
		}
		return nil
	}
	c.fill(r)
	r.Verdict, r.Tick = NonDeterministic, kernel.Some(c.cause.Tick)
	before, err := keyframe.Take(a.World)
	after, other := keyframe.Take(b.World)
	if err == nil && other == nil { // else one has faulted, which the cause says
		r.Diff = opts.Filter.Apply(keyframe.Diff(before, after))
	}
	return nil
}

// explainDrift walks a new run beside its trace.
func (r *Report) explainDrift(ctx context.Context, trace *Recording, now *playback.Live, c *comparison) error {
	r.Changes = trace.Summary().Identity.Changes(now.World.Identity())
	c.systems = [2][]string{trace.Summary().Identity.Systems, now.World.Systems()}
	r.compareSeeds(trace.Summary().Seed, now.World.Seed())
	c.toEvent, c.total, c.OnSpread = true, r.Ticks, nil
	if err := c.walk(ctx, trace.run().Frames(), now); err != nil {
		return err
	}
	c.fill(r)
	switch {
	case c.cause != nil && (!r.Tick.Present() || !c.Filter.IsZero()):
		r.Tick = kernel.Some(c.cause.Tick)
	case c.cause == nil && r.Ticks != trace.Summary().Steps:
		r.noteInput("the trace has %d ticks, and the fixture now asks for %d", trace.Summary().Steps, r.Ticks)
	case c.cause == nil && !c.Filter.IsZero():
		r.Verdict, r.Tick = Matched, kernel.Opt[int64]{}
	case c.cause == nil:
		r.Notes = append(r.Notes, "every component and event is as in the trace; the hash also covers the queued commands, the order of creation and the tick rate")
	}
	return nil
}

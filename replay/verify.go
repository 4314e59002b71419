package replay

import (
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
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
	r := &Report{Verdict: Matched, Ticks: f.Ticks, Expected: *f.Expected, Filter: opts.Filter}
	if opts.Trace != nil && (!opts.Trace.summary.Trace || opts.Trace.summary.StateHash != f.Expected.StateHash) {
		opts.Trace, r.Notes = nil, append(r.Notes, "the trace is not of the run that the fixture expects, and was not used; record both again")
	}
	if r.traced = opts.Trace != nil; !r.traced && !opts.Filter.IsZero() {
		return nil, ErrNoTrace
	}
	origin := run.World.Tick()
	sameEvents, err := f.runAlong(ctx, run, r, opts)
	if err != nil {
		return nil, err
	}
	r.eventsOnly = r.Hash == f.Expected.StateHash && !r.Tick.Present()
	if r.eventsOnly && sameEvents && r.Events == f.Expected.EventCount.Or(r.Events) {
		return r, nil
	}
	r.Verdict = BehaviorDrift
	twin := func() (*live, error) { return f.running(build) }
	if err := r.raceTwins(ctx, twin, origin, opts); err != nil || r.Verdict != BehaviorDrift || !r.traced {
		return r, err
	}
	now, err := twin()
	if err != nil {
		return nil, err
	}
	return r, r.explainDrift(ctx, opts.Trace, now, &comparison{Options: opts, origin: origin})
}

// runAlong makes the run, and reports whether its events are the trace's.
func (f *Fixture) runAlong(ctx context.Context, run *Run, r *Report, opts Options) (same bool, err error) {
	judge, same := f.assertions.Watch(run.World), true
	if opts.Trace != nil {
		recorded := &reel{Recording: opts.Trace}
		newMeter(run.World, false, func(t *mrec.Tick) {
			if then, readErr := recorded.next(ctx); readErr == nil {
				same = same && sameEvents(then.Tick, t)
			} else {
				err = unlessEOF(readErr)
			}
		})
	}
	for i := int64(0); i < f.Ticks && err == nil; i++ {
		if err := run.Step(ctx); err != nil {
			return false, err
		}
		if hashes := f.Expected.TickHashes; i < int64(len(hashes)) && !r.Tick.Present() && run.World.Hash() != hashes[i] {
			r.Tick = kernel.Some(i)
		}
		opts.progress(i+1, f.Ticks)
	}
	r.Hash, r.Events, r.assertions = run.World.Hash(), run.Events, judge()
	return same, err
}

// raceTwins steps two fresh worlds in turn, and changes the verdict if they part
// from each other, or from the run that came before them.
func (r *Report) raceTwins(ctx context.Context, twin func() (*live, error), origin int64, opts Options) error {
	a, err := twin()
	if err != nil {
		return err
	}
	b, err := twin()
	if err != nil {
		return err
	}
	c := &comparison{Options: Options{Filter: opts.Filter, Progress: opts.Progress}, exact: opts.Filter.IsZero(), origin: origin, total: r.Ticks}
	if err := c.walk(ctx, a, b); err != nil {
		return err
	}
	if c.cause == nil {
		if r.Hash != "" && opts.Filter.IsZero() && a.world.Hash() != r.Hash {
			r.Verdict, r.Tick = NonDeterministic, kernel.Opt[int64]{}
		}
		return nil
	}
	c.fill(r)
	r.Verdict, r.Tick = NonDeterministic, kernel.Some(c.cause.Tick)
	before, err := keyframe.Take(a.world)
	after, other := keyframe.Take(b.world)
	if err == nil && other == nil { // else one has faulted, which the cause says
		r.Diff = opts.Filter.Apply(keyframe.Diff(before, after))
	}
	return nil
}

// explainDrift walks a new run beside its trace.
func (r *Report) explainDrift(ctx context.Context, trace *Recording, now *live, c *comparison) error {
	r.Changes = trace.summary.Identity.Changes(now.world.Identity())
	c.systems = [2][]string{trace.summary.Identity.Systems, now.world.Systems()}
	if then, seed := trace.summary.Seed, now.world.Seed(); !value.Equal(then, seed) {
		r.otherInput, r.Notes = true, append(r.Notes, fmt.Sprintf("the seed was %s, and is %s", then.Brief(), seed.Brief()))
	}
	c.toEvent, c.total, c.OnSpread = true, r.Ticks, nil
	if err := c.walk(ctx, &reel{Recording: trace}, now); err != nil {
		return err
	}
	switch c.fill(r); {
	case c.cause != nil && (!r.Tick.Present() || !c.Filter.IsZero()):
		r.Tick = kernel.Some(c.cause.Tick)
	case c.cause == nil && r.Ticks != trace.summary.Steps:
		r.otherInput, r.Notes = true, append(r.Notes, fmt.Sprintf("the trace has %d ticks, and the fixture now asks for %d", trace.summary.Steps, r.Ticks))
	case c.cause == nil && !c.Filter.IsZero():
		r.Verdict, r.Tick = Matched, kernel.Opt[int64]{}
	case c.cause == nil:
		r.Notes = append(r.Notes, "every component and event is as in the trace; the hash also covers the queued commands, the order of creation and the tick rate")
	}
	return nil
}

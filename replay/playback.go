package replay

import (
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
)

// twinMargin is how far past a difference two runs are raced, to catch a source
// of chance that does not show in every tick.
const twinMargin = 600

// Verify plays the recording and gives a verdict, in memory that does not grow
// with its length. An error means that it could not; a recorded fault that
// happens again, and ended the recording, is one.
func (r *Recording) Verify(ctx context.Context, build Build, opts Options) (*Report, error) {
	report := &Report{Verdict: Match, form: formRecording, traced: r.summary.Trace, Filter: opts.Filter}
	if r.summary.Steps == 0 {
		return nil, errors.New("the recording holds no whole tick, so there is nothing to verify")
	}
	if !report.traced && !opts.IsZero() {
		return nil, ErrNoTrace
	}
	w, err := r.playAlong(ctx, build, report, opts)
	if err != nil {
		return nil, err
	}
	report.cut = !r.summary.Complete
	if n := r.summary.Resets; n > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("%d keyframe(s) hold changes made from outside, and were taken on trust", n))
	}
	if !report.Tick.Present() {
		report.Hash = w.Hash()
		return report, w.Fault()
	}
	report.Verdict, report.Changes = BehaviorDrift, r.summary.Identity.Changes(w.Identity())
	reach := report.Ticks + twinMargin
	if report.Ticks = r.summary.Steps; !opts.IsZero() {
		reach = r.summary.Steps
	}
	twin := func() (*live, error) {
		l, err := r.playing(ctx, build, true)
		if err == nil {
			l.left = reach
		}
		return l, err
	}
	if err := report.raceTwins(ctx, twin, 0, opts); err != nil || report.Verdict != BehaviorDrift || !report.traced {
		return report, err
	}
	now, err := r.playing(ctx, build, true)
	if err != nil {
		return nil, err
	}
	if err := report.explainDrift(ctx, r, now, &comparison{Options: opts, exact: opts.IsZero()}); err != nil {
		return nil, err
	}
	if report.Verdict == Match { // the filter has left nothing
		report.Hash, report.Events = now.world.Hash(), now.heard
	}
	return report, nil
}

// playAlong stops at the first tick whose digests differ.
func (r *Recording) playAlong(ctx context.Context, build Build, report *Report, opts Options) (*kernel.World, error) {
	now, err := r.playing(ctx, build, false)
	if err != nil {
		return nil, err
	}
	for recorded := (&reel{Recording: r}); ; {
		then, err := recorded.next(ctx)
		if err != nil {
			return now.world, unlessEOF(err)
		}
		f, err := now.next(ctx)
		if err != nil {
			return nil, err
		}
		report.Ticks, report.Events = report.Ticks+1, now.heard
		opts.progress(report.Ticks, r.summary.Steps)
		if f.Fault != "" && !then.Digested && then.Fault == "" { // a relay could not know
			return nil, now.world.Fault()
		}
		if !sameDigests(then.Tick, f.Tick) {
			if report.Tick = kernel.Some(then.Number); !report.traced && then.Fault != f.Fault {
				report.Cause = &Cause{Tick: then.Number, Faults: [2]string{then.Fault, f.Fault}}
			}
			return now.world, nil
		}
	}
}

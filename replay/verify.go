package replay

import (
	"context"
	"errors"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// Verify runs the fixture and gives a verdict. An error means that it could not:
// the world did not build, or it faulted.
func (f *Fixture) Verify(ctx context.Context, build Build) (*Report, error) {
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
	r := &Report{Verdict: Match, Ticks: f.Ticks, Expected: *f.Expected}
	for i := range f.Ticks {
		if err := run.Step(ctx); err != nil {
			return nil, err
		}
		if hashes := f.Expected.TickHashes; i < int64(len(hashes)) && !r.Tick.Present() && run.World.Hash() != hashes[i] {
			r.Tick = kernel.Some(i)
		}
	}
	r.Hash, r.Events = run.World.Hash(), run.Events
	if r.stateMatches() && r.Events == f.Expected.EventCount.Or(r.Events) {
		return r, nil
	}
	r.Verdict = BehaviorDrift
	return r, f.raceTwins(ctx, build, r)
}

// raceTwins steps two fresh worlds in turn, and changes the verdict if they part
// from each other, or from the run that came before them.
func (f *Fixture) raceTwins(ctx context.Context, build Build, r *Report) (err error) {
	var a, b *Run
	if a, err = f.Start(build); err != nil {
		return err
	}
	if b, err = f.Start(build); err != nil {
		return err
	}
	for i := range f.Ticks {
		if err := errors.Join(a.Step(ctx), b.Step(ctx)); err != nil {
			return err
		}
		if a.World.Hash() != b.World.Hash() || a.Events != b.Events {
			r.Verdict, r.Tick = NonDeterministic, kernel.Some(i)
			r.Diff, err = diff(a.World, b.World)
			return err
		}
	}
	if a.World.Hash() != r.Hash || a.Events != r.Events {
		r.Verdict, r.Tick = NonDeterministic, kernel.Opt[int64]{}
	}
	return nil
}

func diff(a, b *kernel.World) ([]keyframe.Difference, error) {
	before, err := keyframe.Take(a)
	if err != nil {
		return nil, err
	}
	after, err := keyframe.Take(b)
	if err != nil {
		return nil, err
	}
	return keyframe.Diff(before, after), nil
}

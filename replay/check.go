package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/kernel"
)

const (
	// checkRestores is how many fresh worlds one check moves a run into, at most.
	checkRestores = 100
	// checkRollback is the deepest of the rollbacks that precede every tick.
	checkRollback = 4
)

// Check looks for state that a save or a rollback would lose. Beside a straight
// run it makes another; one that moves through keyframes into fresh worlds; and
// one that is rolled back before every tick. It needs no expected result.
func (f *Fixture) Check(ctx context.Context, build Build, opts Options) (*Report, error) {
	run, err := f.Start(build)
	if err != nil {
		return nil, err
	}
	if names := run.World.Unsaved(); len(names) > 0 {
		return nil, fmt.Errorf(`%s %w, so the run cannot be saved or rolled back; `+
			`keep what matters in molen.state or components, and add "checkpoint": "state"`, strings.Join(names, ", "), kernel.ErrUnsaved)
	}
	origin, r := run.World.Tick(), &Report{Verdict: Matched, form: formCheck, Ticks: f.Ticks}
	phase := func(n int64) Options {
		return Options{Progress: func(done, _ int64) { opts.progress(n*f.Ticks+done, 3*f.Ticks) }}
	}
	var last *live
	twin := func() (_ *live, err error) {
		last, err = f.running(build)
		return last, err
	}
	if err := r.raceTwins(ctx, twin, origin, phase(0)); err != nil || r.Verdict != Matched {
		return r, err
	}
	if err := last.world.Fault(); err != nil {
		return nil, err
	}
	for i, trial := range []struct {
		form
		upset func(*live)
	}{{formRestored, func(l *live) { f.keepRestoring(l, build) }}, {formRolledBack, keepRollingBack}} {
		straight, err := f.running(build)
		upset, other := f.running(build)
		if err := errors.Join(err, other); err != nil {
			return nil, err
		}
		trial.upset(upset)
		c := &comparison{Options: phase(int64(i + 1)), exact: true, origin: origin}
		if err := c.walk(ctx, straight, upset); err != nil {
			return nil, err
		}
		if c.fill(r); c.cause != nil {
			r.Verdict, r.form, r.Tick = HiddenState, trial.form, kernel.Some(c.cause.Tick)
			break
		}
	}
	return r, nil
}

func (f *Fixture) keepRestoring(l *live, build Build) {
	every := (f.Ticks + checkRestores - 1) / checkRestores
	l.step = func(context.Context) error {
		if done := f.Ticks - l.left - 1; done > 0 && done%every == 0 {
			state, err := l.world.Save()
			fresh, other := f.world(build)
			if err := errors.Join(err, other); err != nil {
				return err
			}
			if err := fresh.Load(state); err != nil {
				return err
			}
			sum := l.world.Checksum()
			l.watch(fresh)
			l.expect(sum)
		}
		return l.world.Step()
	}
}

func keepRollingBack(l *live) {
	var snapshot kernel.Snapshot
	l.step = func(context.Context) error {
		w, sum := l.world, l.world.Checksum()
		if err := w.Snapshot(&snapshot); err != nil {
			return err
		}
		l.paused = true
		for range 1 + l.left%checkRollback {
			_ = w.Step() // past the end of the run it may fault, and the restore clears that
		}
		l.paused = false
		if err := w.Restore(&snapshot); err != nil {
			return err
		}
		l.expect(sum)
		return w.Step()
	}
}

// expect has the whole state compared if a restore has not given it back.
func (l *live) expect(checksum uint64) {
	if l.world.Checksum() != checksum {
		l.last.state, _ = l.world.Save() // without it the checksums still differ
	}
}

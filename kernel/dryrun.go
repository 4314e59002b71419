package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxDryRuns is how many commands of one tick are rejected one by one. Each
// costs another run of those before it, so after that many a failure takes the
// later commands of its source with it.
const maxDryRuns = 64

var errTooManyFaults = errors.New("too many commands failed in this tick")

// A dryRun is a run of the command stage that is undone, to find the commands that fail.
type dryRun struct {
	active  bool
	running *queued // the command whose handlers are running, or nil
	before  Snapshot
}

// Rehearsing reports whether the world is trying a tick's commands, for
// [Match].RejectFaults, and will undo what they do. Observers are not told of
// that, but listeners are: one that acts outside the world should ask first.
func (w *World) Rehearsing() bool { return w.dryRun.active }

func checkUndoable(w *World) error {
	if unsaved := w.Unsaved(); w.config.Match.RejectFaults && len(unsaved) > 0 {
		return fmt.Errorf(`the match has rejectFaults, which needs all state saved, but %s may keep some that is not; a script declares "checkpoint": "state"`,
			strings.Join(unsaved, ", "))
	}
	return nil
}

// rejectFaults rejects commands until the rest run cleanly. It does a dry run
// after each rejection, since the listeners of that may change the world.
func (w *World) rejectFaults() error {
	state := &w.commands
	for round := 1; len(state.due) > 0 || state.anyDueIn(w.tick); round++ {
		failed, failure, err := w.dryRun.run(w)
		if err != nil {
			return w.fail("", err)
		}
		if failed == nil {
			return nil
		}
		reason := portable(failure)
		for _, c := range state.withdraw(failed, w.tick, round > maxDryRuns) {
			if err := w.reject(c.JSON(), reason); err != nil {
				return err
			}
			reason = errTooManyFaults
		}
	}
	if err := w.storage.EndBorrows(); err != nil {
		return w.fail("", err)
	}
	return nil
}

// run returns the first command whose handler fails, if any, and why.
func (r *dryRun) run(w *World) (failed *queued, failure, err error) {
	if err := w.Snapshot(&r.before); err != nil {
		return nil, nil, err
	}
	handed, observers := slices.Clone(w.commands.due), w.observers.list
	w.observers.list, r.active, w.storage.Deferring = nil, true, true
	w.schedule.current = Tick{w, w.tick, w.dt, &w.rand}
	failure = w.guard(func() error { return runCommands(&w.schedule.current) })
	failed, r.running = r.running, nil
	interrupted := w.schedule.interrupted // which is no reason to reject a command
	_ = w.fail("", failure)               // drops what waits for the flush; Restore clears the fault
	err = w.Restore(&r.before)
	w.observers.list, r.active, w.commands.due = observers, false, handed
	w.schedule.interrupted = interrupted
	return failed, failure, cmp.Or(interrupted, err)
}

// withdraw takes a command out of the coming tick, and perhaps the later ones of
// its source too. It returns them in running order.
func (s *commandState) withdraw(failed *queued, tick int64, andLater bool) []*queued {
	var later []*queued
	take := func(c *queued) bool {
		if andLater && c.due() == tick && c.Source == failed.Source && c.Seq > failed.Seq {
			later = append(later, c)
			return true
		}
		return c == failed
	}
	s.deleteDue(tick, take)
	s.due = slices.DeleteFunc(s.due, take)
	slices.SortStableFunc(later, bySender)
	return slices.Insert(later, 0, failed)
}

// portable words a handler's error alike on every machine, since a game can
// store it. A panic may print an address, and a script's error has file names.
func portable(err error) error {
	reason := errors.Unwrap(err) // the rejection names the command already
	for ; err != nil; err = errors.Unwrap(err) {
		switch err := err.(type) { //nolint:errorlint // the innermost one is wanted
		case *Panic:
			return errors.New("the handler panicked")
		case interface{ Portable() string }:
			reason = errors.New(err.Portable())
		}
	}
	return reason
}

package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxRehearsals is how many commands of one tick are rejected one by one. Each
// costs another run of those before it, so after that many a failure takes the
// later commands of its source with it.
const maxRehearsals = 64

var errTooManyFaults = errors.New("too many commands failed in this tick")

// A rehearsal is a run of the command stage that is undone.
type rehearsal struct {
	active  bool
	running *queued // whose handlers are; nil outside them
	before  Snapshot
}

// Rehearsing reports whether the world is trying a tick's commands, for
// [Match].RejectFaults, and will undo what they do. Observers hear nothing of
// that, but listeners do: one that acts outside the world should ask first.
func (w *World) Rehearsing() bool { return w.rehearsal.active }

func (w *World) checkUndoable() error {
	if unsaved := w.Unsaved(); w.match.RejectFaults && len(unsaved) > 0 {
		return fmt.Errorf(`the match has rejectFaults, which needs all state saved, but %s may keep some that is not; a script declares "checkpoint": "state"`,
			strings.Join(unsaved, ", "))
	}
	return nil
}

// rejectFaults rejects commands until the rest run cleanly. It rehearses after
// each rejection, since the listeners of that may change the world.
func (w *World) rejectFaults() error {
	state := &w.commands
	for round := 1; len(state.due) > 0 || state.anyDueIn(w.tick); round++ {
		culprit, failure, err := w.rehearse()
		if err != nil {
			return w.fail("", err)
		}
		if culprit == nil {
			return nil
		}
		reason := portable(failure)
		for _, c := range w.withdraw(culprit, round > maxRehearsals) {
			if err := w.reject(c.JSON(), reason); err != nil {
				return err
			}
			reason = errTooManyFaults
		}
	}
	if err := w.release(); err != nil {
		return w.fail("", err)
	}
	return nil
}

func (w *World) isDue(c *queued) bool { return c.due() == w.tick }

// rehearse returns the first command whose handler fails, if any, and why.
func (w *World) rehearse() (culprit *queued, failure, err error) {
	r := &w.rehearsal
	if err := w.Snapshot(&r.before); err != nil {
		return nil, nil, err
	}
	handed, observers := slices.Clone(w.commands.due), w.observers
	w.observers, r.active, w.stepping = nil, true, true
	w.current = Tick{w, w.tick, w.dt, &w.rand}
	failure = w.guard(func() error { return runCommands(&w.current) })
	culprit, r.running = r.running, nil
	interrupted := w.interrupted // which is no reason to reject a command
	_ = w.fail("", failure)      // drops what waits for the flush; Restore clears the fault
	err = w.Restore(&r.before)
	w.observers, r.active, w.commands.due = observers, false, handed
	w.interrupted = interrupted
	return culprit, failure, cmp.Or(interrupted, err)
}

// withdraw takes a command out of the coming tick, and perhaps the later ones of
// its source too. It returns them in running order.
func (w *World) withdraw(culprit *queued, andLater bool) []*queued {
	var later []*queued
	take := func(c *queued) bool {
		if andLater && w.isDue(c) && c.Source == culprit.Source && c.Seq > culprit.Seq {
			later = append(later, c)
			return true
		}
		return c == culprit
	}
	state := &w.commands
	state.deleteDue(w.tick, take)
	state.due = slices.DeleteFunc(state.due, take)
	slices.SortStableFunc(later, bySender)
	return slices.Insert(later, 0, culprit)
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

package replay

import (
	"errors"
	"math"

	"github.com/molen-sim/molen/kernel"
)

const (
	// checkRestores is how many fresh worlds one check moves a run into, at most.
	checkRestores = 100
	// checkRollback is the deepest of the rollbacks that precede every tick.
	checkRollback = 4

	allGuesses = math.MaxInt
)

// A trial is one way to disturb a run. Each has a world of its own: a cache keeps
// the first thing that it is told, so one trial could hide what another would show.
type trial struct {
	form form
	// newDisturbance readies the trial for one run, in which it mispredicts at most so often.
	newDisturbance func(guesses int) disturbance
}

func (in *checkInput) trials() []trial {
	trials := []trial{
		{formRestored, func(int) disturbance { return moveToFreshWorld }},
		{formRolledBack, func(int) disturbance { return rollBack }},
	}
	for _, p := range in.predictors() {
		trials = append(trials, trial{formRolledBack, p.newDisturbance})
	}
	return trials
}

// moveToFreshWorld does what a player who loads a save, or joins late, does.
func moveToFreshWorld(run *checkRun, step int64) error {
	in := run.input
	every := (in.Steps + checkRestores - 1) / checkRestores
	if step%every != 0 || step == 0 && in.Steps > 1 || step >= in.reloadAt {
		return nil
	}
	state, err := run.World.Save()
	fresh, other := in.NewWorld()
	if err := errors.Join(err, other); err != nil {
		return err
	}
	if err := fresh.Load(state); err != nil {
		return err
	}
	sum := run.World.Checksum()
	run.Watch(fresh)
	run.expect(sum)
	return nil
}

// rollBack runs a few ticks ahead with the right commands.
func rollBack(run *checkRun, step int64) error {
	in := run.input
	_, _, err := run.runAhead(1+(in.Steps-step-1)%checkRollback, func(i int64) []kernel.Command { return in.commands(step + i) })
	return err
}

// runAhead runs some ticks unobserved, and rolls them back. A fault ends them early
// and is no failure: a peer too rolls back a predicted tick that faults, and waits.
func (run *checkRun) runAhead(depth int64, commands func(i int64) []kernel.Command) (ran int64, faulted bool, err error) {
	w, sum := run.World, run.World.Checksum()
	if err := w.Snapshot(&run.snapshot); err != nil {
		return 0, false, err
	}
	run.Paused = true
	for ; ran < depth && !faulted; ran++ {
		faulted = w.Step(commands(ran)...) != nil
	}
	run.Paused = false
	if err := w.Restore(&run.snapshot); err != nil {
		return ran, faulted, err
	}
	run.expect(sum)
	return ran, faulted, nil
}

// expect has the whole state compared if a restore has not given it back.
func (run *checkRun) expect(checksum uint64) {
	if run.World.Checksum() != checksum {
		run.badRestore = true
		run.Last.State, _ = run.World.Save() // without it the checksums still differ
	}
}

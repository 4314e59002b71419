package replay

import (
	"context"
	"errors"
	"math"

	"github.com/molen-sim/molen/internal/playback"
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
// the first value that it is given, so one trial could hide what another would show.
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

// A checkInput is a run to check, from a fixture or a recording. Its commands are
// handed to each step, as in a match, so that a trial can leave some out.
//
// A step is counted from 0 at the start of the run. Ticks would not do, since a
// recording may go back to an earlier one.
type checkInput struct {
	*playback.Inputs
	origin   int64 // subtracted from the ticks that are reported
	reloadAt int64 // the first step with a hot reload, or Steps
}

func newCheckInput(ctx context.Context, run playback.Run, build Build) (*checkInput, error) {
	inputs, err := run.Inputs(ctx, build)
	if err != nil {
		return nil, err
	}
	in := &checkInput{Inputs: inputs, reloadAt: inputs.Steps}
	for _, step := range in.StepsWithInput() {
		if in.ByStep[step].HasReload() {
			in.reloadAt = min(in.reloadAt, step)
		}
	}
	return in, nil
}

func (in *checkInput) commands(step int64) []kernel.Command { return in.ByStep[step].Commands }

// A disturbance does something to a run, before a step, that must make no difference.
type disturbance func(run *checkRun, step int64) error

// A checkRun is one world going through a checkInput.
type checkRun struct {
	*playback.Live
	input      *checkInput
	disturb    disturbance
	nextStep   int64
	traced     bool
	snapshot   kernel.Snapshot
	badRestore bool // one did not give back the checksum
	lastGuess  *misprediction
	coverage   Coverage

	keepDigests bool
	digests     []tickDigest
}

// start begins a run. It is a straight one if disturb is nil.
func (in *checkInput) start(trace bool, disturb disturbance) (*checkRun, error) {
	w, err := in.Start()
	if err != nil {
		return nil, err
	}
	run := &checkRun{input: in, traced: trace, disturb: disturb}
	run.Live = playback.NewLive(w, trace, in.Steps, run.step)
	return run, nil
}

func (run *checkRun) step(context.Context) error {
	step, input := run.nextStep, run.input.ByStep[run.nextStep]
	run.nextStep++
	if input.Reset != nil {
		run.Last.State, run.Last.Reset = input.Reset, true
	}
	run.Paused = true
	err := input.Prepare(run.World)
	run.Paused = false
	if err == nil && run.disturb != nil {
		err = run.disturb(run, step)
	}
	if err != nil {
		return err
	}
	err = input.Step(run.World)
	run.count()
	return err
}

// count notes what the step that has just ended did.
func (run *checkRun) count() {
	t := run.Last.Tick
	if t == nil {
		return
	}
	if run.keepDigests {
		run.digests = append(run.digests, digestOf(t))
	}
	for _, c := range t.Commands {
		if !isPresence(c) {
			run.coverage.Commands++
		}
	}
	for _, m := range t.Messages {
		if m.Plugin == "" {
			run.coverage.Rejected++
		}
	}
}

func isPresence(c kernel.Command) bool { return c.Type == kernel.Join || c.Type == kernel.Leave }

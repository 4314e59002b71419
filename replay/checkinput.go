package replay

import (
	"context"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
)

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
	run, next := &checkRun{input: in, traced: trace}, int64(0)
	run.Live = playback.NewLive(w, trace, in.Steps, func(context.Context) error {
		next++
		return run.step(next-1, disturb)
	})
	return run, nil
}

func (run *checkRun) step(step int64, disturb disturbance) error {
	input := run.input.ByStep[step]
	if input.Reset != nil {
		run.Last.State, run.Last.Reset = input.Reset, true
	}
	run.Paused = true
	err := input.Prepare(run.World)
	run.Paused = false
	if err == nil && disturb != nil {
		err = disturb(run, step)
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

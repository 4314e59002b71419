package replay

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// A checkInput is a run to check, from a fixture or a recording. Its commands are
// handed to each step, as in a match, so that a trial can leave some out.
//
// A step is counted from 0 at the start of the run. Ticks would not do, since a
// recording may go back to an earlier one.
type checkInput struct {
	steps  int64
	origin int64 // subtracted from the ticks that are reported

	first func(context.Context) (*kernel.World, error) // makes the world before step 0
	blank func() (*kernel.World, error)                // makes one to load a keyframe into

	commands map[int64][]kernel.Command
	messages map[int64][]kernel.Message
	resets   map[int64]*kernel.State // changes from outside
	reloadAt int64                   // the first step with a message to a plugin, or steps
}

func (f *Fixture) checkInput(build Build) (*checkInput, error) {
	if f.Ticks < 1 {
		return nil, errors.New("the run has no tick, so there is nothing to check")
	}
	run, err := f.Start(build) // which refuses a log that is not valid
	if err != nil {
		return nil, err
	}
	unqueued := *f
	unqueued.Commands = nil
	in := &checkInput{steps: f.Ticks, origin: run.World.Tick(), reloadAt: f.Ticks, commands: map[int64][]kernel.Command{}}
	in.blank = func() (*kernel.World, error) { return f.world(build) }
	in.first = func(context.Context) (*kernel.World, error) {
		run, err := unqueued.Start(build)
		if err != nil {
			return nil, err
		}
		return run.World, nil
	}
	for _, c := range f.Commands {
		if step := c.TickExecuted.Or(c.Tick) - in.origin; 0 <= step && step < f.Ticks {
			in.commands[step] = append(in.commands[step], c)
		}
	}
	return in, nil
}

func (r *Recording) checkInput(ctx context.Context, build Build) (*checkInput, error) {
	if r.summary.Steps == 0 {
		return nil, errors.New("the recording holds no whole tick, so there is nothing to check")
	}
	in := &checkInput{
		steps: r.summary.Steps, reloadAt: r.summary.Steps,
		commands: map[int64][]kernel.Command{}, messages: map[int64][]kernel.Message{}, resets: map[int64]*kernel.State{},
	}
	in.blank = func() (*kernel.World, error) {
		p, err := r.play(build)
		if err != nil {
			return nil, err
		}
		return p.World, nil
	}
	in.first = func(ctx context.Context) (*kernel.World, error) {
		p, err := r.play(build)
		if err != nil {
			return nil, err
		}
		_, err = p.cue(ctx)
		return p.World, err
	}
	frames := &reel{Recording: r}
	for step := range in.steps {
		f, err := frames.next(ctx)
		if err != nil {
			return nil, err
		}
		if len(f.Commands) > 0 {
			in.commands[step] = slices.Clone(f.Commands)
		}
		if len(f.Messages) > 0 {
			in.messages[step] = slices.Clone(f.Messages)
		}
		if f.reset && step > 0 {
			in.resets[step] = f.state
		}
		if slices.ContainsFunc(f.Messages, func(m kernel.Message) bool { return m.Plugin != "" }) {
			in.reloadAt = min(in.reloadAt, step)
		}
	}
	return in, nil
}

// stepsWithCommands returns them in order.
func (in *checkInput) stepsWithCommands() []int64 { return slices.Sorted(maps.Keys(in.commands)) }

// An upset does to a run, before a step, something that must make no difference.
type upset func(run *checkRun, step int64) error

// A checkRun is one world going through a checkInput.
type checkRun struct {
	*live
	input      *checkInput
	snapshot   kernel.Snapshot
	badRestore bool // one did not give back the checksum
	lastGuess  *misprediction
	coverage   Coverage

	keepDigests bool
	digests     []tickDigest
}

// start begins a run. It is a straight one if disturb is nil.
func (in *checkInput) start(ctx context.Context, trace bool, disturb upset) (*checkRun, error) {
	w, err := in.first(ctx)
	if err != nil {
		return nil, err
	}
	run, next := &checkRun{live: newLive(w, trace, in.steps), input: in}, int64(0)
	run.step = func(context.Context) error {
		step := next
		next++
		messages, err := run.reset(step)
		if err == nil && disturb != nil {
			err = disturb(run, step)
		}
		if err != nil {
			return err
		}
		for _, m := range messages {
			_ = run.world.Send(m) // one that failed when it was recorded fails again
		}
		err = run.world.Step(in.commands[step]...)
		run.count()
		return err
	}
	return run, nil
}

// reset makes the step's change from outside, if it has one, as a [Player] does.
// It returns the messages that are still to be sent.
func (run *checkRun) reset(step int64) (rest []kernel.Message, err error) {
	state := run.input.resets[step]
	if state == nil {
		return run.input.messages[step], nil
	}
	run.paused = true
	defer func() { run.paused = false }()
	for _, m := range run.input.messages[step] {
		if m.Plugin == "" {
			rest = append(rest, m)
		} else {
			_ = run.world.Send(m)
		}
	}
	run.last.state, run.last.reset = state, true
	return rest, run.world.Load(state)
}

// count notes what the step that has just ended did.
func (run *checkRun) count() {
	t := run.last.Tick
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

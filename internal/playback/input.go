package playback

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// Build makes a fresh world for a match, which it passes on as [kernel.Config].Match.
type Build func(match kernel.Match) (*kernel.World, error)

// A Run is a [Fixture] or a [Recording].
type Run interface {
	// Span returns the world's tick before the first step, and after the last.
	Span() (first, last int64)
	// Rewound reports whether the world was ever moved to another tick.
	Rewound() bool
	// Start returns a player before the first step.
	Start(ctx context.Context, build Build) (*Player, error)
	// Seek returns a player whose world is about to run a tick. Progress may be nil.
	Seek(ctx context.Context, build Build, tick int64, progress func(done, total int64)) (*Player, error)
	// Inputs reads all of the run's inputs into memory.
	Inputs(ctx context.Context, build Build) (*Inputs, error)
}

// An Input is all that reaches a world from outside for one step, in the order of its fields.
type Input struct {
	Reloads  []kernel.Message // to plugins, and only before a Reset, so that scripts' variables are as they were
	Reset    *kernel.State    // nil unless the state was replaced
	Messages []kernel.Message // hot reloads, and rejections of commands
	Commands []kernel.Command
}

// Prepare makes the step's change from outside, if it has one.
func (in Input) Prepare(w *kernel.World) error {
	if in.Reset == nil {
		return nil
	}
	send(w, in.Reloads)
	return w.Load(in.Reset)
}

// Step runs the step, on a world that has been prepared for it.
func (in Input) Step(w *kernel.World) error {
	send(w, in.Messages)
	return w.Step(in.Commands...)
}

// HasReload reports whether the step changes a plugin, as a hot reload of scripts does.
func (in Input) HasReload() bool {
	return len(in.Reloads) > 0 || slices.ContainsFunc(in.Messages, isReload)
}

// send repeats messages. One that failed when it was recorded fails again, and
// one that faults the world stops the next step.
func send(w *kernel.World, messages []kernel.Message) {
	for _, m := range messages {
		_ = w.Send(m)
	}
}

func isReload(m kernel.Message) bool { return m.Plugin != "" }

func reloadsIn(messages []kernel.Message) []kernel.Message {
	return slices.DeleteFunc(slices.Clone(messages), func(m kernel.Message) bool { return !isReload(m) })
}

// Inputs are a whole run in memory. A fixture's commands are handed to their steps here, and
// not queued, so that a caller can leave some out or replace those of the future.
type Inputs struct {
	First, Steps int64 // the world's tick before step 0, and how many steps there are
	Match        kernel.Match
	Keyframe     *keyframe.Keyframe // that the run starts from; nil for a world as it is built
	ByStep       map[int64]Input    // holds only the steps that have any input

	// NewWorld builds a world that the run's states can be loaded into, and Start the one
	// before step 0.
	NewWorld, Start func() (*kernel.World, error)
}

// StepsWithInput returns the keys of ByStep, in order.
func (in *Inputs) StepsWithInput() []int64 { return slices.Sorted(maps.Keys(in.ByStep)) }

// Play takes a world from Start through some steps. It goes on past a fault, since a
// later step may load a state.
func (in *Inputs) Play(w *kernel.World, steps int64) error {
	for step := range steps {
		err := in.ByStep[step].Prepare(w)
		if err == nil {
			err = in.ByStep[step].Step(w)
		}
		if err != nil && !isFault(err) {
			return err
		}
	}
	return nil
}

func isFault(err error) bool {
	_, faulted := errors.AsType[*kernel.Fault](err)
	return faulted
}

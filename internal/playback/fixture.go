package playback

import (
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A Fixture is a run made of a log of commands. Its fields are those of replay.Fixture.
type Fixture struct {
	Seed       value.Value
	Match      kernel.Match
	Keyframe   *keyframe.Keyframe
	Ticks      int64
	Commands   []kernel.Command
	Rejections []Rejection
}

// A Rejection is a command-rejected event that comes before a tick's step. A recording
// keeps no more of a command that was refused.
type Rejection struct {
	Tick  int64
	Event value.Value
}

func (f *Fixture) rejectionsByTick() map[int64][]kernel.Message {
	byTick := map[int64][]kernel.Message{}
	for _, r := range f.Rejections {
		byTick[r.Tick] = append(byTick[r.Tick], kernel.Message{Data: r.Event})
	}
	return byTick
}

// WorldMatch returns the match that the fixture's world is built for.
func (f *Fixture) WorldMatch() kernel.Match {
	m := f.Match
	m.Seed = value.Value{}
	if f.Keyframe != nil && m.JSON().Len() == 0 {
		m = f.Keyframe.Config().Match
	}
	m.Seed = value.Merge(f.Match.Seed, f.Seed)
	return m
}

// Span implements [Run].
func (f *Fixture) Span() (first, last int64) {
	if f.Keyframe != nil {
		first = f.Keyframe.Tick()
	}
	return first, first + f.Ticks
}

// Rewound implements [Run].
func (*Fixture) Rewound() bool { return false }

// Start queues the whole log in the world, since a fixture's hashes cover the queue. A nil
// build means a world with no plugin, made from the keyframe alone. If only the log is at
// fault, it returns a player as well as the error.
func (f *Fixture) Start(_ context.Context, build Build) (*Player, error) {
	w, err := f.firstWorld(build)
	if err != nil {
		return nil, err
	}
	return &Player{World: w, steps: f.Ticks, fromKeyframe: f.Keyframe != nil, rejections: f.rejectionsByTick()}, w.SubmitLog(f.Commands)
}

// Seek implements [Run]. It goes past the end if asked to.
func (f *Fixture) Seek(ctx context.Context, build Build, tick int64, progress func(done, total int64)) (*Player, error) {
	p, err := f.Start(ctx, build)
	if err != nil {
		return nil, err
	}
	steps := tick - p.World.Tick()
	p.steps = max(p.steps, steps)
	return p, p.Advance(ctx, steps, progress)
}

// Inputs implements [Run]. It leaves out the commands for ticks outside the run, which wait in
// a queue for ever.
func (f *Fixture) Inputs(ctx context.Context, build Build) (*Inputs, error) {
	p, err := f.Start(ctx, build) // which refuses a log that is not valid
	if err != nil {
		return nil, err
	}
	in := &Inputs{
		First: p.World.Tick(), Steps: f.Ticks, Match: p.World.Match(), Keyframe: f.Keyframe, ByStep: map[int64]Input{},
		NewWorld: func() (*kernel.World, error) { return f.newWorld(build) },
		Start:    func() (*kernel.World, error) { return f.firstWorld(build) },
	}
	for _, c := range f.Commands {
		if step := c.TickExecuted.Or(c.Tick) - in.First; 0 <= step && step < f.Ticks {
			in.ByStep[step] = Input{Commands: append(in.ByStep[step].Commands, c)}
		}
	}
	for tick, messages := range p.rejections { //dmath:allow it fills another map
		if step := tick - in.First; 0 <= step && step < f.Ticks {
			in.ByStep[step] = Input{Messages: messages, Commands: in.ByStep[step].Commands}
		}
	}
	return in, nil
}

func (f *Fixture) firstWorld(build Build) (*kernel.World, error) {
	w, err := f.newWorld(build)
	if err != nil || f.Keyframe == nil {
		return w, err
	}
	if err := f.Keyframe.Load(w); err != nil {
		return nil, fmt.Errorf("cannot load the keyframe: %w", err)
	}
	return w, nil
}

func (f *Fixture) newWorld(build Build) (*kernel.World, error) {
	switch {
	case build != nil:
		return build(f.WorldMatch())
	case f.Keyframe != nil:
		if content := f.Keyframe.Content(); len(content) > 0 {
			return kernel.New(f.Keyframe.Config(), content.Plugin())
		}
		return kernel.New(f.Keyframe.Config())
	}
	return nil, errors.New(`the fixture has neither "scene" nor "initialKeyframe", so only its own Go program can run it`)
}

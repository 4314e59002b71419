package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Fixture returns the recording's first ticks, or with 0 all of them, as a fixture that
// has no scene and no result yet. It plays both, and refuses unless they agree in every tick.
func (r *Recording) Fixture(ctx context.Context, build Build, ticks int64) (*Fixture, error) {
	s := r.Summary()
	switch {
	case s.Origin == matchfile.OriginDesync:
		return nil, errors.New("a desync report holds the states of peers that disagree, and not one run; use the relay's recording of the match")
	case s.Steps == 0:
		return nil, errors.New("the recording holds no whole tick")
	case ticks > s.Steps:
		return nil, fmt.Errorf("the recording has only %d ticks, and not %d", s.Steps, ticks)
	case ticks == 0:
		ticks = s.Steps
	}
	in, err := r.run().Inputs(ctx, build)
	if err != nil {
		return nil, err
	}
	for _, step := range in.StepsWithInput() {
		switch input := in.ByStep[step]; {
		case step >= ticks:
		case input.HasReload():
			return nil, cannotHold("a reload of scripts", in.First, step)
		case input.Reset != nil:
			return nil, cannotHold("a change from outside, such as a rewind or a loaded state,", in.First, step)
		}
	}
	f := &Fixture{Seed: s.Seed, Match: s.Match, Keyframe: in.Keyframe, Ticks: ticks}
	f.Match.Seed = value.Value{}
	queued, err := f.queuedAtStart(build)
	if err != nil {
		return nil, err
	}
	sums, err := r.playInto(ctx, build, f)
	if err != nil {
		return nil, err
	}
	f.Commands = slices.DeleteFunc(f.Commands, func(c kernel.Command) bool { return queued[commandKey{c.Source, c.Seq, c.TickExecuted.Or(c.Tick)}] })
	separateSeqs(f.Commands)
	run, err := f.Start(build)
	if err != nil {
		return nil, err
	}
	for i, sum := range sums {
		if err := run.Step(ctx); err != nil {
			return nil, err
		}
		if run.World.Checksum() != sum {
			return nil, fmt.Errorf("as a fixture, the run would leave the recording at tick %d; molen check looks for state that the game hides", in.First+int64(i))
		}
	}
	return f, nil
}

func cannotHold(what string, first, step int64) error {
	err := fmt.Errorf("the recording has %s at tick %d, which a fixture cannot hold", what, first+step)
	if step == 0 {
		return err
	}
	return fmt.Errorf("%w; --ticks %d keeps what came before", err, step)
}

type commandKey struct {
	source    string
	seq, tick int64
}

// queuedAtStart returns the commands that the world or the keyframe brings along, which
// would run twice if the log had them too.
func (f *Fixture) queuedAtStart(build Build) (map[commandKey]bool, error) {
	run, err := f.Start(build)
	if err != nil {
		return nil, err
	}
	state, err := run.World.Save()
	if err != nil {
		return nil, err
	}
	queued := map[commandKey]bool{}
	for _, c := range state.Pending {
		queued[commandKey{c.Source, c.Seq, c.TickExecuted.Or(c.Tick)}] = true
	}
	return queued, nil
}

// playInto gives f the commands that run and those that are rejected, and returns the
// checksum after each step.
func (r *Recording) playInto(ctx context.Context, build Build, f *Fixture) (sums []uint64, err error) {
	p, err := r.run().Start(ctx, build)
	if err != nil {
		return nil, err
	}
	w := p.World
	w.Observe(kernel.Observer{
		Command: func(c kernel.Command) {
			if !w.Rehearsing() {
				c.TickExecuted = kernel.Opt[int64]{}
				if c.Tick != w.Tick() {
					c.TickExecuted = kernel.Some(w.Tick())
				}
				f.Commands = append(f.Commands, c)
			}
		},
		Message: func(m kernel.Message) {
			if !w.Rehearsing() {
				f.Rejections = append(f.Rejections, playback.Rejection{Tick: w.Tick(), Event: m.Data})
			}
		},
	})
	for step := range f.Ticks {
		err := p.Step(ctx)
		if _, faulted := errors.AsType[*kernel.Fault](err); faulted {
			return nil, fmt.Errorf("%w\n%w", cannotHold("a fault", r.Summary().FirstTick, step), err)
		}
		if err != nil {
			return nil, err
		}
		sums = append(sums, w.Checksum())
	}
	return sums, nil
}

// separateSeqs raises a seq that its source has used before, as a player who comes back
// may, since a log cannot have one twice.
func separateSeqs(log []kernel.Command) {
	used, next, clashed := map[commandKey]bool{}, map[string]int64{}, map[string]bool{}
	for i := range log {
		c := &log[i]
		key := commandKey{source: c.Source, seq: c.Seq}
		clashed[c.Source] = clashed[c.Source] || used[key]
		if clashed[c.Source] {
			c.Seq = max(c.Seq, next[c.Source])
		}
		used[key], next[c.Source] = true, max(next[c.Source], c.Seq+1)
	}
}

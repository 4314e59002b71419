package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
)

func simCommand(s *session) *cobra.Command {
	sim := group(&cobra.Command{
		Use:     "sim",
		Short:   "Run a scene without a window: once, on every save, or with many seeds",
		Long:    "These commands run as fast as they can, and take their players' input from a command log.",
		Example: "  molen sim run scene.json --ticks 150 --hash",
	})
	sim.AddCommand(simRunCommand(s), simWatchCommand(s), simSweepCommand(s))
	return sim
}

// A simulation is the run that sim run makes once, and sim watch on every save.
type simulation struct {
	*session
	playerFlags // which only sim run sets
	ticks       int64
	assert      string
	hash        bool
}

// A simResult is a run that has finished.
type simResult struct {
	*replay.Run
	game       open.Game
	assertions []assertion.Result // nil without --assert
}

func (m *simulation) addFlags(c *cobra.Command) {
	takes(c, 0, 1, sceneExtensions...)
	ticksFlag(c, &m.ticks, "")
	needs(c, "ticks")
	m.startFlags(c)
	assertFlag(c, &m.assert)
	hashFlag(c, &m.hash)
	m.sceneFlags(c)
}

// An observer is given a world before its first step, and must call steps to run it.
type observer func(g open.Game, w *kernel.World, steps func() error) error

func (m *simulation) run(ctx context.Context, argument string, observe observer) (*simResult, error) {
	opened, err := m.opener.Open(argument, open.Scene)
	if err != nil {
		return nil, err
	}
	var assertions *assertion.Set
	if m.assert != "" {
		if assertions, err = open.Document(m.opener, m.assert, assertion.Parse); err != nil {
			return nil, err
		}
	}
	opened.Fixture.Ticks = m.ticks
	plan, err := m.plan(m.session, opened)
	if err != nil {
		return nil, err
	}
	run, err := plan.Start(*opened, lockstep.Seats(m.players))
	if err != nil {
		return nil, err
	}
	if k := opened.Fixture.Keyframe; k != nil && k.Identity().Version != run.World.Version() {
		m.say("migrated %s from version %q to %q", m.opener.From, k.Identity().Version, run.World.Version())
	}
	results := assertions.Watch(run.World)
	err = observe(opened.Game, run.World, func() error {
		progress, finish := m.screen.Progress("running")
		defer finish()
		for i := range m.ticks {
			if err := run.Step(ctx); err != nil {
				return err
			}
			progress(i+1, m.ticks)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &simResult{run.Run, opened.Game, results()}, nil
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// runFlags say what one headless run is.
type runFlags struct {
	ticks                  int64
	commands, assert, from string
	record, events         string
	trace                  bool

	onStart func(*kernel.World) error // called before the first step; may be nil
}

// commandsOnly reads a file of commands, and the match that they were given in,
// for which there is no flag. It warns if that is a fixture whose run they cannot
// repeat by themselves.
func (s *session) commandsOnly(flags runFlags) func(value.Value) (*replay.Fixture, error) {
	return func(doc value.Value) (f *replay.Fixture, err error) {
		file := flags.commands
		f = &replay.Fixture{Ticks: flags.ticks}
		if overlays := doc.Get("overlays"); overlays.Len() > 0 && len(s.overlays) == 0 {
			s.warn(fmt.Sprintf("only the commands of %s are used; give its overlays, %s, with --with", file, overlays.Brief()))
		}
		if seed := doc.Get("seed"); seed.Defined() && !s.seed.seed.Defined() {
			s.warn(fmt.Sprintf("only the commands of %s are used; give its seed, %s, with --seed", file, seed.Brief()))
		}
		if flags.from == "" { // a keyframe has its own
			if f.Match, err = kernel.MatchFromJSON(doc.Get("match")); err != nil {
				return nil, value.Within(err, "match")
			}
			f.Match.Seed = value.Merge(f.Match.Seed, s.seed.seed)
		}
		f.Commands, err = replay.CommandsFromJSON(doc)
		return f, err
	}
}

// fixtureOf reads the files that the flags name into a run to make.
func (s *session) fixtureOf(flags runFlags) (f *replay.Fixture, err error) {
	f = &replay.Fixture{Ticks: flags.ticks}
	if flags.commands != "" {
		if f, err = readDocument(s, flags.commands, s.commandsOnly(flags)); err != nil {
			return nil, err
		}
	}
	if flags.from == "" {
		return f, nil
	}
	if f.Keyframe, err = readDocument(s, flags.from, keyframe.FromJSON); err != nil {
		return nil, err
	}
	f.Seed = f.Keyframe.Config().Seed
	if err := s.seed.against(f.Seed, flags.from); err != nil {
		return nil, err
	}
	seen := f.Keyframe.JSON().Get("commands").Get("highestSeq")
	if slices.ContainsFunc(f.Commands, func(c kernel.Command) bool {
		highest, ok := seen.Get(c.Source).Int()
		return ok && c.Seq <= highest
	}) {
		s.warn(fmt.Sprintf("%s has commands that %s has already queued, and those still pending will run twice", flags.commands, flags.from))
	}
	return f, nil
}

// runHeadless returns no results unless the flags name assertions.
func (s *session) runHeadless(ctx context.Context, g game, flags runFlags) (*replay.Run, []assertion.Result, error) {
	fixture, err := s.fixtureOf(flags)
	if err != nil {
		return nil, nil, err
	}
	var assertions *assertion.Set
	if flags.assert != "" {
		if assertions, err = readDocument(s, flags.assert, assertion.Parse); err != nil {
			return nil, nil, err
		}
	}
	run, err := start(fixture, g, flags)
	if err != nil {
		return nil, nil, err
	}
	if k := fixture.Keyframe; k != nil && k.Identity().Version != run.World.Version() {
		fmt.Fprintf(s.stderr, "migrated %s from version %q to %q\n", document.Escape(flags.from), k.Identity().Version, run.World.Version())
	}
	judge := assertions.Watch(run.World)
	if flags.onStart != nil {
		if err := flags.onStart(run.World); err != nil {
			return nil, nil, err
		}
	}
	stop := func() error { return nil }
	if flags.record != "" {
		opts := replay.RecordOptions{Trace: flags.trace, FromKeyframe: flags.from != ""}
		if g.scene != nil {
			opts.Notes = g.scene.Notes()
		}
		if stop, err = startRecording(flags.record, run.World, opts); err != nil {
			return nil, nil, err
		}
	}
	err = logEvents(flags.events, run.World, func() error { return s.stepAll(ctx, run, fixture.Ticks) })
	if err := errors.Join(err, stop()); err != nil {
		return nil, nil, err
	}
	return run, judge(), nil
}

func (s *session) stepAll(ctx context.Context, run *replay.Run, ticks int64) error {
	progress, finish := s.screen.Progress("running")
	defer finish()
	for i := range ticks {
		if err := run.Step(ctx); err != nil {
			return err
		}
		progress(i+1, ticks)
	}
	return nil
}

// start is [replay.Fixture.Start], with errors that name the file at fault.
func start(f *replay.Fixture, g game, flags runFlags) (*replay.Run, error) {
	var unbuilt error
	run, err := f.Start(func(match kernel.Match) (w *kernel.World, _ error) {
		w, unbuilt = g.build(match)
		return w, unbuilt
	})
	if unbuilt != nil {
		return nil, unbuilt
	}
	if run == nil {
		return nil, inFile(flags.from, err)
	}
	return run, inFile(flags.commands, err)
}

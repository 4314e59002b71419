package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// A reel is a run to take pictures of: a scene's, a fixture's or a recording's.
type reel struct {
	game
	file   string // "" for a scene, which has no end
	length int64  // in ticks

	world   *kernel.World                                // nil before a seek
	seek    func(ctx context.Context, ticks int64) error // counted from the start; never back
	step    func(ctx context.Context) error
	release func()
}

// within returns the ticks that the flags ask for, if the run has them.
func (r *reel) within(flags shotFlags) (tickSpan, error) {
	switch span := flags.span; {
	case !span.given && r.file == "" && flags.animated():
		return span, misuse{errors.New("a GIF of a scene needs --ticks N or --ticks FIRST..LAST")}
	case !span.given:
		return tickSpan{last: r.length}, nil
	case r.file != "" && span.last > r.length:
		return span, fmt.Errorf("--ticks asks for %d, and %s has only %d", span.last, r.file, r.length)
	default:
		return span, nil
	}
}

func (s *session) openReel(args []string, flags shotFlags) (*reel, error) {
	recording := len(args) > 0 && isRecording(args[0])
	fixture := len(args) > 0 && !recording && holdsFixture(args[0])
	switch {
	case flags.scene != "" && !recording:
		return nil, misuse{errors.New("--scene is for recordings")}
	case s.bundles != "" && !recording:
		return nil, misuse{errors.New("--bundles is for recordings")}
	case (recording || fixture) && (flags.commands != "" || flags.from != ""):
		return nil, misuse{errors.New("--commands and --from are for scenes; a fixture or a recording has its own")}
	case recording:
		return s.recordingReel(args[0], flags.scene)
	case fixture:
		return s.fixtureReel(args[0])
	}
	g, err := s.gameFor(args)
	if err != nil {
		return nil, err
	}
	f, err := s.fixtureOf(flags.runFlags)
	if err != nil {
		return nil, err
	}
	run, err := start(f, g, flags.runFlags)
	if err != nil {
		return nil, err
	}
	return s.runReel(g, run), nil
}

func (s *session) runReel(g game, run *replay.Run) *reel {
	began := run.World.Tick()
	return &reel{
		game: g, world: run.World, step: run.Step, release: func() {},
		seek: func(ctx context.Context, ticks int64) error { return s.stepAll(ctx, run, began+ticks-run.World.Tick()) },
	}
}

func (s *session) fixtureReel(file string) (*reel, error) {
	f, err := s.openFixture(file)
	if err != nil {
		return nil, err
	}
	run, err := f.Start(f.build)
	if err != nil {
		return nil, inFile(file, err)
	}
	r, began := s.runReel(f.game, run), run.World.Tick()
	r.file, r.length = file, f.Ticks
	r.release = func() { s.warnOfDrift(f.Fixture, run.World, run.World.Tick()-began) }
	return r, nil
}

func (s *session) recordingReel(file, scene string) (*reel, error) {
	s.console = io.Discard // it seeks through a run that has been made
	recording, closer, err := s.openRecording(file)
	if err != nil {
		return nil, err
	}
	sub := recordingSubject{s, recording, scene}
	first, last := sub.span()
	r := &reel{file: file, length: max(last-first, 0), release: func() { _ = closer.Close() }}
	if r.game, err = sub.game(); err != nil {
		r.release()
		return nil, inFile(file, err)
	}
	var player *replay.Player
	r.seek = func(ctx context.Context, ticks int64) (err error) {
		if player, err = recording.Seek(ctx, r.build, first+ticks); err != nil {
			return inFile(file, err)
		}
		r.world = player.World
		for _, change := range recording.Summary().Identity.Changes(r.world.Identity()) {
			s.warn("the recording was made with a different world: " + change)
		}
		return nil
	}
	r.step = func(ctx context.Context) error {
		err := player.Step(ctx)
		if errors.Is(err, io.EOF) { // only one that was rewound ends early
			err = fmt.Errorf("it ends at tick %d", r.world.Tick())
		}
		return inFile(file, err)
	}
	return r, nil
}

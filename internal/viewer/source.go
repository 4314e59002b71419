package viewer

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Game is where worlds come from, as the files were at one time.
type Game struct {
	Build         replay.Build
	Camera, Input value.Value
	// Reload gives a running world this game's scripts. It may be nil.
	Reload func(*kernel.World) error
	// Scene and Overlays are absolute paths; a game in Go alone has none.
	Scene    string
	Overlays []string
	Notes    value.Value // for a recording's header
}

// A Source is one run: a fixture, a recording, or with neither a game to play.
type Source struct {
	Name      string
	Game      Game
	Match     kernel.Match // of a game to play
	Fixture   *replay.Fixture
	Recording *Recording
	Trace     *Recording // of the fixture; may be nil
	// Speak is told when a step runs for the first time, so that what scripts
	// log is not repeated by each seek. It may be nil.
	Speak func(on bool)
}

func (s Source) kind() string {
	switch {
	case s.Fixture != nil:
		return "fixture"
	case s.Recording != nil:
		return "recording"
	}
	return "scene"
}

// simulated returns a run that has not been indexed.
func simulated(source Source) (r *run, err error) {
	r = newRun(source)
	s := &simulation{run: r, cues: map[int64]*cue{}, match: source.Match}
	r.machine = s
	switch {
	case source.Fixture != nil:
		err = s.cueFixture(source.Fixture, source.Game.Build)
	case source.Game.Build == nil:
		err = errors.New("a recording needs its scene; name it with --scene")
	case source.Recording != nil:
		err = s.cueRecording(source.Recording, source.Game.Build)
	default:
		s.build = func() (*kernel.World, error) { return source.Game.Build(s.match) }
	}
	return r, err
}

func checkLength(ticks int64) error {
	if ticks > maxTicks {
		return fmt.Errorf("the run has %d ticks, and the viewer takes at most %d", ticks, maxTicks)
	}
	return nil
}

// cueFixture hands each command to its step. In the world's queue, those of the
// future would outlive a takeover.
func (s *simulation) cueFixture(f *replay.Fixture, build replay.Build) error {
	if err := checkLength(f.Ticks); err != nil {
		return err
	}
	checked, err := f.Start(build)
	if err != nil {
		return err
	}
	r, bare := s.run, *f
	r.first = checked.World.Tick()
	r.end, bare.Commands = r.first+f.Ticks, nil
	if s.match, s.keyframe = checked.World.Match(), f.Keyframe; f.Keyframe != nil {
		r.keyframes = []int64{r.first}
	}
	s.build = func() (*kernel.World, error) {
		started, err := bare.Start(build)
		if err != nil {
			return nil, err
		}
		return started.World, nil
	}
	for _, command := range f.Commands {
		c := s.cueAt(max(command.TickExecuted.Or(command.Tick), r.first))
		c.commands = append(c.commands, command)
	}
	return nil
}

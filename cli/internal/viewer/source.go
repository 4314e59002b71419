package viewer

import (
	"cmp"
	"context"
	"errors"

	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/terraintiles"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Game is where worlds come from, as the files were at one time.
type Game struct {
	Build         replay.Build
	Quiet         replay.Build // the same, with scripts that do not log; may be nil
	Camera, Input value.Value
	HUD           *hud.Block   // may be nil
	Art           *art.Library // may be nil
	// Tiles is nil if the terrain has none, or if TilesProblem says why they cannot be drawn.
	Tiles        *terraintiles.Streamer
	TilesProblem string
	// Reload gives a running world this game's scripts. It may be nil.
	Reload func(*kernel.World) error
	// Scene and Overlays are absolute paths; a game in Go alone has none.
	Scene    string
	Overlays []string
	// CheckFixture fails if a fixture at a path could not name those files. It may be nil.
	CheckFixture func(file string) error
	Notes        value.Value // for a recording's header
	Files        []File      // that the scene has read
	// Hold returns notes with the game's files in them, if they make a world with this identity. It may be nil.
	Hold func(kernel.Identity) (notes value.Value, ok bool)

	loaded int // how many reloads came before it; -1 if it is from an older recording
}

// notes are those of a recording that replays whatever becomes of the files, if there can be one.
func (g Game) notes(id kernel.Identity) (notes value.Value, holdGame bool) {
	if g.Hold == nil {
		return g.Notes, false
	}
	return g.Hold(id)
}

// A Source is one run: a fixture, a recording, or with neither a game to play.
type Source struct {
	Name       string
	Game       Game
	Edited     *Game        // as the files are now, if Game is an older one; else nil
	Match      kernel.Match // of a game to play
	Fixture    *replay.Fixture
	Recording  *replay.Recording
	Trace      *replay.Recording // of the fixture; may be nil
	Assertions *File             // of the fixture; may be nil
	// Speak is called with true while a step runs for the first time, so that what scripts
	// log is not repeated by each seek. It may be nil.
	Speak func(on bool)

	last   *kernel.State    // replaces the one that the run ends in; nil but for a peer of a desync
	inputs *playback.Inputs // replace those of the source; nil but for a dropped take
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

// A run is a source on its timeline. What the viewer calls a tick is a position there, which
// goes on upward even where a recorded world was rewound.
type run struct {
	*playback.Timeline
	simulation *playback.Simulation // the same timeline; nil if it repeats a trace
	source     Source
	keyframes  []int64
	plot       *plot // nil until one is asked for
}

// openRun indexes a source. With asTrace, it repeats the writes of a recording that is a trace.
func openRun(ctx context.Context, source Source, asTrace bool, progress func(done, total int64)) (r *run, err error) {
	r = &run{source: source}
	if err := source.check(); err != nil {
		return nil, err
	}
	recording := (*playback.Recording)(source.Recording)
	if asTrace && recording != nil && recording.Summary().Trace {
		r.Timeline, err = recording.TraceTimeline(ctx, source.Game.Build)
	} else {
		err = r.simulate(ctx)
	}
	if err != nil {
		return nil, err
	}
	if recording != nil {
		tick := r.First
		for _, c := range recording.File().Chunks {
			tick += c.Count
			if !c.HoldsTicks() {
				r.keyframes = append(r.keyframes, tick)
			}
		}
	} else if r.simulation.Inputs.Keyframe != nil {
		r.keyframes = []int64{r.First}
	}
	r.OnPosition, r.OnNewStep = func() { r.plot.sample(r) }, source.Speak
	return r, r.Index(ctx, progress)
}

// check refuses what the viewer cannot show.
func (s Source) check() error {
	switch {
	case s.Fixture != nil:
		return playback.CheckLength(s.Fixture.Ticks)
	case s.Game.Build == nil:
		return errors.New("a recording needs its scene; name it with --scene")
	case s.Recording != nil:
		return cmp.Or((*playback.Recording)(s.Recording).File().CheckVersion(), playback.CheckLength(s.Recording.Summary().Steps))
	}
	return nil
}

func (s Source) played() playback.Run {
	if f := s.Fixture; f != nil {
		return &playback.Fixture{Seed: f.Seed, Match: f.Match, Keyframe: f.Keyframe, Ticks: f.Ticks, Commands: f.Commands, Rejections: f.Rejections}
	}
	if s.Recording != nil {
		return (*playback.Recording)(s.Recording)
	}
	return &playback.Fixture{Match: s.Match}
}

func (r *run) simulate(ctx context.Context) error {
	inputs, err := r.source.played().Inputs(ctx, r.source.Game.Build)
	if err != nil {
		return err
	}
	if r.source.kind() == "scene" { // so that what is saved takes its seed from the scene
		inputs.Match = r.source.Match
	}
	if r.source.last != nil {
		endIn(inputs, r.source.last)
	}
	r.simulation = playback.NewSimulation(cmp.Or(r.source.inputs, inputs))
	r.Timeline = r.simulation.Timeline
	return nil
}

// world is for callers that need no entities from a trace, whose world may fail to load them.
func (r *run) world() *kernel.World {
	w, _ := r.World()
	return w
}

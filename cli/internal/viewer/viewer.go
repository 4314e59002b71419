package viewer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/replay"
)

const (
	maxNotices = 20
	maxListed  = 200           // fields, ids or keyframes in one answer
	never      = math.MaxInt64 // a tick that no run reaches
)

// Options say where a viewer may write, and who plays.
type Options struct {
	// Root is the project's folder, and Folder the one in it that the names of
	// saved files start from. Both are absolute.
	Root, Folder string
	Player       string                  // the source of the keyboard's commands; "" takes the run's own
	Progress     func(done, total int64) // of indexing; may be nil
	// HeldGame returns the game that a recording holds, whose Build is nil if there is none. It may be nil.
	HeldGame func(*replay.Recording) (Game, error)
}

// A Viewer holds one run or two, and a place in them. Goroutines may share it.
type Viewer struct {
	mu         sync.Mutex
	options    Options
	runs       []*run
	stages     [2]*stage.Stage
	tick       int64
	name       string // of the file that is shown
	difference *difference
	checks     bool // a saved file has the runs played and judged again
	revision   int64
	notices    []string
	problems   [problemKinds]string
	tab        tab
	farewell   string
	stopped    chan struct{} // closed once farewell is set

	game        Game // as the files are now
	edited      bool // they have changed since the run was opened
	takenOver   bool // the end of the run is the player's to add to
	mapper      *input.Mapper
	mapperStale bool // the controls that the mapper holds may not be the world's

	unsaved *take   // the timeline, if it has play that is not saved; else nil
	takes   []*take // that one and the dropped ones, the oldest first
	shelves []shelf
}

// Open indexes one source or two.
func Open(ctx context.Context, options Options, sources ...Source) (*Viewer, error) {
	v := &Viewer{options: options, game: sources[0].Game, shelves: shelvesOf(options.Root), stopped: make(chan struct{})}
	if err := v.openRuns(ctx, sources); err != nil {
		return nil, err
	}
	v.takenOver = len(sources) == 1 && sources[0].kind() == "scene"
	v.checks = sources[0].Fixture != nil || v.difference != nil || v.runs[0].Fault != ""
	if err := v.connect(); err != nil {
		return nil, err
	}
	v.mapperStale = !v.takenOver
	if edited := sources[0].Edited; edited != nil {
		v.Reload(ctx, *edited)
	}
	v.mentionLeftPlay()
	return v, v.seekRuns(ctx)
}

// openRuns indexes the sources, and goes to where they fail or part.
func (v *Viewer) openRuns(ctx context.Context, sources []Source) error {
	if slices.ContainsFunc(sources, isDesyncReport) {
		return v.openDesync(ctx, sources)
	}
	for _, source := range sources {
		if err := v.add(ctx, source, len(sources) > 1); err != nil {
			return fmt.Errorf("%s: %w", source.Name, err)
		}
	}
	v.name, v.tick = sources[0].Name, v.runs[0].First
	return v.findDifference(ctx)
}

func (v *Viewer) add(ctx context.Context, source Source, asTrace bool) error {
	r, err := openRun(ctx, source, asTrace, v.options.Progress)
	if err != nil {
		return err
	}
	v.stages[len(v.runs)] = stage.New(source.Game.Camera)
	v.runs = append(v.runs, r)
	v.notifyOfArt(source.Game)
	if r.simulation != nil {
		if unsaved := r.world().Unsaved(); len(unsaved) > 0 {
			v.notify(fmt.Sprintf(`Going back replays from the start, since %s declares no checkpoint. Add "checkpoint": "state" to make it quick.`, unsaved[0]))
		}
	}
	if source.Recording != nil && (*playback.Recording)(source.Recording).Rewound() {
		v.notify("The recorded world was loaded or rewound. The timeline counts its steps, and not its own ticks.")
	}
	return nil
}

// notify shows the page a message, once.
func (v *Viewer) notify(text string) {
	if !slices.Contains(v.notices, text) {
		v.notices = append(v.notices[max(len(v.notices)-maxNotices+1, 0):], text)
	}
}

func (v *Viewer) moveTo(tick int64) {
	first, end := v.extent()
	v.tick = min(max(tick, first), end)
	v.mapperStale = v.mapperStale || !v.live()
}

// extent covers both runs. Outside its own, a run stands still.
func (v *Viewer) extent() (first, end int64) {
	first = never
	for _, r := range v.runs {
		first, end = min(first, r.First), max(end, r.End)
	}
	return first, end
}

// seekRuns brings the runs to the viewer's tick.
func (v *Viewer) seekRuns(ctx context.Context) error {
	for _, r := range v.runs {
		if err := r.Show(ctx, r.Clamp(v.tick)); err != nil {
			return err
		}
	}
	return nil
}

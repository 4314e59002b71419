package viewer

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/stage"
)

const maxNotices = 20

// Options say where a viewer may write, and who plays.
type Options struct {
	// Root is the project's folder, and Folder the one in it that the names of
	// saved files start from. Both are absolute.
	Root, Folder string
	Player       string                  // the source of the keyboard's commands; "" takes the run's own
	Progress     func(done, total int64) // of indexing; may be nil
}

// A Viewer holds one run or two, and a place in them. Goroutines may share it.
type Viewer struct {
	mu         sync.Mutex
	options    Options
	runs       []*run
	stages     [2]*stage.Stage
	tick       int64
	difference *difference
	revision   int64
	notices    []string

	game    Game // as the files are now
	edited  bool // they have changed since the run was opened
	owned   bool // the end of the run is the player's to add to
	unsaved bool
	mapper  *input.Mapper
	adrift  bool // the mapper's idea of the controls may not be the world's
}

// Open indexes one source or two.
func Open(ctx context.Context, options Options, sources ...Source) (*Viewer, error) {
	v := &Viewer{options: options, game: sources[0].Game}
	for i, source := range sources {
		var r *run
		var err error
		if len(sources) > 1 && source.Recording != nil && source.Recording.Summary().Trace {
			r, err = traced(source, source.Recording)
		} else {
			r, err = simulated(source)
		}
		if err == nil {
			err = v.add(ctx, r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		v.stages[i] = stage.New(source.Game.Camera)
	}
	v.tick, v.owned = v.runs[0].first, len(sources) == 1 && sources[0].kind() == "scene"
	if err := v.findDifference(ctx); err != nil {
		return nil, err
	}
	if err := v.connect(); err != nil {
		return nil, err
	}
	v.adrift = !v.owned
	return v, v.settle(ctx)
}

func (v *Viewer) add(ctx context.Context, r *run) error {
	if err := r.index(ctx, v.options.Progress); err != nil {
		return err
	}
	v.runs = append(v.runs, r)
	if s, ok := r.machine.(*simulation); ok && !s.rewinds() {
		v.notify(fmt.Sprintf(`Going back replays from the start, since %s declares no checkpoint. Add "checkpoint": "state" to make it quick.`, s.world.Unsaved()[0]))
	}
	if rec := r.source.Recording; rec != nil && rec.Summary().Steps != rec.Summary().EndTick-rec.Summary().FirstTick {
		v.notify("The recorded world was loaded or rewound. The timeline counts its steps, and not its own ticks.")
	}
	return nil
}

// Notify shows the page a message, once.
func (v *Viewer) Notify(text string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.notify(text)
}

func (v *Viewer) notify(text string) {
	if !slices.Contains(v.notices, text) {
		v.notices = append(v.notices[max(len(v.notices)-maxNotices+1, 0):], text)
	}
}

// Seek goes to the nearest tick that there is.
func (v *Viewer) Seek(ctx context.Context, tick int64) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.moveTo(tick)
	return v.settle(ctx)
}

func (v *Viewer) moveTo(tick int64) {
	first, end := v.extent()
	v.tick = min(max(tick, first), end)
	v.adrift = v.adrift || !v.live()
}

// extent covers both runs. Outside its own, a run stands still.
func (v *Viewer) extent() (first, end int64) {
	first = never
	for _, r := range v.runs {
		first, end = min(first, r.first), max(end, r.end)
	}
	return first, end
}

// settle brings the runs to the viewer's tick.
func (v *Viewer) settle(ctx context.Context) error {
	for _, r := range v.runs {
		if err := r.show(ctx, r.clamp(v.tick)); err != nil {
			return err
		}
	}
	return nil
}

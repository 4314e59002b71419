package replay

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/molen-sim/molen/internal/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// Build makes a fresh world for a match, which it passes on as [kernel.Config].Match.
type Build func(match kernel.Match) (*kernel.World, error)

// A Run is a fixture's world, with the whole log queued.
type Run struct {
	World  *kernel.World
	Events int64 // how many it has emitted since it was built
}

// Start readies a run of the fixture, for the caller to step. A nil build
// means a world with no plugin, made from the fixture's keyframe alone.
func (f *Fixture) Start(build Build) (*Run, error) {
	w, err := f.world(build)
	if err != nil {
		return nil, err
	}
	if f.Keyframe != nil {
		if err := f.Keyframe.Load(w); err != nil {
			return nil, fmt.Errorf("cannot load the keyframe: %w", err)
		}
	}
	run := &Run{World: w}
	w.On("*", func(*kernel.Event) error {
		if !w.Rehearsing() {
			run.Events++
		}
		return nil
	})
	return run, w.SubmitLog(f.Commands)
}

func (f *Fixture) world(build Build) (*kernel.World, error) {
	switch {
	case build != nil:
		return build(f.match())
	case f.Keyframe != nil:
		if content := f.Keyframe.Content(); len(content) > 0 {
			return kernel.New(f.Keyframe.Config(), content.Plugin())
		}
		return kernel.New(f.Keyframe.Config())
	}
	return nil, fmt.Errorf(`the fixture has neither "scene" nor "initialKeyframe", so only its own Go program can run it`)
}

// Step runs one tick, unless ctx is done.
func (r *Run) Step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.World.Step()
}

// Assert gives the fixture an assertions document, which [Fixture.Verify] checks
// and [Fixture.Record] refuses to break.
func (f *Fixture) Assert(doc value.Value) (err error) {
	f.assertions, err = assertion.Parse(doc)
	return err
}

// Record runs the fixture, and makes the result what it expects. If trace is not
// nil, it writes a trace of the run there, which after an error is of no use.
func (f *Fixture) Record(ctx context.Context, build Build, trace io.Writer, opts Options) error {
	run, err := f.Start(build)
	if err != nil {
		return err
	}
	finish := func() error { return nil }
	if trace != nil {
		recorder, err := NewRecorder(trace, run.World, RecordOptions{Trace: true, FromKeyframe: f.Keyframe != nil})
		if err != nil {
			return err
		}
		finish = recorder.Close
	}
	judge := f.assertions.Watch(run.World)
	var hashes []string
	for i := range f.Ticks {
		if err := run.Step(ctx); err != nil {
			return err
		}
		hashes = append(hashes, run.World.Hash())
		opts.progress(i+1, f.Ticks)
	}
	if results := judge(); assertion.Failed(results) > 0 {
		return fmt.Errorf("not recorded, since the run breaks the fixture's assertions:\n%s", strings.TrimSpace(assertion.Format(results)))
	}
	f.Expected = &Expected{run.World.Hash(), kernel.Some(run.Events), hashes}
	f.Content = keyframe.ContentOf(run.World)
	return finish()
}

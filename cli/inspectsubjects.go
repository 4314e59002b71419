package cli

import (
	"context"
	"errors"
	"io"

	"github.com/molen-sim/molen/cli/internal/inspect"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
)

type keyframeSubject struct{ *keyframe.Keyframe }

func (k keyframeSubject) summary() inspect.Summary { return inspect.Keyframe(k.Keyframe) }

func (k keyframeSubject) span() (first, last int64) { return k.Tick(), k.Tick() }

func (keyframeSubject) straight() bool { return true }

func (k keyframeSubject) entitiesAt(context.Context, int64) ([]kernel.Entity, error) {
	return k.State().Entities, nil
}

func (keyframeSubject) history(context.Context, func(replay.Write) error) error {
	return errors.New("a keyframe holds only one tick; --history needs a fixture or a recording")
}

type fixtureSubject struct {
	s *session
	f *fixtureFile
}

func (x fixtureSubject) summary() inspect.Summary { return inspect.Fixture(x.f.Fixture, x.f.doc) }

func (x fixtureSubject) span() (first, last int64) { return inspect.Span(x.f.Fixture) }

func (fixtureSubject) straight() bool { return true }

// play takes a fresh run up to a tick, and warns if it is not the recorded run.
func (x fixtureSubject) play(ctx context.Context, run *replay.Run, tick int64) error {
	report, finish := x.s.screen.Progress("playing")
	defer finish()
	steps := tick - run.World.Tick()
	for i := range steps {
		if err := run.Step(ctx); err != nil {
			return err
		}
		report(i+1, steps)
	}
	x.s.warnOfDrift(x.f.Fixture, run.World, steps)
	return nil
}

func (x fixtureSubject) entitiesAt(ctx context.Context, tick int64) ([]kernel.Entity, error) {
	run, err := x.f.Start(x.f.build)
	if err != nil {
		return nil, err
	}
	if err := x.play(ctx, run, tick); err != nil {
		return nil, err
	}
	return savedEntities(run.World)
}

func (x fixtureSubject) history(ctx context.Context, visit func(replay.Write) error) error {
	run, err := x.f.Start(x.f.build)
	if err != nil {
		return err
	}
	return inspect.Retrace(ctx, visit, func(out io.Writer) error {
		recorder, err := replay.NewRecorder(out, run.World, replay.RecordOptions{Trace: true, FromKeyframe: x.f.Keyframe != nil})
		if err != nil {
			return err
		}
		_, last := x.span()
		return errors.Join(x.play(ctx, run, last), recorder.Close())
	})
}

type recordingSubject struct {
	s *session
	*replay.Recording
	scene string
}

func (r recordingSubject) summary() inspect.Summary { return inspect.Recording(r.Summary()) }

func (r recordingSubject) span() (first, last int64) {
	summary := r.Summary()
	return summary.FirstTick, summary.EndTick
}

func (r recordingSubject) straight() bool {
	first, last := r.span()
	return r.Summary().Steps == last-first
}

func (r recordingSubject) game() (game, error) {
	if r.scene == "" && r.s.bundles == "" && len(r.s.Plugins) == 0 {
		return game{}, errors.New("the recording has to be played for this, so name its scene with --scene")
	}
	return r.s.recordedGame(r.scene, r.Recording)
}

func (r recordingSubject) entitiesAt(ctx context.Context, tick int64) ([]kernel.Entity, error) {
	if r.Summary().Trace && r.straight() && r.scene == "" {
		return inspect.Traced(ctx, r.Recording, tick)
	}
	g, err := r.game()
	if err != nil {
		return nil, err
	}
	player, err := r.Seek(ctx, g.build, tick)
	if err != nil {
		return nil, err
	}
	for _, change := range r.Summary().Identity.Changes(player.World.Identity()) {
		r.s.warn("the recording was made with a different world: " + change)
	}
	return savedEntities(player.World)
}

func (r recordingSubject) history(ctx context.Context, visit func(replay.Write) error) error {
	if r.Summary().Trace {
		return r.History(ctx, visit)
	}
	g, err := r.game()
	if err != nil {
		return err
	}
	return inspect.Retrace(ctx, visit, func(out io.Writer) error { return r.Retrace(ctx, g.build, out) })
}

func savedEntities(w *kernel.World) ([]kernel.Entity, error) {
	state, err := w.Save()
	if err != nil {
		return nil, err
	}
	return state.Entities, nil
}

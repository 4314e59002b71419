package open

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// playable returns any run but a keyframe as package playback takes it.
func (r *Run) playable() playback.Run {
	if r.Kind == Recording {
		return (*playback.Recording)(r.Recording)
	}
	f := r.Fixture
	return &playback.Fixture{Seed: f.Seed, Match: f.Match, Keyframe: f.Keyframe, Ticks: f.Ticks, Commands: f.Commands, Rejections: f.Rejections}
}

// Span returns the world's tick before the run's first step, and after its last.
func (r *Run) Span() (first, last int64) {
	if r.Kind == Keyframe {
		return r.Keyframe.Tick(), r.Keyframe.Tick()
	}
	return r.playable().Span()
}

// Seek plays any run but a keyframe until a tick is about to run. It warns if that
// is not the run that was recorded.
func (r *Run) Seek(ctx context.Context, tick int64, progress func(done, total int64)) (*playback.Player, error) {
	if err := r.LoadGame(); err != nil {
		return nil, err
	}
	player, err := r.playable().Seek(ctx, r.Game.Build, tick, progress)
	if err != nil {
		return nil, r.NameFile(err)
	}
	r.WarnOfDrift(player.World)
	return player, nil
}

// NameFile adds to an error in playing the run the file that it is about.
func (r *Run) NameFile(err error) error {
	switch {
	case err == nil:
		return nil
	case r.Kind != Scene:
		return InFile(r.File, err)
	case r.opener.Commands == "" && r.opener.From == "":
		return err
	}
	_, unstarted := r.Start()
	return cmp.Or(unstarted, err)
}

// WarnOfDrift warns if a recording was made with another game than the world's, or
// if the world has left a fixture's recorded hashes.
func (r *Run) WarnOfDrift(w *kernel.World) {
	if r.Kind == Recording {
		for _, change := range r.Recording.Summary().Identity.Changes(w.Identity()) {
			r.opener.Warn("the recording was made with a different world: " + change)
		}
		return
	}
	first, last := r.Span()
	var recorded string
	switch e, steps := r.Fixture.Expected, w.Tick()-first; {
	case e == nil || r.drifted:
	case w.Tick() == last:
		recorded = e.StateHash
	case steps > 0 && steps <= int64(len(e.TickHashes)):
		recorded = e.TickHashes[steps-1]
	}
	if recorded != "" && recorded != w.Hash() {
		r.drifted = true
		r.opener.Warn(fmt.Sprintf("this is the run of today's build, which by tick %d has left the recorded one; molen replay says why", w.Tick()))
	}
}

// StateAt returns the state before a tick runs. A trace holds it, so that is played only
// if it was rewound or --scene asks for that.
func (r *Run) StateAt(ctx context.Context, tick int64, progress func(done, total int64)) (*kernel.State, error) {
	rewound := r.Kind == Recording && r.playable().Rewound()
	switch first, last := r.Span(); {
	case rewound: // only a seek can tell which ticks it has
	case tick != first && first == last:
		return nil, fmt.Errorf("%s has no tick %d: it holds only tick %d", r.File, tick, first)
	case tick < first || tick > last:
		return nil, fmt.Errorf("%s has no tick %d: it runs from %d to %d", r.File, tick, first, last)
	case r.Kind == Keyframe:
		return r.Keyframe.State(), nil
	case r.traced() && r.opener.Scene == "":
		state, err := (*playback.Recording)(r.Recording).TracedState(ctx, tick)
		return state, r.NameFile(err)
	}
	player, err := r.Seek(ctx, tick, progress)
	if err != nil {
		return nil, err
	}
	state, err := player.World.Save()
	return state, r.NameFile(err)
}

// History visits every write of the run, with its writer. It may visit some, and then fail.
func (r *Run) History(ctx context.Context, visit func(replay.Write) error, progress func(done, total int64)) error {
	if r.Kind == Keyframe {
		return r.NameFile(errors.New("a keyframe holds only one tick; --history needs a fixture or a recording"))
	}
	if r.traced() {
		return r.NameFile(r.Recording.History(ctx, visit))
	}
	if err := r.LoadGame(); err != nil {
		return err
	}
	player, err := r.playable().Start(ctx, r.Game.Build)
	if err == nil {
		err = player.History(ctx, visit, progress)
	}
	if err == nil {
		r.WarnOfDrift(player.World)
	}
	return r.NameFile(err)
}

func (r *Run) traced() bool { return r.Kind == Recording && r.Recording.Summary().Trace }

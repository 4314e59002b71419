package replay

import (
	"context"
	"errors"
	"io"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
)

// The errors that [Open] and its recordings wrap.
var (
	ErrNotRecording = mrec.ErrNotRecording
	ErrDamaged      = mrec.ErrDamaged
	ErrNoTrace      = playback.ErrNoTrace
	// ErrDiverged is for a step that does not give what was recorded. The player can go on.
	ErrDiverged = playback.ErrDiverged
)

// A Recording is an open *.mrec file. It reads chunks as it needs them, and
// goroutines may share it.
type Recording playback.Recording

// A Summary is what a recording says of itself: its engine, seed, match and identity, its
// span of ticks, and whether it is a trace and is complete.
type Summary = playback.Summary

// A Write is one change in a trace: in a Tick, a Writer gave an Entity's Component a Value.
// Entity is "" for the world itself, Component is "" when the entity came or went, and Value
// is undefined for what is gone.
type Write = playback.Write

// Open checks every chunk of a recording. One that was cut short opens up to its
// last whole chunk.
func Open(in io.ReaderAt, size int64) (*Recording, error) {
	r, err := playback.Open(in, size)
	return (*Recording)(r), err
}

func (r *Recording) run() *playback.Recording { return (*playback.Recording)(r) }
func (r *Recording) chunks() *mrec.Reader     { return r.run().File() }

// Summary describes the recording.
func (r *Recording) Summary() Summary { return r.run().Summary() }

// History visits every change in a trace. First come the entities and components
// that it starts with, and those come again after each change from outside.
func (r *Recording) History(ctx context.Context, visit func(Write) error) error {
	return r.run().History(ctx, visit)
}

// A Player takes a world through a recording.
type Player struct {
	World  *kernel.World
	player *playback.Player
}

// Step plays one tick. After the last it returns [io.EOF].
func (p *Player) Step(ctx context.Context) error { return p.player.Step(ctx) }

// Seek returns a player whose world is about to run a tick. It starts from the
// nearest keyframe before that and before any hot reload, or from the beginning
// if a script declares no checkpoint. Of a tick that was played twice, after a
// rewind, it finds the last time.
func (r *Recording) Seek(ctx context.Context, build Build, tick int64) (*Player, error) {
	p, err := r.run().Seek(ctx, build, tick, nil)
	if err != nil {
		return nil, err
	}
	return &Player{p.World, p}, nil
}

// Retrace plays the recording, and writes a trace of that run.
func (r *Recording) Retrace(ctx context.Context, build Build, out io.Writer) error {
	p, err := r.run().Start(ctx, build)
	if err != nil {
		return err
	}
	recorder, err := NewRecorder(out, p.World, RecordOptions{Trace: true, FromKeyframe: p.FromKeyframe(), Notes: r.Summary().Notes})
	if err != nil {
		return err
	}
	return errors.Join(p.Advance(ctx, r.Summary().Steps, nil), recorder.Close())
}

// startLive starts a run in a new world, and returns the source of its frames.
func startLive(ctx context.Context, run playback.Run, build Build, trace bool) (*playback.Live, error) {
	p, err := run.Start(ctx, build)
	if err != nil {
		return nil, err
	}
	return p.Live(trace), nil
}

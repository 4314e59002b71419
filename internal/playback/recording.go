package playback

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A Recording is an open *.mrec file. It reads chunks as it needs them, and goroutines may
// share it. A *replay.Recording converts to a *Recording, so no field here is exported.
type Recording struct {
	file    *mrec.Reader
	summary Summary
}

// SceneNotes are what a scene provides to its worlds for the header of a fixture's trace,
// so that the trace remembers its overlays as any other recording does.
type SceneNotes struct{ JSON value.Value }

// A Summary is what a recording says of itself.
type Summary struct {
	Engine, Platform string
	Seed             value.Value
	Match            kernel.Match // with that seed
	TickRate         int
	Identity         kernel.Identity
	Notes            value.Value
	Trace            bool
	// Origin is "relay", "fault" or "desync" for the files of a multiplayer
	// match, and "" for what a Recorder wrote.
	Origin   string
	Disputed bool // the match's peers disagreed, and none could be healed

	FirstTick, EndTick int64 // the counter before the first step, and after the last
	Steps              int64 // more than their difference if the world was rewound
	Keyframes          int
	Resets             int    // keyframes that hold a change made from outside
	Complete           bool   // false if the file was cut short
	StateHash          string // at the end, if it is complete
}

// Open checks every chunk of a recording. One that was cut short opens up to its
// last whole chunk.
func Open(in io.ReaderAt, size int64) (*Recording, error) {
	file, err := mrec.NewReader(in, size)
	if err != nil {
		return nil, err
	}
	h := file.Header
	rate, _ := h.Get("tickRate").Int()
	s := Summary{
		Engine: h.Get("engine").Text(), Platform: h.Get("platform").Text(), Seed: h.Get("seed"), TickRate: int(int32(rate)),
		Identity: kernel.IdentityFromJSON(h.Get("identity")), Notes: hostNotes(h), Trace: h.Get("trace").Bool(),
		Origin: h.Get("origin").Text(), Disputed: file.End.Get("disputed").Bool(),
		Complete: file.End.Defined(), StateHash: file.End.Get("stateHash").Text(),
	}
	if s.Match, err = kernel.MatchFromJSON(h.Get("match")); err != nil {
		return nil, fmt.Errorf("%w: its match is not valid: %w", mrec.ErrDamaged, err)
	}
	s.Seed = value.Merge(s.Match.Seed, s.Seed)
	s.Match.Seed = s.Seed
	for i, c := range file.Chunks {
		if i == 0 {
			s.FirstTick = c.Tick
		}
		s.EndTick, s.Steps = c.Tick+c.Count, s.Steps+c.Count
		if !c.HoldsTicks() {
			s.Keyframes++
		}
		if c.Kind == mrec.Reset {
			s.Resets++
		}
	}
	return &Recording{file, s}, nil
}

// HeldBundleNote is the note in which a recording may hold its game: a bundle, as base64.
const HeldBundleNote = "$bundle"

// HeldBundle returns that note, or "".
func (r *Recording) HeldBundle() string { return r.file.Header.Get("notes").Get(HeldBundleNote).Text() }

// hostNotes leaves the bundle out.
func hostNotes(header value.Value) value.Value {
	notes := header.Get("notes")
	if !notes.Get(HeldBundleNote).Defined() {
		return notes
	}
	if notes.Len() == 1 {
		return value.Value{}
	}
	return notes.With(value.M(HeldBundleNote, value.Value{}))
}

// Summary describes the recording.
func (r *Recording) Summary() Summary { return r.summary }

// File returns the recording's chunks.
func (r *Recording) File() *mrec.Reader { return r.file }

// Pair returns the same two recordings, read through [mrec.Pair].
func Pair(a, b *Recording) (first, second *Recording) {
	x, y := mrec.Pair(a.file, b.file)
	return &Recording{x, a.summary}, &Recording{y, b.summary}
}

// Span implements [Run].
func (r *Recording) Span() (first, last int64) { return r.summary.FirstTick, r.summary.EndTick }

// Rewound implements [Run].
func (r *Recording) Rewound() bool { return r.summary.Steps != r.summary.EndTick-r.summary.FirstTick }

// Inputs implements [Run].
func (r *Recording) Inputs(ctx context.Context, build Build) (*Inputs, error) {
	start, err := r.startKeyframe()
	if err != nil {
		return nil, err
	}
	in := &Inputs{
		First: r.summary.FirstTick, Steps: r.summary.Steps, Match: r.summary.Match, Keyframe: start, ByStep: map[int64]Input{},
		NewWorld: func() (*kernel.World, error) {
			w, _, err := r.newWorld(build)
			return w, err
		},
	}
	in.Start = func() (*kernel.World, error) {
		w, err := in.NewWorld()
		if err == nil && start != nil {
			err = loadRecorded(w, r.file, start)
		}
		return w, err
	}
	frames := r.Frames()
	for step := range in.Steps {
		f, err := frames.Next(ctx)
		if err != nil {
			return nil, err
		}
		if input := f.input(step == 0); input.Reset != nil || len(input.Messages)+len(input.Commands) > 0 {
			in.ByStep[step] = input
		}
	}
	return in, nil
}

// A Frame is one step of a run, recorded or live.
type Frame struct {
	*mrec.Tick
	State *kernel.State // before the step, in the first frame and after a reset; else nil
	Reset bool          // that state was put there from outside

	keyframe *keyframe.Keyframe // the same state, if it came from a file
}

// input returns what the frame gives to a world. The state of the first frame is no input: the
// run starts from it.
func (f *Frame) input(first bool) Input {
	in := Input{Messages: f.Messages, Commands: f.Commands}
	if f.Reset && !first {
		in.Reloads, in.Reset = reloadsIn(f.Messages), f.keyframe.State()
		in.Messages = slices.DeleteFunc(slices.Clone(f.Messages), isReload)
	}
	return in
}

// A Source yields a run's frames, each good until the next, and then io.EOF.
type Source interface {
	Next(ctx context.Context) (*Frame, error)
}

// A Reader is the [Source] of a recording's own frames.
type Reader struct {
	file  *mrec.Reader
	chunk int // the next to read
	ticks mrec.Cursor
}

// Frames returns a reader before the first frame.
func (r *Recording) Frames() *Reader { return &Reader{file: r.file} }

// Next implements [Source].
func (r *Reader) Next(ctx context.Context) (*Frame, error) {
	f, err := r.next(ctx)
	if err == nil && f.keyframe != nil {
		f.State = f.keyframe.State()
	}
	return f, err
}

// next leaves out the frame's State, which takes several times the memory of its keyframe.
func (r *Reader) next(ctx context.Context) (*Frame, error) {
	f, err := &Frame{}, ctx.Err()
	for ; err == nil && !r.ticks.More(); r.chunk++ {
		if r.chunk == len(r.file.Chunks) {
			return nil, io.EOF
		}
		if c := r.file.Chunks[r.chunk]; c.HoldsTicks() {
			r.ticks, err = r.file.Ticks(c)
		} else if c.Kind == mrec.Reset || r.chunk == 0 {
			f.keyframe, err = r.file.Keyframe(c)
			f.Reset = c.Kind == mrec.Reset
		}
	}
	if err != nil {
		return nil, err
	}
	f.Tick, err = r.ticks.Next()
	return f, err
}

// UnlessEOF returns nil for the error that ends a [Source], and any other as it is.
func UnlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

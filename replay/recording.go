package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// The errors that [Open] and its recordings wrap.
var (
	ErrNotRecording = mrec.ErrNotRecording
	ErrDamaged      = mrec.ErrDamaged
	ErrNoTrace      = errors.New("this needs a trace, which is recorded with --trace")
)

// A Recording is an open *.mrec file. It reads chunks as it needs them, and
// goroutines may share it.
type Recording struct {
	file    *mrec.Reader
	summary Summary
}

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
	// match, and "" for what a [Recorder] wrote.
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
		Identity: kernel.IdentityFromJSON(h.Get("identity")), Notes: h.Get("notes"), Trace: h.Get("trace").Bool(),
		Origin: h.Get("origin").Text(), Disputed: file.End.Get("disputed").Bool(),
		Complete: file.End.Defined(), StateHash: file.End.Get("stateHash").Text(),
	}
	if s.Match, err = kernel.MatchFromJSON(h.Get("match")); err != nil {
		return nil, fmt.Errorf("%w: its match is not valid: %w", ErrDamaged, err)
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

// Summary describes the recording.
func (r *Recording) Summary() Summary { return r.summary }

// A reel reads a recording's frames in order.
type reel struct {
	*Recording
	chunk int // the next to read
	ticks mrec.Cursor
}

func (r *reel) next(ctx context.Context) (*frame, error) {
	f, err := &frame{}, ctx.Err()
	for ; err == nil && !r.ticks.More(); r.chunk++ {
		if r.chunk == len(r.file.Chunks) {
			return nil, io.EOF
		}
		if c := r.file.Chunks[r.chunk]; c.HoldsTicks() {
			r.ticks, err = r.file.Ticks(c)
		} else if c.Kind == mrec.Reset || r.chunk == 0 {
			var k *keyframe.Keyframe
			if k, err = r.file.Keyframe(c); err == nil {
				f.state, f.keyframe, f.reset = k.State(), k, c.Kind == mrec.Reset
			}
		}
	}
	if err != nil {
		return nil, err
	}
	f.Tick, err = r.ticks.Next()
	return f, err
}

// A Write is one change in a trace.
type Write struct {
	Tick   int64
	Writer Writer
	// Entity is "" for the world itself, whose components are "nextEntitySeq" and
	// its providers.
	Entity string
	// Component is "" when the entity itself came, with the value {}, or went.
	Component string
	Value     value.Value // undefined for what is gone
}

// History visits every change in a trace. First come the entities and components
// that it starts with, and those come again after each change from outside.
func (r *Recording) History(ctx context.Context, visit func(Write) error) error {
	if !r.summary.Trace {
		return ErrNoTrace
	}
	var state mirror
	for frames := (&reel{Recording: r}); ; {
		f, err := frames.next(ctx)
		if err != nil {
			return unlessEOF(err)
		}
		var writes []Write
		if f.state != nil {
			for _, write := range state.writesToBecome(f.state) {
				writes = append(writes, Write{f.Number, Writer{System: stageOf(f, state == nil)}, write.Entity, write.Component, write.Value})
			}
			state = newMirror(f.state)
		}
		for _, act := range f.Acts {
			if act.Kind == mrec.Wrote {
				state.apply(act.Write)
				writes = append(writes, Write{f.Number, writerOf(act), act.Entity, act.Component, act.Value})
			}
		}
		for _, write := range writes {
			if err := visit(write); err != nil {
				return err
			}
		}
	}
}

func stageOf(f *frame, first bool) string {
	if first && !f.reset {
		return stageBuild
	}
	return stageOutside
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

package viewer

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// A Recording is a file that must stay open while it is viewed.
type Recording struct {
	*replay.Recording
	file  *mrec.Reader
	reels []reel
}

// A reel is a chunk of ticks, and its place on the timeline.
type reel struct {
	mrec.Chunk
	first int64
	reset *mrec.Chunk // the keyframe to load before it; nil in the first
}

// OpenRecording checks a recording, and lays its chunks end to end.
func OpenRecording(in io.ReaderAt, size int64) (r *Recording, err error) {
	r = &Recording{}
	if r.Recording, err = replay.Open(in, size); err != nil {
		return nil, err
	}
	if r.Summary().Origin == matchfile.OriginDesync {
		return nil, errors.New("this is a desync report, which molen replay explains; view the match's recording")
	}
	if r.file, err = mrec.NewReader(in, size); err != nil {
		return nil, err
	}
	if err := r.file.CheckVersion(); err != nil {
		return nil, err
	}
	next := reel{first: r.Summary().FirstTick}
	for i, c := range r.file.Chunks {
		if c.Kind == mrec.Reset && i > 0 {
			next.reset = &c
		} else if c.HoldsTicks() && c.Count > 0 {
			next.Chunk = c
			r.reels, next = append(r.reels, next), reel{first: next.first + c.Count}
		}
	}
	return r, checkLength(r.Summary().Steps)
}

// lay gives a run the recording's extent.
func (r *Recording) lay(on *run) {
	on.first = r.Summary().FirstTick
	on.end = on.first
	for _, c := range r.file.Chunks {
		if on.end += c.Count; !c.HoldsTicks() {
			on.keyframes = append(on.keyframes, on.end)
		}
	}
}

// unwind returns a reel's ticks, and the state to load before them, if any.
func (r *Recording) unwind(re reel) (ticks []mrec.Tick, reset *kernel.State, err error) {
	if re.reset != nil {
		k, err := r.file.Keyframe(*re.reset)
		if err != nil {
			return nil, nil, err
		}
		reset = k.State()
	}
	cursor, err := r.file.Ticks(re.Chunk)
	for err == nil && cursor.More() {
		var t *mrec.Tick
		if t, err = cursor.Next(); err == nil {
			own := *t
			own.Messages, own.Commands, own.Acts = slices.Clone(t.Messages), slices.Clone(t.Commands), slices.Clone(t.Acts)
			ticks = append(ticks, own)
		}
	}
	if err == nil && int64(len(ticks)) != re.Count {
		err = fmt.Errorf("%w: the chunk at tick %d holds %d ticks, not %d", replay.ErrDamaged, re.Tick, len(ticks), re.Count)
	}
	return ticks, reset, err
}

func (s *simulation) cueRecording(r *Recording, build replay.Build) (err error) {
	r.lay(s.run)
	s.match, s.recorded = r.Summary().Match, map[int64]uint64{}
	if chunks := r.file.Chunks; len(chunks) > 0 && chunks[0].Kind == mrec.Reset {
		if s.keyframe, err = r.file.Keyframe(chunks[0]); err != nil {
			return err
		}
	}
	for _, re := range r.reels {
		ticks, reset, err := r.unwind(re)
		if err != nil {
			return err
		}
		if reset != nil {
			s.cueAt(re.first).reset = reset
		}
		for i, t := range ticks {
			s.cueTick(re.first+int64(i), t)
		}
	}
	s.build = func() (*kernel.World, error) { return s.recordedWorld(r, build) }
	return nil
}

func (s *simulation) cueTick(tick int64, t mrec.Tick) {
	if t.Digested {
		s.recorded[tick] = t.Checksum
	}
	if len(t.Messages)+len(t.Commands) == 0 {
		return
	}
	c := s.cueAt(tick)
	c.commands = t.Commands
	for _, m := range t.Messages {
		if m.Plugin == "" {
			c.rejections = append(c.rejections, m)
		} else {
			c.reloads = append(c.reloads, m)
		}
	}
}

// recordedWorld builds the world that a recording began with.
func (s *simulation) recordedWorld(r *Recording, build replay.Build) (*kernel.World, error) {
	w, err := build(r.Summary().Match)
	if err == nil {
		w, err = r.file.Start(w)
	}
	if err == nil && s.keyframe != nil {
		if err = tooling.Of(w).CheckVersion(s.keyframe.Identity().Version); err == nil { // a recording never migrates
			err = s.keyframe.Load(w)
		}
	}
	return w, err
}

package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/matchfile"
	"github.com/molen-sim/molen/internal/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// ErrRefused is wrapped by the error for a recording that [Recording.Referee]
// does not accept.
var ErrRefused = errors.New("the recording is refused")

// RefereeOptions say how far to play.
type RefereeOptions struct {
	// End is the tick at which to stop. 0 means that of a complete recording.
	End int64
	// Progress, if not nil, is called after each tick.
	Progress func(done, total int64)
}

// A Ruling is what a recording's commands lead to.
type Ruling struct {
	World *kernel.World
	// Checked is the tick of the last state that had a checksum. Nothing in the
	// file vouches for the commands from there to the world's tick.
	Checked int64
}

// Referee plays the recording from tick 0 on its commands alone. Where
// [Recording.Verify] takes a loaded state or a reloaded script on trust, it
// refuses them, and any keyframe or checksum that the commands do not give.
//
// That shows the file to be a possible match, and not that anyone played it.
func (r *Recording) Referee(ctx context.Context, build Build, opts RefereeOptions) (Ruling, error) {
	if err := cmp.Or(r.file.CheckVersion(), r.admissible(opts.End)); err != nil {
		return Ruling{}, err
	}
	w, err := build(r.summary.Match)
	if err != nil {
		return Ruling{}, err
	}
	if changes := r.summary.Identity.Changes(w.Identity()); len(changes) > 0 {
		return Ruling{}, refusal("it was made with another game: %s", strings.Join(changes, "; "))
	}
	u := umpire{Recording: r, end: cmp.Or(opts.End, r.summary.EndTick), progress: opts.Progress}
	if u.World, err = r.file.Start(w); err != nil {
		return Ruling{}, err
	}
	for _, c := range r.file.Chunks {
		switch {
		case c.Tick > u.end:
			return u.Ruling, nil
		case c.HoldsTicks():
			err = u.playTicks(ctx, c)
		default:
			err = u.compareKeyframe(c)
		}
		if err != nil {
			return Ruling{}, err
		}
	}
	return u.Ruling, nil
}

func refusal(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// admissible refuses what shows without playing. It comes first, since starting a
// recording that has reloads would run their scripts.
func (r *Recording) admissible(end int64) error {
	s := r.summary
	if s.Origin == matchfile.OriginFault || s.Origin == matchfile.OriginDesync {
		return refusal("it is the report of a %s, and not a whole match", s.Origin)
	}
	next := int64(0)
	for _, c := range r.file.Chunks {
		switch {
		case c.Kind == mrec.Reset:
			return refusal("a keyframe replaces the state at tick %d; only commands may change it", c.Tick)
		case c.Kind == mrec.Changes:
			return refusal("a reload changes the game in ticks %d to %d; only commands may change it", c.Tick, c.Tick+c.Count-1)
		case c.Tick != next:
			return refusal("it goes on at tick %d, and tick %d was next", c.Tick, next)
		}
		next += c.Count
	}
	switch {
	case s.Steps == 0:
		return refusal("it holds no whole tick")
	case end < 0 || end > s.EndTick:
		return refusal("it runs from tick 0 to %d, and the outcome at tick %d was asked for", s.EndTick, end)
	case end == 0 && !s.Complete:
		return refusal("it was cut short at tick %d", s.EndTick)
	}
	return nil
}

// An umpire works out one ruling.
type umpire struct {
	*Recording
	Ruling
	end      int64
	progress func(done, total int64)
}

func (u *umpire) playTicks(ctx context.Context, c mrec.Chunk) error {
	ticks, err := u.file.Ticks(c)
	for err == nil && ticks.More() && u.World.Tick() < u.end {
		var t *mrec.Tick
		if t, err = ticks.Next(); err == nil {
			err = cmp.Or(u.playTick(t), ctx.Err())
		}
	}
	return err
}

// playTick passes over the recorded rejections of commands: they are events with
// any payload, so a state that depends on one does not follow from the commands.
func (u *umpire) playTick(t *mrec.Tick) error {
	if slices.ContainsFunc(t.Messages, func(m kernel.Message) bool { return m.Plugin != "" }) {
		return refusal("a reload changes the game at tick %d; only commands may change it", t.Number)
	}
	seats := u.summary.Match.Seats
	for _, c := range t.Commands {
		if len(seats) > 0 && !slices.Contains(seats, c.Source) {
			return refusal("a command of tick %d is from %.64q, which has no seat", t.Number, c.Source)
		}
	}
	if err := u.World.Step(t.Commands...); err != nil {
		return err
	}
	switch {
	case t.Fault != "":
		return refusal("it says that tick %d faulted, and its commands run cleanly", t.Number)
	case t.Digested && t.Checksum != u.World.Checksum():
		return refusal("its commands do not give its checksum of tick %d", t.Number)
	case t.Digested:
		u.Checked = u.World.Tick()
	}
	if u.progress != nil {
		u.progress(u.World.Tick(), u.end)
	}
	return nil
}

// compareKeyframe checks a keyframe that playing does not need, since a seek would
// show it as part of the match.
func (u *umpire) compareKeyframe(c mrec.Chunk) error {
	recorded, err := u.file.JSON(c)
	if err != nil {
		return err
	}
	k, err := keyframe.Take(u.World)
	if err != nil {
		return err
	}
	played := k.JSON()
	played = played.With(value.M("engine", recorded.Get("engine")), value.M("plugins", played.Get("plugins").With(value.Member{Key: "$identity"})))
	if !value.Equal(recorded, played) {
		return refusal("its keyframe of tick %d is not the state that its commands give", c.Tick)
	}
	return nil
}

package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// Compare says where two recordings, from different machines or builds, first
// differ. It runs nothing. Only of two traces can it say why. They match only if both
// have the same ticks.
func Compare(ctx context.Context, a, b *Recording, opts Options) (*Report, error) {
	first, second := playback.Pair(a.run(), b.run())
	a, b = (*Recording)(first), (*Recording)(second)
	r := &Report{Verdict: Matched, form: formCompare, Changes: a.Summary().Identity.Changes(b.Summary().Identity), Filter: opts.Filter}
	c := &comparison{Options: opts, exact: opts.Filter.IsZero(), toEvent: true, total: min(a.Summary().Steps, b.Summary().Steps)}
	c.systems = [2][]string{a.Summary().Identity.Systems, b.Summary().Identity.Systems}
	err := errors.Join(a.chunks().CheckVersion(), b.chunks().CheckVersion())
	r.traced = a.Summary().Trace && b.Summary().Trace
	switch {
	case err != nil:
	case r.traced:
		err = c.walk(ctx, a.run().Frames(), b.run().Frames())
		if c.cause != nil {
			r.Tick = kernel.Some(c.cause.Tick)
		}
	case !opts.Filter.IsZero() || opts.OnSpread != nil:
		err = ErrNoTrace
	default:
		err = c.compareDigests(ctx, a, b, r)
	}
	if err == nil && c.steps == 0 {
		err = errors.New("the recordings have no tick in common")
	}
	if err == nil && c.unchecked == c.steps && !r.Tick.Present() && (a.Summary().Origin == "") != (b.Summary().Origin == "") {
		err = errors.New("no tick has a checksum in both recordings, so there is nothing to compare")
	}
	if err != nil {
		return nil, err
	}
	if c.unchecked > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("the states of %d of %d ticks were not compared, for want of a checksum", c.unchecked, c.steps))
	}
	c.fill(r)
	if c.exact { // a filter asks only about the state
		r.Tick = lesser(r.Tick, c.commands)
	}
	if !r.Tick.Present() {
		if err := compareEnds(a, b, r); err != nil {
			return nil, err
		}
	} else {
		r.Verdict = NonDeterministic
		if len(r.Changes) > 0 || c.commands.Present() || !value.Equal(a.Summary().Seed, b.Summary().Seed) {
			r.Verdict = BehaviorDrift
		}
	}
	r.Ticks = c.steps
	r.Notes = append(r.Notes, summaryDifferences(a.Summary(), b.Summary())...)
	return r, nil
}

// compareEnds gives the verdict on two recordings that agree in the ticks that both have.
func compareEnds(first, second *Recording, r *Report) error {
	switch a, b := first.Summary(), second.Summary(); {
	case a.TickRate != b.TickRate: // which only a filter lets pass
		r.Verdict, r.Tick = BehaviorDrift, kernel.Some(max(a.FirstTick, b.FirstTick))
	case a.FirstTick != b.FirstTick:
		r.Verdict, r.Tick = Partial, kernel.Some(min(a.FirstTick, b.FirstTick))
	case a.Steps < b.Steps:
		r.Verdict, r.Tick = Partial, kernel.Some(a.EndTick)
	case a.Steps > b.Steps:
		r.Verdict, r.Tick = Partial, kernel.Some(b.EndTick)
	case a.Complete != b.Complete:
		r.Verdict = Partial
	case a.Disputed != b.Disputed:
		r.Verdict, r.disputed = Disputed, true
	case a.Origin == matchfile.OriginDesync && b.Origin == matchfile.OriginDesync:
		x, err := matchfile.ReadDispute(first.chunks())
		y, other := matchfile.ReadDispute(second.chunks())
		if err := errors.Join(err, other); err != nil {
			return err
		}
		if x.Peers[0].Checksum != y.Peers[0].Checksum {
			r.Verdict, r.Tick = Desync, kernel.Some(max(x.Tick-1, 0))
			r.Notes = append(r.Notes, "the peers that wrote these desync reports ended in different states; molen replay of either names the fields")
		}
	}
	return nil
}

func summaryDifferences(a, b Summary) (notes []string) {
	if !value.Equal(a.Seed, b.Seed) {
		notes = append(notes, fmt.Sprintf("the seeds are %s and %s", a.Seed.Brief(), b.Seed.Brief()))
	}
	if a.TickRate != b.TickRate {
		notes = append(notes, fmt.Sprintf("the tick rates are %d and %d", a.TickRate, b.TickRate))
	}
	if x, y := a.Match.JSON().With(value.Member{Key: "seed"}), b.Match.JSON().With(value.Member{Key: "seed"}); !value.Equal(x, y) {
		notes = append(notes, fmt.Sprintf("the matches are %s and %s", x.Brief(), y.Brief()))
	}
	if a.Engine != b.Engine || a.Platform != b.Platform {
		notes = append(notes, fmt.Sprintf("the first is from %s on %s, the second from %s on %s", a.Engine, a.Platform, b.Engine, b.Platform))
	}
	if a.FirstTick != b.FirstTick || a.EndTick != b.EndTick {
		notes = append(notes, fmt.Sprintf("the first runs from tick %d to %d, the second from %d to %d", a.FirstTick, a.EndTick, b.FirstTick, b.EndTick))
	}
	return notes
}

// compareDigests compares digests, and then the first keyframes that follow a difference.
func (c *comparison) compareDigests(ctx context.Context, a, b *Recording, r *Report) error {
	for x, y := a.run().Frames(), b.run().Frames(); !r.Tick.Present(); c.steps++ {
		frames, err := c.pair(ctx, x, y)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		first, second := frames[0].Tick, frames[1].Tick
		if unchecked(first) || unchecked(second) {
			c.unchecked++
		}
		if first.Fault != second.Fault {
			c.cause = &Cause{Tick: first.Number, Faults: [2]string{first.Fault, second.Fault}}
		}
		// A match's files hold the commands that were handed in, and others those that ran.
		if !c.commands.Present() && first.Unheard == second.Unheard && !sameInput(first, second) {
			c.commands = kernel.Some(first.Number)
		}
		if !sameDigests(first, second) || c.commands.Present() && (!first.Digested || !second.Digested) {
			r.Tick = kernel.Some(first.Number)
		}
		c.progress(c.steps, c.total)
	}
	for _, x := range a.chunks().Chunks {
		i := slices.IndexFunc(b.chunks().Chunks, func(y mrec.Chunk) bool { return !y.HoldsTicks() && y.Tick == x.Tick })
		if x.HoldsTicks() || x.Tick < r.Tick.Or(0) || i < 0 {
			continue
		}
		before, err := a.chunks().Keyframe(x)
		after, other := b.chunks().Keyframe(b.chunks().Chunks[i])
		if err := errors.Join(err, other); err != nil {
			return err
		}
		r.Diff = slices.DeleteFunc(keyframe.Diff(before, after), func(d keyframe.Difference) bool { return d.Entity == keyframe.WorldEntity && d.Component == "engine" })
		r.diffTick = x.Tick
		if len(r.Diff) > 0 {
			break
		}
	}
	return nil
}

package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
)

// rerunMargin is how far past a difference two fresh runs are compared, to catch a source
// of chance that does not show in every tick.
const rerunMargin = 600

// Verify plays the recording and gives a verdict, in memory that does not grow
// with its length. An error means that it could not; a recorded fault that
// happens again, and ended the recording, is one.
//
// Of a desync report it says what differs and which peer was wrong. Only there
// may build be nil, which leaves the second question open.
func (r *Recording) Verify(ctx context.Context, build Build, opts Options) (*Report, error) {
	report := &Report{Verdict: Matched, form: formRecording, traced: r.Summary().Trace, Filter: opts.Filter, origin: r.Summary().Origin}
	switch {
	case !report.traced && !opts.Filter.IsZero():
		return nil, ErrNoTrace
	case r.Summary().Origin == matchfile.OriginDesync:
		return r.explainDesync(ctx, build)
	case r.Summary().Steps == 0:
		return nil, errors.New("the recording holds no whole tick, so there is nothing to verify")
	}
	w, err := r.playAlong(ctx, build, report, opts)
	if err != nil {
		return nil, err
	}
	report.qualify(r.Summary())
	if !report.Tick.Present() {
		report.checkCoverage(r)
		report.Hash = w.Hash()
		return report, w.Fault()
	}
	report.Verdict, report.Changes = BehaviorDrift, r.Summary().Identity.Changes(w.Identity())
	reach := report.Ticks + rerunMargin
	report.Ticks = r.Summary().Steps
	if !opts.Filter.IsZero() {
		reach = r.Summary().Steps
	}
	start := func() (*playback.Live, error) {
		l, err := startLive(ctx, r.run(), build, true)
		if err == nil {
			l.Left = reach
		}
		return l, err
	}
	if err := report.compareFreshRuns(ctx, start, 0, opts); err != nil || report.Verdict != BehaviorDrift || !report.traced {
		return report, err
	}
	now, err := startLive(ctx, r.run(), build, true)
	if err != nil {
		return nil, err
	}
	if err := report.explainDrift(ctx, r, now, &comparison{Options: opts, exact: opts.Filter.IsZero()}); err != nil {
		return nil, err
	}
	if report.Verdict == Matched { // the filter has left nothing
		report.Hash, report.Events = now.World.Hash(), now.Events
	}
	return report, nil
}

// qualify notes what playing a recording could not check.
func (r *Report) qualify(s Summary) {
	r.cut, r.disputed = !s.Complete, s.Disputed
	if s.Resets > 0 && s.Origin == "" {
		r.Notes = append(r.Notes, fmt.Sprintf("%d keyframe(s) hold changes made from outside, and were taken on trust", s.Resets))
	}
	if r.unchecked > 0 && r.unchecked < r.Ticks && s.Origin == matchfile.OriginRelay {
		r.Notes = append(r.Notes, fmt.Sprintf("%d of the %d ticks played carry no checksum; the last that does is tick %d", r.unchecked, r.Ticks, s.FirstTick+r.Ticks-r.uncheckedRun-1))
	}
	if s.Disputed {
		r.Notes = append(r.Notes, disputedNote)
	}
}

// lastChecksumsSeconds is how long the peers' last checksums may take to reach a relay.
const lastChecksumsSeconds = 2

// checkCoverage denies a match to a recording whose end is not checked. A gap is no
// matter, since the next checksum covers all that came before it.
func (r *Report) checkCoverage(recording *Recording) {
	s, tail := recording.Summary(), r.uncheckedRun
	last, delay := matchfile.ReadEnding(recording.chunks().End)
	grace := delay + lastChecksumsSeconds*int64(s.TickRate)
	if !s.Complete && s.Origin == matchfile.OriginRelay { // only its end would say whether those ticks were disputed
		grace = 0
	}
	switch tick, stated := recording.chunks().End.Get("disputedTick").Int(); {
	case s.Disputed && stated:
		r.Verdict, r.Tick = Disputed, kernel.Some(tick)
	case s.Disputed:
		r.Verdict, r.Tick = Disputed, kernel.Some(s.EndTick-tail)
	case r.missedLast:
		r.Verdict, r.Tick = Unverified, kernel.Some(s.EndTick-tail)
		r.Notes = append(r.Notes, fmt.Sprintf("a peer's last checksum, of tick %d, is not this run's: either that peer went wrong, or the game has changed",
			last.Or(matchfile.Checksum{}).Tick))
	case tail == r.Ticks:
		r.Verdict = Unverified
	case tail > r.shortestGap.Or(0)+grace:
		r.Verdict, r.Tick = Unverified, kernel.Some(s.EndTick-tail)
		r.Notes = append(r.Notes, "every checksum before that matches; a relay writes none while a player is silent, or after a dispute")
	}
}

// unchecked reports whether a tick says nothing of how its step came out.
func unchecked(t *mrec.Tick) bool { return !t.Digested && t.Fault == "" }

// playAlong stops at the first tick whose digests differ.
func (r *Recording) playAlong(ctx context.Context, build Build, report *Report, opts Options) (*kernel.World, error) {
	now, err := startLive(ctx, r.run(), build, false)
	if err != nil {
		return nil, err
	}
	ending, _ := matchfile.ReadEnding(r.chunks().End)
	last := ending.Or(matchfile.Checksum{Tick: -1})
	for {
		f, err := now.Next(ctx)
		if err != nil {
			return now.World, playback.UnlessEOF(err)
		}
		then := now.Recorded
		report.Ticks, report.Events = report.Ticks+1, now.Events
		opts.progress(report.Ticks, r.Summary().Steps)
		switch {
		case !unchecked(then):
			report.shortestGap, report.uncheckedRun = lesser(report.shortestGap, kernel.Some(report.uncheckedRun)), 0
		case then.Number == last.Tick && now.World.Checksum() == last.Sum:
			report.uncheckedRun = 0
		default:
			report.unchecked, report.uncheckedRun = report.unchecked+1, report.uncheckedRun+1
			report.missedLast = report.missedLast || then.Number == last.Tick
		}
		switch {
		case f.Fault != "" && unchecked(then): // a relay could not know
			return nil, now.World.Fault()
		case f.Fault != "" && then.Unheard && then.Fault != "" && then.Fault != f.Fault: // a peer has its own paths to scripts
			line, _, _ := strings.Cut(then.Fault, "\n")
			return nil, fmt.Errorf("%w\n  (the peer's fault in this tick read %.200q)", now.World.Fault(), line)
		}
		if !sameDigests(then, f.Tick) {
			report.Tick = kernel.Some(then.Number)
			if !report.traced && then.Fault != f.Fault {
				report.Cause = &Cause{Tick: then.Number, Faults: [2]string{then.Fault, f.Fault}}
			}
			return now.World, nil
		}
	}
}

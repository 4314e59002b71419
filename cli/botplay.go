package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
)

const (
	botRate = 0.3 // commands a tick
	// botReports bounds the disk that a bot which desyncs in every tick can fill.
	botReports = 16
)

// A bot is one peer of a match, with a fuzz player at its controls.
type bot struct {
	*session
	flags   botFlags
	match   *lockstep.Session
	player  *fuzz.Player
	began   time.Time
	entered bool
	reports int
	defect  error // the first sign that the game is not repeatable
}

func (s *session) playBot(ctx context.Context, g game, flags botFlags) (err error) {
	if flags.reports != "" {
		if err := os.MkdirAll(flags.reports, 0o755); err != nil {
			return atomicfile.CannotWrite(flags.reports, err)
		}
	}
	b := &bot{session: s, flags: flags, began: time.Now()}
	opts := flags.session
	opts.Build, opts.End, opts.OnInput, opts.OnReport = g.build, flags.ticks, b.input, b.report
	if b.match, err = lockstep.NewSession(opts); err != nil {
		return err
	}
	flags.client.OnAdvance = b.watch
	flags.client.OnLost = func(err error) { b.say("%v; reconnecting", err) }
	c, err := client.Dial(ctx, flags.client, b.match)
	if err != nil {
		return err
	}
	defer c.Close()
	if err = c.Run(ctx); b.entered {
		b.printStats()
	}
	if b.match.Disputed() {
		err = errors.Join(errors.New("the match is disputed: the peers' states differ, with no majority and no authority to say which is right"), err)
	}
	if err != nil {
		return err
	}
	if w := b.match.World(); w.Tick() != opts.End {
		return fmt.Errorf("--ticks is %d, but the match was already at tick %d", opts.End, w.Tick())
	}
	_, err = fmt.Fprintf(s.stdout, "tick: %d\nhash: %s\n", opts.End, b.match.World().Hash())
	return cmp.Or(err, b.defect, b.checkCompared())
}

// checkCompared refuses a finished match whose last state no other peer can have confirmed.
func (b *bot) checkCompared() error {
	terms, end := b.match.Terms(), b.flags.ticks
	switch left := end % int64(terms.CheckEvery); {
	case b.match.Stats().Checks == 0 && end >= int64(terms.CheckEvery):
		return fmt.Errorf("nothing was checked: the bot joined too near to tick %d (--ticks)", end)
	case left > 0:
		return fmt.Errorf("no checksum covers ticks %d to %d\n  → the room compares one tick in %d, so make --ticks a multiple of that",
			end-left, end-1, terms.CheckEvery)
	case b.match.Alone() && terms.Quorum > 1:
		return errors.New("the bot played alone: the other players left before the first tick")
	case b.match.Alone(): // the terms allow it, and a referee may be watching
		b.warn("no other player joined, so only a spectator can have compared this bot's checksums")
	}
	return nil
}

// unrepeatable is the error for a [lockstep.Unrepeatable] report.
func unrepeatable(r lockstep.Report) error {
	return fmt.Errorf("the game is not repeatable: run again from a saved state, tick %d missed its own checksum\n"+
		"  → it keeps state that is not saved, or is not deterministic; \"molen check\" looks for both", r.Tick)
}

func (b *bot) input(int64) {
	w := b.match.World()
	if b.player == nil {
		b.player = fuzz.NewPlayer(w, uint64(b.flags.seed), fuzz.Style{Sources: []string{b.match.Seat()}, Rate: botRate})
	}
	for _, c := range b.player.Commands(w) {
		if _, err := b.match.Submit(c.Type, c.Payload); err != nil {
			b.warn(fmt.Sprintf("a command of the type %q was not sent: %v", c.Type, err))
		}
	}
}

// watch says when play begins, and gives up on a match that does not start.
func (b *bot) watch() error {
	if !b.entered && b.match.Playing() {
		b.entered = true
		terms, role := b.match.Terms(), cmp.Or(b.match.Seat(), "a spectator")
		b.say("playing in room %q as %s at tick %d: %d seats, delay %d, window %d",
			b.flags.client.Room, role, b.match.Confirmed(), len(terms.Match.Seats), terms.Delay, terms.Window)
	}
	switch {
	case b.entered || time.Since(b.began) < b.flags.wait:
		return nil
	case b.match.World() == nil:
		return fmt.Errorf("the room named no terms within %v (--wait)", b.flags.wait)
	}
	return fmt.Errorf("the match did not start within %v (--wait): it needs %d players", b.flags.wait, b.match.Terms().Quorum)
}

func (b *bot) report(r lockstep.Report) {
	kind, what := "desync", "a desync at tick %d was healed"
	switch r.Kind {
	case lockstep.Disputed:
		what = "a desync at tick %d is disputed"
	case lockstep.Faulted:
		kind, what = "fault", "the game faulted at tick %d"
	case lockstep.Healed:
		b.warn("the bot's state differed from the others', and had to be healed") // its last hash is right all the same
	case lockstep.Unrepeatable:
		b.defect = cmp.Or(b.defect, unrepeatable(r))
		return
	}
	b.say(what+"; %s", r.Tick, b.keep(fmt.Sprintf("%s-tick-%d-*.mrec", kind, r.Tick), r.File))
}

// keep writes a report under a new name, as bots may share a folder, and says
// what became of it.
func (b *bot) keep(pattern string, report []byte) string {
	switch b.reports++; {
	case len(report) == 0:
		return "no report could be made"
	case b.flags.reports == "":
		return "--reports DIR would keep a report"
	case b.reports > botReports:
		return fmt.Sprintf("only the first %d reports are kept", botReports)
	}
	file, err := os.CreateTemp(b.flags.reports, pattern)
	if err == nil {
		_, err = file.Write(report)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return atomicfile.CannotWrite(b.flags.reports, err).Error()
	}
	return "its report is " + file.Name()
}

func (b *bot) printStats() {
	stats := b.match.Stats()
	b.say("%s confirmed, %d checked; round trip %v; %s, %d deep at most; %s; %s; %d bytes sent, %d received",
		counted(b.match.Confirmed(), "tick"), stats.Checks, stats.RoundTrip.Round(10*time.Microsecond),
		counted(stats.Rollbacks, "rollback"), stats.MaxRollbackDepth, counted(stats.Stalls, "stall"), counted(stats.Heals, "heal"),
		stats.BytesSent, stats.BytesReceived)
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/lockstep"
)

// A bot is one peer of a match, whose commands a fuzz player makes up.
type bot struct {
	*session
	connectionFlags
	options             lockstep.Options
	players             int
	ticks, seed         int64
	gameFile, reportDir string

	match   *lockstep.Session
	player  *fuzz.Player
	began   time.Time
	entered bool
	reports int
	defect  error // the first sign that the game is not repeatable
}

func botCommand(s *session) *cobra.Command {
	b := &bot{session: s, ticks: 240}
	c := &cobra.Command{
		Use:   "bot [SCENE] --room NAME",
		Short: "Play made-up commands in a relay's room",
		Long: "Takes a seat, plays seeded commands and prints the final hash. The first to enter a room sets its\n" +
			"terms: --players, --delay, --window, --game, --reject-faults and --world-seed.\n" +
			"It exits 1 if the match is disputed, or if it sent the room no checksum of its last state.",
		Example: `  # With a relay running, start each in a terminal of its own:
  molen bot scene.json --room first --seed 1
  molen bot scene.json --room first --seed 2`,
	}
	c.RunE = work(func(ctx context.Context, args []string) error {
		if err := b.checkFlags(); err != nil {
			return misuse(err)
		}
		s.opener.Console = io.Discard // a tick may run many times
		scene, err := s.opener.Open(optional(args), open.Scene)
		if err != nil {
			return err
		}
		b.options.Build = scene.Game.Build
		if err := b.completeTerms(c.Flags().Changed("window")); err != nil {
			return err
		}
		return b.play(ctx)
	})
	terms := &b.options.Terms
	terms.Delay, terms.Window = 2, 8
	takes(c, 0, 1, sceneExtensions...)
	b.add(c)
	needs(c, "room")
	ticksFlag(c, &b.ticks, "; they count from the match's start")
	commandSeedFlag(c, &b.seed)
	roleFlags(c, &b.options.Seat, &b.options.Spectator, &b.options.Authority)
	playersFlag(c, &b.players)
	numberFlag(c, &terms.Delay, "delay", 0, "run a command `N` ticks after it is given")
	numberFlag(c, &terms.Window, "window", 0, "predict at most `N` ticks; 0 never rolls back")
	fileFlag(c, &b.gameFile, "game", "give the match the JSON in `FILE`, such as its map and teams", "json")
	c.Flags().BoolVar(&terms.Match.RejectFaults, "reject-faults", false, "reject a command whose handler fails, and play on")
	dirFlag(c, &b.reportDir, "reports", "write desync and fault reports into `DIR`")
	s.sceneFlags(c)
	return c
}

func (b *bot) checkFlags() error {
	b.options.Terms.Match.Seats = lockstep.Seats(b.players)
	_, err := lockstep.TermsFromJSON(b.options.Terms.JSON())
	return cmp.Or(b.settle(), err)
}

// completeTerms finishes what the bot proposes if the room is new.
func (b *bot) completeTerms(windowGiven bool) (err error) {
	terms := &b.options.Terms
	terms.Match.Seed = b.opener.Seed
	if b.gameFile != "" {
		_, terms.Match.Game, err = b.opener.JSON(b.gameFile)
	}
	if err != nil || windowGiven {
		return err
	}
	// The room's own terms may be the only ones that build, so an error waits for them.
	if w, err := b.options.Build(terms.Match); err == nil && len(w.Unsaved()) > 0 {
		terms.Window = 0
		b.say("proposing delay mode, as rollback needs a checkpoint from %s", strings.Join(w.Unsaved(), ", "))
	}
	return nil
}

const (
	botRate = 0.3 // commands a tick
	// botReports bounds the disk that a bot which desyncs in every tick can fill.
	botReports = 16
)

func (b *bot) play(ctx context.Context) (err error) {
	if b.reportDir != "" {
		if err := os.MkdirAll(b.reportDir, 0o755); err != nil {
			return atomicfile.CannotWrite(b.reportDir, err)
		}
	}
	b.began = time.Now()
	opts := b.options
	opts.End, opts.OnInput, opts.OnReport = b.ticks, b.input, b.report
	if b.match, err = lockstep.NewSession(opts); err != nil {
		return err
	}
	err = b.follow(ctx, b.session, b.match, b.watch)
	if b.entered {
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
	_, err = fmt.Fprintf(b.stdout, "tick: %d\nhash: %s\n", opts.End, b.match.World().Hash())
	return cmp.Or(err, b.defect, b.checkCompared())
}

// checkCompared refuses a finished match whose last state no other peer can have confirmed.
func (b *bot) checkCompared() error {
	terms, end := b.match.Terms(), b.ticks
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

func (b *bot) input(int64) {
	w := b.match.World()
	if b.player == nil {
		b.player = fuzz.NewPlayer(w, uint64(b.seed), fuzz.Style{Sources: []string{b.match.Seat()}, Rate: botRate})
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
			b.client.Room, role, b.match.Confirmed(), len(terms.Match.Seats), terms.Delay, terms.Window)
	}
	switch {
	case b.entered || time.Since(b.began) < b.wait:
		return nil
	case b.match.World() == nil:
		return fmt.Errorf("the room named no terms within %v (--wait)", b.wait)
	}
	return fmt.Errorf("the match did not start within %v (--wait): it needs %d players", b.wait, b.match.Terms().Quorum)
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
	b.reports++
	switch {
	case len(report) == 0:
		return "no report could be made"
	case b.reportDir == "":
		return "--reports DIR would keep a report"
	case b.reports > botReports:
		return fmt.Sprintf("only the first %d reports are kept", botReports)
	}
	file, err := os.CreateTemp(b.reportDir, pattern)
	if err == nil {
		_, err = file.Write(report)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return atomicfile.CannotWrite(b.reportDir, err).Error()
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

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

	"github.com/molen-sim/molen/cli/internal/bots"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/lockstep"
)

// A bot is one peer of a match, whose commands come from scripts, a file or a fuzz player.
type bot struct {
	*session
	connectionFlags
	playerFlags
	termsFlags
	options            lockstep.Options
	local              int
	ticks, seed        int64
	reportDir          string
	fromFile, saveFile string

	match   *lockstep.Session
	cast    *bots.Plan
	give    func(s *lockstep.Session, tick int64) error
	failed  error // of a bot's script
	began   time.Time
	entered bool
	reports int
	defect  error // the first sign that the game is not repeatable
}

func botCommand(s *session) *cobra.Command {
	b := &bot{session: s, ticks: 240}
	c := &cobra.Command{
		Use:   "bot [SCENE] --room NAME",
		Short: "Play a bot's commands in a relay's room",
		Long: "Takes a seat, plays --bot, --commands or else seeded commands, and prints the final hash. The first\n" +
			"to enter a room sets its terms:\n" +
			"  --players, --delay, --window, --game, --reject-faults, --world-seed and --from.\n" +
			"It exits 1 if the match is disputed, or if no other player checked its last state.",
		Example: `  # With a relay running, start each in a terminal of its own:
  molen bot scene.json --room first --seed 1
  molen bot scene.json --room first --seed 2
  # Two players at one machine, who go on another day:
  molen bot scene.json --room monday --local 2 --save save.json
  molen bot scene.json --room friday --local 2 --from save.json`,
	}
	c.RunE = work(func(ctx context.Context, args []string) error {
		if err := b.checkFlags(c.Flags().Changed); err != nil {
			return misuse(err)
		}
		s.opener.Console, s.opener.SeedFlag = io.Discard, "--world-seed" // a tick may run many times
		scene, err := s.opener.Open(optional(args), open.Scene)
		if err != nil {
			return err
		}
		b.options.Build = scene.Game.Build
		if err := cmp.Or(b.checkSaveFile(), b.completeTerms(scene, c.Flags().Changed)); err != nil {
			return err
		}
		if b.cast, err = b.plan(s, scene); err != nil {
			return err
		}
		b.give = b.cast.Input(uint64(b.seed), b.warn)
		return b.play(ctx)
	})
	takes(c, 0, 1, sceneExtensions...)
	b.add(c)
	needs(c, "room")
	ticksFlag(c, &b.ticks, "; they count from the match's start")
	commandSeedFlag(c, &b.seed)
	roleFlags(c, &b.options.Seat, &b.options.Spectator, &b.options.Authority)
	seatsFlag(c, &b.options.Seats)
	numberFlag(c, &b.local, "local", 1, "play in any `N` seats that are free")
	apart(c, "local", "seat", "seats", "spectator")
	playersFlag(c, &b.players)
	matchSaveFlag(c, &b.fromFile, "; the other peers get it from the room")
	fileFlag(c, &b.saveFile, "save", "write a keyframe to `FILE` after the last tick", "json")
	b.addOnlineFlags(c, s)
	apart(c, "spectator", "bot", "commands")
	b.addTermsFlags(c, &b.options.Terms)
	dirFlag(c, &b.reportDir, "reports", "write desync and fault reports into `DIR`")
	s.sceneFlags(c)
	return c
}

func (b *bot) checkFlags(given func(flag string) bool) error {
	if seats := max(b.local, len(b.options.Seats)); seats > mostSeats {
		return fmt.Errorf("the bot is to play in %d seats, and a match has at most %d", seats, mostSeats)
	} else if !given("players") {
		b.players = max(b.players, seats)
	}
	if b.local > 0 {
		b.options.Seats = make([]string, b.local)
	}
	b.options.Terms.Match.Seats = lockstep.Seats(b.players)
	_, err := lockstep.TermsFromJSON(b.options.Terms.JSON())
	return cmp.Or(b.settle(), err)
}

// completeTerms finishes what the bot proposes if the room is new.
func (b *bot) completeTerms(scene *open.Run, given func(flag string) bool) (err error) {
	terms := &b.options.Terms
	if b.options.Save, err = b.readSave(b.fromFile); err != nil {
		return err
	}
	if save := b.options.Save; save != nil && !given("players") && len(save.Config().Match.Seats) > 0 {
		terms.Match.Seats = nil // the session takes the save's
	}
	return b.finishTerms(b.session, terms, scene, given)
}

const (
	mostSeats = 16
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
	opts.Ticks, opts.OnInput, opts.OnReport = b.ticks, b.input, b.report
	if b.match, err = lockstep.NewSession(opts); err != nil && b.fromFile != "" {
		return open.InFile(b.fromFile, err)
	} else if err != nil {
		return err
	}
	err = b.follow(ctx, b.session, b.match, b.watch)
	err = cmp.Or(b.failed, err)
	if b.entered {
		b.printStats()
	}
	if b.match.Disputed() {
		err = errors.Join(errors.New("the match is disputed: the peers' states differ, with no majority and no authority to say which is right"), err)
	}
	if err != nil {
		return err
	}
	if w := b.match.World(); w.Tick() != b.match.End() {
		return fmt.Errorf("--ticks is %d, but the match was already at tick %d", b.ticks, w.Tick())
	}
	_, err = fmt.Fprintf(b.stdout, "tick: %d\nhash: %s\n", b.match.End(), b.match.World().Hash())
	return cmp.Or(err, b.save(), b.defect, b.checkCompared())
}

// checkSaveFile finds out before the match whether its save can be written.
func (b *bot) checkSaveFile() error {
	if b.saveFile == "" {
		return nil
	}
	if atomicfile.Occupied(b.saveFile) && !open.IsKeyframe(b.saveFile) {
		return fmt.Errorf("--save would write over %s, which is not a keyframe; give it a name such as save.json", b.saveFile)
	}
	if err := open.CheckName("--save", b.saveFile, open.Keyframe); err != nil {
		return err
	}
	draft, err := atomicfile.NewDraft(b.saveFile)
	if err == nil {
		draft.Discard()
	}
	return err
}

func (b *bot) save() error {
	if b.saveFile == "" {
		return nil
	}
	k, err := b.match.Save()
	if err != nil {
		return err
	}
	return atomicfile.WriteFrom(b.saveFile, k)
}

// checkCompared refuses a finished match whose last state no other peer can have confirmed.
func (b *bot) checkCompared() error {
	terms, end := b.match.Terms(), b.match.End()
	needsOthers, lessSaved := terms.Quorum > max(len(b.match.Seats()), 1), ""
	if terms.Save.Tick > 0 {
		lessSaved = fmt.Sprintf(", less the save's %d", terms.Save.Tick)
	}
	switch left := end % int64(terms.CheckEvery); {
	case b.match.Stats().Checks == 0 && end-left > terms.Save.Tick:
		return fmt.Errorf("nothing was checked: the bot joined too near to tick %d (--ticks)", end)
	case left > 0:
		return fmt.Errorf("no checksum covers ticks %d to %d\n  → the room compares one tick in %d, so make --ticks a multiple of that%s",
			max(end-left, terms.Save.Tick), end-1, terms.CheckEvery, lessSaved)
	case b.match.Alone() && needsOthers:
		return errors.New("the bot played alone: the other players left before the first tick")
	case b.match.Deserted() && needsOthers:
		return fmt.Errorf("the bot finished alone: the other players crashed or left before tick %d (--ticks), so none of them checked its last state", end)
	case len(b.match.Seats()) == len(terms.Match.Seats): // it has every seat, as it was asked to
	case b.match.Alone(): // the terms allow it, and a referee may be watching
		b.warn("no other player joined, so only a spectator can have compared this bot's checksums")
	case b.match.Deserted():
		b.warn("the other players left, so only a spectator can have compared this bot's last checksums")
	}
	return nil
}

func (b *bot) input(tick int64) {
	if b.failed = b.give(b.match, tick); b.failed != nil {
		b.match.Leave()
	}
}

// watch says when play begins, and gives up on a match that does not start.
func (b *bot) watch() error {
	if w := b.match.World(); !b.entered && b.saveFile != "" && w != nil && len(w.Unsaved()) > 0 {
		_, err := b.match.Save() // now, and not once the match is played
		return err
	}
	if !b.entered && b.match.Playing() {
		b.entered = true
		terms, role := b.match.Terms(), cmp.Or(strings.Join(b.match.Seats(), " and "), "a spectator")
		b.say("playing in room %q as %s at tick %d: %d seats, delay %d, window %d",
			b.client.Room, role, b.match.Confirmed(), len(terms.Match.Seats), terms.Delay, terms.Window)
		return b.cast.CheckStaying(b.match.Seats(), terms.Save.Tick, b.match.End())
	}
	switch {
	case b.entered || time.Since(b.began) < b.wait:
		return nil
	case b.match.World() == nil:
		return b.noWorld(b.match)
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
	return "molen view shows its report, " + file.Name()
}

func (b *bot) printStats() {
	stats := b.match.Stats()
	b.say("%s confirmed, %d checked; round trip %v; %s, %d deep at most; %s; %s; %d bytes sent, %d received",
		counted(b.match.Confirmed(), "tick"), stats.Checks, stats.RoundTrip.Round(10*time.Microsecond),
		counted(stats.Rollbacks, "rollback"), stats.MaxRollbackDepth, counted(stats.Stalls, "stall"), counted(stats.Heals, "heal"),
		stats.BytesSent, stats.BytesReceived)
}

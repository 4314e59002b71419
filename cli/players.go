package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/bots"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// playerFlags say who plays, beside --commands.
type playerFlags struct {
	botFiles []string
	players  int // offline, 0 unless it is given
}

func (f *playerFlags) addBotFlag(c *cobra.Command) {
	c.Flags().Var((*fileNames)(&f.botFiles), "bot", "play with the script in `FILE`, or in one seat with SEAT=FILE; may be repeated")
	_ = c.MarkFlagFilename("bot", "js", "ts")
}

// addOfflineFlags are for a run with no room.
func (f *playerFlags) addOfflineFlags(c *cobra.Command) {
	f.addBotFlag(c)
	c.Flags().Var(number[int]{&f.players, 1, mostSeats}, "players", "give a new match `N` seats; all join in the first tick")
	if c.Flags().Lookup("from") != nil { // a keyframe has its own
		apart(c, "players", "from")
	}
}

// addOnlineFlags are for a command whose players are in a room.
func (f *playerFlags) addOnlineFlags(c *cobra.Command, s *session) {
	f.addBotFlag(c)
	fileFlag(c, &s.opener.Commands, "commands", "play the commands in `FILE`; each comes from the seat that is its source", "json")
}

// plan compiles the bots.
func (f *playerFlags) plan(s *session, scene *open.Run) (*bots.Plan, error) {
	plan := &bots.Plan{LogFile: s.opener.Commands, Commands: scene.Fixture.Commands, Console: s.stderr}
	for _, file := range f.botFiles {
		script := bots.Script{File: file}
		if seat, rest, named := strings.Cut(file, "="); named && open.IsMissing(file) {
			if seat == "" || rest == "" {
				return nil, misusef("--bot is %q; expected FILE, or SEAT=FILE such as p2=bot.ts", file)
			}
			if slices.ContainsFunc(plan.Scripts, func(other bots.Script) bool { return other.Seat == seat }) {
				return nil, misusef("--bot names the seat %q twice", seat)
			}
			script = bots.Script{Seat: seat, File: rest}
		}
		var err error
		if script.Program, err = s.opener.Bot(script.File); err != nil {
			return nil, err
		}
		plan.Scripts = append(plan.Scripts, script)
	}
	return plan, nil
}

// termsFlags are the terms that a new room is given, other than its seats.
type termsFlags struct{ gameFile string }

func (f *termsFlags) addTermsFlags(c *cobra.Command, terms *lockstep.Terms) {
	terms.Delay, terms.Window = 2, 8
	numberFlag(c, &terms.Delay, "delay", 0, "run a command `N` ticks after it is given")
	numberFlag(c, &terms.Window, "window", 0, "predict at most `N` ticks; 0 never rolls back")
	fileFlag(c, &f.gameFile, "game", "give the match the JSON in `FILE`, such as its map and teams", "json")
	c.Flags().BoolVar(&terms.Match.RejectFaults, "reject-faults", false, "reject a command whose handler fails, and play on")
}

// finishTerms fills in what the flags leave open: from the match of --commands, and then
// from the game.
func (f *termsFlags) finishTerms(s *session, terms *lockstep.Terms, scene *open.Run, given func(flag string) bool) (err error) {
	if len(scene.Fixture.Rejections) > 0 {
		s.warn("only the commands of " + s.opener.Commands + " are used, since a player cannot send its rejections")
	}
	logged := scene.Fixture.Match
	seats := terms.Match.Seats
	if !given("players") && seats != nil && len(logged.Seats) >= len(seats) {
		seats = logged.Seats
	}
	terms.Match = kernel.Match{
		Seats: seats, Seed: value.Merge(logged.Seed, s.opener.Seed), Game: logged.Game, RejectFaults: terms.Match.RejectFaults || logged.RejectFaults,
	}
	if f.gameFile != "" {
		_, terms.Match.Game, err = s.opener.JSON(f.gameFile)
	}
	if err != nil || given("window") {
		return err
	}
	// The room's own terms may be the only ones that build, so an error waits for them.
	if w, err := scene.Game.Build(terms.Match); err == nil && len(w.Unsaved()) > 0 {
		terms.Window = 0
		s.say("proposing delay mode, as rollback needs a checkpoint from %s", strings.Join(w.Unsaved(), ", "))
	}
	return nil
}

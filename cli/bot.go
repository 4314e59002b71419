package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

type botFlags struct {
	connectionFlags
	session       lockstep.Options
	players       int
	ticks, seed   int64
	game, reports string
	windowGiven   bool
}

func (s *session) bot() *cobra.Command {
	flags := botFlags{ticks: 240}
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
		flags.windowGiven = c.Flags().Changed("window")
		if err := flags.check(); err != nil {
			return misuse{err}
		}
		s.console = io.Discard // a tick may run many times
		g, err := s.gameFor(args)
		if err != nil {
			return err
		}
		if flags.session.Terms, err = s.botTerms(g, flags); err != nil {
			return err
		}
		return s.playBot(ctx, g, flags)
	})
	terms := &flags.session.Terms
	terms.Delay, terms.Window = 2, 8
	takes(c, 0, 1, sceneExtensions...)
	flags.add(c)
	needs(c, "room")
	ticksFlag(c, &flags.ticks, "; they count from the match's start")
	commandSeedFlag(c, &flags.seed)
	roleFlags(c, &flags.session.Seat, &flags.session.Spectator, &flags.session.Authority)
	playersFlag(c, &flags.players)
	numberFlag(c, &terms.Delay, "delay", 0, "run a command `N` ticks after it is given")
	numberFlag(c, &terms.Window, "window", 0, "predict at most `N` ticks; 0 never rolls back")
	fileFlag(c, &flags.game, "game", "give the match the JSON in `FILE`, such as its map and teams", "json")
	c.Flags().BoolVar(&terms.Match.RejectFaults, "reject-faults", false, "reject a command whose handler fails, and play on")
	dirFlag(c, &flags.reports, "reports", "write desync and fault reports into `DIR`")
	s.sceneFlags(c)
	return c
}

func (f *botFlags) check() error {
	f.session.Terms.Match.Seats = lockstep.Seats(f.players)
	_, err := lockstep.TermsFromJSON(f.session.Terms.JSON())
	return cmp.Or(f.settle(), err)
}

// botTerms returns what the bot proposes if the room is new.
func (s *session) botTerms(g game, flags botFlags) (terms lockstep.Terms, err error) {
	terms = flags.session.Terms
	terms.Match.Seed = s.seed.seed
	if flags.game != "" {
		whole := func(doc value.Value) (value.Value, error) { return doc, nil }
		if terms.Match.Game, err = readDocument(s, flags.game, whole); err != nil {
			return terms, err
		}
	}
	if flags.windowGiven {
		return terms, nil
	}
	// The room's own terms may be the only ones that build, so an error waits for them.
	if unsaved := unsavedIn(g, terms.Match); len(unsaved) > 0 {
		terms.Window = 0
		fmt.Fprintf(s.stderr, "proposing delay mode, as rollback needs a checkpoint from %s\n", document.Escape(strings.Join(unsaved, ", ")))
	}
	return terms, nil
}

func unsavedIn(g game, match kernel.Match) []string {
	w, err := g.build(match)
	if err != nil {
		return nil
	}
	return w.Unsaved()
}

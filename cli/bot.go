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

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/value"
)

type botFlags struct {
	client          client.Options
	session         lockstep.Options
	players         int
	ticks           tickCount
	seed            uint64
	game, reports   string
	wait, reconnect time.Duration
	windowGiven     bool
}

func (s *session) bot() *cobra.Command {
	flags := botFlags{ticks: 240}
	c := &cobra.Command{
		Use:   "bot SCENE",
		Short: "Play made-up commands in a relay's room, and print the final hash",
		Long: "Bot takes a seat in a room and plays seeded commands. The first to enter a room sets its terms:\n" +
			"--players, --delay, --window, --game, --reject-faults and --world-seed.",
		Example: "  molen bot scene.json --relay ws://127.0.0.1:7777 --room first --players 2 --ticks 240 --seed 1",
		Args:    cobra.MaximumNArgs(1),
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
	f, terms := c.Flags(), &flags.session.Terms
	f.StringVar(&flags.client.Relay, "relay", "ws://127.0.0.1:7777", "the relay's `URL`")
	f.StringVar(&flags.client.Room, "room", "", "the room's `NAME`")
	f.StringVar(&flags.client.Credential, "token", "", "the relay's `SECRET`, or a ticket (default: $MOLEN_TOKEN)")
	f.Var(&flags.ticks, "ticks", "stop at this tick of the match")
	f.Uint64Var(&flags.seed, "seed", 1, "the seed `N` of the commands; the world keeps its own")
	f.StringVar(&flags.session.Seat, "seat", "", "the `SEAT` to take, such as p2 (default: any that is free)")
	f.BoolVar(&flags.session.Spectator, "spectate", false, "take no seat, and only follow the match")
	f.BoolVar(&flags.session.Authority, "authority", false, "be the peer whose state is right in a desync")
	f.IntVar(&flags.players, "players", 2, "how many seats the match has, `N` from 2 to 16")
	f.IntVar(&terms.Delay, "delay", 2, "run a command `N` ticks after it is given")
	f.IntVar(&terms.Window, "window", 8, "predict at most `N` ticks; 0 never rolls back")
	f.Var((*fileName)(&flags.game), "game", "a `FILE` of the match's own JSON, such as map and teams")
	f.BoolVar(&terms.Match.RejectFaults, "reject-faults", false, "reject a command whose handler fails, and play on")
	f.Var((*fileName)(&flags.reports), "reports", "write desync and fault reports into `DIR`")
	f.DurationVar(&flags.wait, "wait", time.Minute, "how long to wait for the other players")
	f.DurationVar(&flags.reconnect, "reconnect", 10*time.Second, "how long to try to get a lost connection back")
	s.sceneFlags(c)
	return c
}

func (f *botFlags) check() error {
	switch {
	case f.client.Room == "":
		return errors.New("--room is needed")
	case f.players < 2 || f.players > 16:
		return fmt.Errorf("--players is %d; expected 2 to 16", f.players)
	case f.session.Spectator && f.session.Seat != "":
		return errors.New("--spectate takes no --seat")
	case f.wait <= 0 || f.reconnect < 0:
		return errors.New("--wait must be above 0, and --reconnect not below it")
	}
	f.client.Credential = cmp.Or(f.client.Credential, os.Getenv("MOLEN_TOKEN"))
	f.client.Reconnect = cmp.Or(f.reconnect, -1)
	f.session.Terms.Match.Seats = lockstep.Seats(f.players)
	_, err := lockstep.TermsFromJSON(f.session.Terms.JSON())
	return err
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

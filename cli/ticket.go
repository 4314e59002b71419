package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/lockstep/relay"
)

// soundTokenBytes is what HS256 asks of a key.
const soundTokenBytes = 32

type ticketFlags struct {
	relay.Ticket
	token, terms, from string
	seats              []string
	life               time.Duration
}

func ticketCommand(s *session) *cobra.Command {
	var f ticketFlags
	c := &cobra.Command{
		Use:   "ticket --room NAME {--seat SEAT | --seats SEATS | --spectator}",
		Short: "Sign a ticket for one machine's seats in one room of a relay",
		Long: "Prints a ticket, which a player gives in place of the relay's token and so never holds the secret.\n" +
			"The flags say what its bearer may do.",
		Example: `  molen ticket --token SECRET --room final --seat p1 --expires 2h`,
		RunE:    work(func(context.Context, []string) error { return signTicket(s, f) }),
	}
	takes(c, 0, 0)
	tokenFlag(c, &f.token, "")
	roomFlag(c, &f.Room, "")
	needs(c, "room")
	roleFlags(c, &f.Grant.Seat, &f.Grant.Spectator, &f.Grant.Authority)
	seatsFlag(c, &f.seats)
	termsFlag(c, &f.terms)
	matchSaveFlag(c, &f.from, "; it goes into the terms")
	c.Flags().DurationVar(&f.life, "expires", time.Hour, "let the bearer connect, and reconnect, for this `DURATION`")
	return c
}

func signTicket(s *session, f ticketFlags) error {
	switch f.token = token(f.token); {
	case f.token == "":
		return misusef("give the relay's --token, or set MOLEN_TOKEN")
	case !f.Grant.Spectator && f.Grant.Seat == "" && len(f.seats) == 0:
		return misusef("--seat or --spectator is needed")
	case f.from != "" && f.terms == "":
		return misusef("--from goes with --terms")
	case f.life < time.Second:
		return misusef("--expires is %v, and must be at least 1s", f.life)
	}
	if len(f.seats) > 0 {
		f.Grant = f.Grant.WithSeats(f.seats...)
	}
	if f.terms != "" {
		save, err := s.readSave(f.from)
		if err != nil {
			return err
		}
		terms, err := s.readTerms(f.terms, save)
		if err != nil {
			return err
		}
		f.Grant.Terms = &terms
	}
	f.Expires = time.Now().Add(f.life)
	signed, err := f.Sign(f.token)
	if err != nil {
		return err
	}
	if len(f.token) < soundTokenBytes {
		s.warn(fmt.Sprintf("a ticket lets its bearer test guesses at the token, which should be at least %d random bytes", soundTokenBytes))
	}
	_, err = fmt.Fprintln(s.stdout, signed)
	return err
}

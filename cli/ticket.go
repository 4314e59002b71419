package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/relay"
)

// soundTokenBytes is what HS256 asks of a key.
const soundTokenBytes = 32

type ticketFlags struct {
	relay.Ticket
	token, terms string
	life         time.Duration
}

func (s *session) ticket() *cobra.Command {
	var f ticketFlags
	c := &cobra.Command{
		Use:     "ticket --room NAME --seat SEAT",
		Short:   "Sign a ticket for one seat in one room of a relay",
		Example: "  molen ticket --token SECRET --room final --seat p1 --expires 2h",
		Args:    cobra.NoArgs,
		RunE:    work(func(context.Context, []string) error { return s.signTicket(f) }),
	}
	flags := c.Flags()
	flags.StringVar(&f.token, "token", "", "the relay's `SECRET` (default $MOLEN_TOKEN)")
	flags.StringVar(&f.Room, "room", "", "the room's `NAME`")
	flags.StringVar(&f.Grant.Seat, "seat", "", "the `SEAT` that the bearer may take")
	flags.BoolVar(&f.Grant.Spectator, "spectator", false, "the bearer may only watch")
	flags.BoolVar(&f.Grant.Authority, "authority", false, "the bearer may claim to be right in a desync")
	flags.Var((*fileName)(&f.terms), "terms", "bind the room to the terms in this JSON `FILE`")
	flags.DurationVar(&f.life, "expires", time.Hour, "the bearer can connect, and reconnect, for this `DURATION`")
	return c
}

func (s *session) signTicket(f ticketFlags) error {
	switch f.token = cmp.Or(f.token, os.Getenv("MOLEN_TOKEN")); {
	case f.token == "":
		return misuse{errors.New("give the relay's --token, or set MOLEN_TOKEN")}
	case f.Room == "" || f.Grant.Spectator == (f.Grant.Seat != ""):
		return misuse{errors.New("give --room, and either --seat or --spectator")}
	case f.life < time.Second:
		return misuse{fmt.Errorf("--expires is %v, and must be at least 1s", f.life)}
	}
	if f.terms != "" {
		terms, err := readDocument(s, f.terms, lockstep.TermsFromJSON)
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

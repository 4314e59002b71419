package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/value"
)

// connectionFlags say how a command reaches its room.
type connectionFlags struct {
	client          client.Options
	wait, reconnect time.Duration
}

func (f *connectionFlags) add(c *cobra.Command) {
	relayFlag(c, &f.client.Relay, "ws://"+defaultRelayAddress)
	roomFlag(c, &f.client.Room, "")
	tokenFlag(c, &f.client.Credential, "; a ticket will do")
	c.Flags().DurationVar(&f.wait, "wait", time.Minute, "give up if the match has not started after `DURATION`")
	c.Flags().DurationVar(&f.reconnect, "reconnect", 10*time.Second, "try for `DURATION` to get a lost connection back")
}

// settle completes the client's options, once the flags are parsed.
func (f *connectionFlags) settle() error {
	if f.wait <= 0 || f.reconnect < 0 {
		return errors.New("--wait must be above 0, and --reconnect not below it")
	}
	f.client.Credential = token(f.client.Credential)
	f.client.Reconnect = cmp.Or(f.reconnect, -1)
	return nil
}

// follow joins the room, and advances a match until it ends. Watch is called on the
// way, and may end it with an error.
func (f *connectionFlags) follow(ctx context.Context, s *session, match *lockstep.Session, watch func() error) error {
	f.client.OnAdvance = watch
	f.client.OnLost = func(err error) { s.say("%v; reconnecting", err) }
	c, err := client.Dial(ctx, f.client, match)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.Run(ctx)
}

// unrepeatable is the error for a [lockstep.Unrepeatable] report.
func unrepeatable(r lockstep.Report) error {
	return fmt.Errorf("the game is not repeatable: run again from a saved state, tick %d missed its own checksum\n"+
		"  → it keeps state that is not saved, or is not deterministic; \"molen check\" looks for both", r.Tick)
}

// readSave returns nil if no file is named.
func (s *session) readSave(file string) (*keyframe.Keyframe, error) {
	if file == "" {
		return nil, nil
	}
	return s.opener.Keyframe(file)
}

// readTerms reads the terms in a file, for a match that starts from the save if there is one.
func (s *session) readTerms(file string, save *keyframe.Keyframe) (lockstep.Terms, error) {
	return open.Document(s.opener, file, func(doc value.Value) (lockstep.Terms, error) {
		terms, err := lockstep.TermsFromJSON(doc)
		if err != nil || save == nil {
			return terms, err
		}
		return terms.From(save)
	})
}

// noWorld is the error for a session that has no world after waiting.
func (f *connectionFlags) noWorld(match *lockstep.Session) error {
	if save := match.Terms().Save; save != (lockstep.SaveID{}) {
		return fmt.Errorf("nobody brought the room's save within %v (--wait): it starts from %v", f.wait, save)
	}
	return fmt.Errorf("the room named no terms within %v (--wait)", f.wait)
}

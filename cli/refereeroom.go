package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/value"
)

// A follower is the referee's place in a room.
type follower struct {
	*session
	flags            refereeFlags
	terms            value.Value // the only ones accepted; undefined for any
	match            *lockstep.Session
	began            time.Time
	offered, entered bool
	defect           error // why the match can have no outcome
}

func (s *session) refereeRoom(ctx context.Context, args []string, flags refereeFlags) (outcome, error) {
	g, err := s.gameFor(args)
	if err != nil {
		return outcome{}, err
	}
	f := &follower{session: s, flags: flags, began: time.Now()}
	opts := lockstep.Options{Build: g.build, Spectator: true, Authority: true, CommandsOnly: true, End: flags.ticks}
	opts.OnReport = f.report
	if flags.terms != "" {
		if opts.Terms, err = readDocument(s, flags.terms, lockstep.TermsFromJSON); err != nil {
			return outcome{}, err
		}
		f.terms = opts.Terms.JSON()
	}
	if f.match, err = lockstep.NewSession(opts); err != nil {
		return outcome{}, err
	}
	flags.client.OnAdvance = f.watch
	flags.client.OnLost = func(err error) { f.say("%v; reconnecting", err) }
	c, err := client.Dial(ctx, flags.client, f.match)
	if err != nil {
		return outcome{}, err
	}
	defer c.Close()
	return f.conclude(c.Run(ctx))
}

// watch says how far things are, and gives up on a match that does not start.
func (f *follower) watch() error {
	if !f.offered && f.match.World() != nil {
		if err := f.checkTerms(); err != nil {
			return err
		}
		f.offered = true
		f.say("joining room %q as its referee", f.flags.client.Room)
	}
	if !f.entered && f.match.Playing() {
		f.entered = true
		f.say("following the match of %d seats", len(f.match.Terms().Match.Seats))
	}
	if !f.entered && time.Since(f.began) >= f.flags.wait {
		return fmt.Errorf("the match did not start within %v (--wait)", f.flags.wait)
	}
	return nil
}

// report only notes a rerun that went wrong. The referee stays to the end, since the
// players still need their authority.
func (f *follower) report(r lockstep.Report) {
	if r.Kind == lockstep.Unrepeatable && f.defect == nil {
		f.defect = unrepeatable(r)
		f.say("a rerun of tick %d missed its checksum, so there will be no outcome", r.Tick)
	}
}

func (f *follower) checkTerms() error {
	if rooms := f.match.Terms().JSON(); f.terms.Defined() && !value.Equal(rooms, f.terms) {
		return fmt.Errorf("the room's terms are not those of %s; they are %s", f.flags.terms, rooms)
	}
	return nil
}

// conclude gives an outcome only for a match that reached --ticks, or without that
// flag was ended by its players: a relay that shuts down has decided nothing.
func (f *follower) conclude(err error) (outcome, error) {
	w, end := f.match.World(), f.flags.ticks
	if dismissed, ok := errors.AsType[*lockstep.Dismissed](err); err != nil && (!ok || !dismissed.Over() || w == nil || w.Tick() == 0) {
		return outcome{}, errors.Join(err, f.defect)
	}
	if f.defect != nil {
		return outcome{}, f.defect
	}
	if w.Tick() < end {
		return outcome{}, fmt.Errorf("--ticks is %d, but the match ended at tick %d", end, w.Tick())
	}
	return outcome{world: w, disputed: f.match.Disputed()}, f.checkTerms()
}

package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/value"
)

// The terms that "molen bot" proposes too.
const (
	usualSize   = 2
	usualDelay  = 2
	usualWindow = 8
)

// A match is a world that a relay's room steps.
type match struct {
	session  *lockstep.Session
	client   *client.Client // nil until dialled
	dialled  chan dialled
	stopDial context.CancelFunc
	err      error // why dialling failed
	end      int64
	returned bool // the world may have missed changes of the controls, before this session or in a lost connection
}

type dialled struct {
	client *client.Client
	err    error
}

func (g *Game) startMatch() error {
	opts := g.options
	if opts.Fixture != nil {
		return badArgument("a fixture cannot be played in a room")
	} else if opts.Spectator && opts.Players > 1 {
		return badArgument("a spectator has no seat, and there are %d players", opts.Players)
	}
	var save *keyframe.Keyframe
	var err error
	if opts.Save != nil {
		if save, err = keyframe.Parse(opts.Save); err != nil {
			return badArgument("the save: %w", err)
		}
	}
	terms, err := g.proposedTerms(save)
	if err != nil {
		return kindError{ErrArgument, err}
	}
	m := &match{dialled: make(chan dialled, 1), end: opts.End, returned: opts.Key != ""}
	session := lockstep.Options{
		Build: opts.Build, Terms: terms, Save: save, Seats: opts.Seats, Spectator: opts.Spectator, End: opts.End,
		KeepSeats: opts.KeepSeats, Key: opts.Key,
		Feed: g.Feed, OnInput: g.sendControls, OnEvent: opts.OnEvent,
		OnReport: func(r lockstep.Report) { opts.Warn(fmt.Sprintf("the match at tick %d: %s", r.Tick, r.Kind)) },
	}
	if len(opts.Seats) == 0 && !opts.Spectator {
		session.Seats = make([]string, opts.Players)
	}
	if m.session, err = lockstep.NewSession(session); err != nil {
		return kindError{ErrArgument, err}
	}
	g.match = m
	m.dial(client.Options{Relay: opts.Relay, Room: opts.Room, Credential: opts.Token, OnLost: func(error) { m.returned = true }})
	return nil
}

func (g *Game) proposedTerms(save *keyframe.Keyframe) (lockstep.Terms, error) {
	opts := g.options
	setup := kernel.Match{Seed: opts.Seed, Seats: lockstep.Seats(cmp.Or(opts.Size, max(opts.Players, usualSize))), Game: opts.Game}
	if save != nil && opts.Size == 0 && len(save.Config().Match.Seats) > 0 {
		setup.Seats, setup.RejectFaults = save.Config().Match.Seats, save.Config().Match.RejectFaults
	}
	terms := lockstep.Terms{Match: setup, Delay: *cmp.Or(opts.Delay, new(usualDelay)), Window: *cmp.Or(opts.Window, new(usualWindow))}
	if opts.Window == nil {
		// The room's own terms may be the only ones that build, so an error waits for them.
		if w, err := opts.Build(setup); err == nil && len(w.Unsaved()) > 0 {
			terms.Window = 0
		}
	}
	return lockstep.TermsFromJSON(terms.JSON())
}

// dial does not wait. In a browser the socket opens only after the call has returned to JavaScript.
func (m *match) dial(opts client.Options) {
	ctx, stop := context.WithCancel(context.Background())
	m.stopDial = stop
	go func() {
		c, err := client.Dial(ctx, opts, m.session)
		if err == nil && ctx.Err() != nil {
			c.Close()
		}
		m.dialled <- dialled{c, err}
	}()
}

func (m *match) collect() {
	if len(m.dialled) > 0 {
		d := <-m.dialled
		m.client, m.err = d.client, d.err
	}
}

func (m *match) close() {
	m.stopDial()
	m.collect()
	if m.client != nil {
		m.client.Close()
	}
}

func (m *match) world() (*kernel.World, error) {
	if m.client == nil || m.session.World() == nil {
		return nil, ErrNotReady
	}
	return m.session.World(), nil
}

func (m *match) seat(player int) (string, error) {
	if _, err := m.world(); err != nil {
		return "", err
	}
	return m.seatOf(player), nil
}

// seatOf is "" for a spectator, and until the room has chosen.
func (m *match) seatOf(player int) string {
	if seats := m.session.Seats(); player < len(seats) {
		return seats[player]
	}
	return ""
}

func (m *match) submit(player int, commandType string, payload value.Value) (kernel.Command, error) {
	c, err := m.session.SubmitAs(m.seatOf(player), commandType, payload)
	if err != nil {
		return c, kindError{kernel.ErrRejected, err}
	}
	return c, nil
}

func (g *Game) sendControls(tick int64) {
	for player, keys := range g.players {
		if g.match.returned {
			_ = keys.Resync(g.match.session.World()) // only its seqs can fail, and the session gives its own
		}
		for _, c := range keys.Commands(tick) {
			if _, err := g.match.submit(player, c.Type, c.Payload); err != nil {
				g.options.Warn(fmt.Sprintf("a command of the type %q was not sent: %v", c.Type, err))
			}
		}
	}
	g.match.returned = false
}

// Roster returns who is in the room, and the key to come back with.
func (g *Game) Roster() (roster lockstep.Roster, key string) {
	if g.match == nil || g.match.client == nil {
		return roster, ""
	}
	return g.match.session.Roster(), g.match.session.Key()
}

// Disconnect closes the connection to a room without leaving its match. The game gets no
// $leave for a while, so it is told that the controls are at rest.
func (g *Game) Disconnect() {
	if g.match != nil && g.match.client != nil {
		g.ReleaseAll()
		g.match.client.Disconnect()
	}
}

func (m *match) advance(maxTicks int) error {
	m.collect()
	err := m.err
	if m.client != nil {
		m.session.SetMaxTicks(maxTicks)
		err = m.client.Advance()
	}
	if _, faulted := errors.AsType[*kernel.Fault](err); err != nil && !faulted {
		return kindError{ErrEnded, err}
	}
	return err
}

func (m *match) progress() Progress {
	w, err := m.world()
	if err != nil {
		return Progress{End: m.end, Connected: m.client != nil && m.client.Connected()}
	}
	s := m.session
	return Progress{
		Tick: w.Tick(), Confirmed: s.Confirmed(), End: m.end, TickRate: w.TickRate(), Seats: len(s.Terms().Match.Seats), Stats: s.Stats(),
		Ready: true, Playing: s.Playing(), Connected: m.client.Connected(), Finished: s.Finished(), Disputed: s.Disputed(),
	}
}

package wasm

import (
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/value"
)

type matchOptions struct {
	Relay, Room, Token, Seat string
	Spectator, Events        bool
	End                      int64

	// Proposed to a room that has no terms yet.
	Players, Delay, Window *int
	Seed, Game             value.Value
}

// A match is a world that a relay's room steps.
type match struct {
	*view
	session  *lockstep.Session
	client   *client.Client // nil until dialled
	dialled  chan dialled
	stopDial context.CancelFunc
	err      error // why dialling failed
}

type dialled struct {
	client *client.Client
	err    error
}

func newMatch(v *view, opts matchOptions) (handle, error) {
	terms, err := opts.terms(v)
	if err != nil {
		return nil, err
	}
	m := &match{view: v, dialled: make(chan dialled, 1)}
	if v.keys, err = input.New(v.scene.Input(), "player"); err != nil { // the session puts the seat in its place
		return nil, err
	}
	session := lockstep.Options{
		Build: v.scene.Quiet().Build, Terms: terms, Seat: opts.Seat, Spectator: opts.Spectator, End: opts.End, OnInput: m.input,
		OnReport: func(r lockstep.Report) { v.warn(fmt.Sprintf("the match at tick %d: %s", r.Tick, r.Kind)) },
	}
	v.keepsEvents = opts.Events
	if v.keepsEvents {
		session.OnEvent = func(e lockstep.Event) {
			v.keep(e.Tick, e.Type, e.Payload,
				value.M("status", value.String(string(e.Status))), value.M("id", value.Int(e.ID)), value.M("first", value.Bool(e.First)))
		}
	}
	if m.session, err = lockstep.NewSession(session); err != nil {
		return nil, err
	}
	m.dial(client.Options{Relay: opts.Relay, Room: opts.Room, Credential: opts.Token})
	return m, nil
}

// terms has the defaults of "molen bot".
func (o matchOptions) terms(v *view) (lockstep.Terms, error) {
	or := func(given *int, usual int) int {
		if given != nil {
			return *given
		}
		return usual
	}
	players := or(o.Players, 2)
	if players < 2 || players > 16 {
		return lockstep.Terms{}, fmt.Errorf("players is %d; expected 2 to 16", players)
	}
	setup := kernel.Match{Seed: value.Merge(v.seed, o.Seed), Seats: lockstep.Seats(players), Game: o.Game}
	window := 8
	if o.Window == nil {
		// The room's own terms may be the only ones that build, so an error waits for them.
		if w, err := v.scene.Quiet().Build(setup); err == nil && len(w.Unsaved()) > 0 {
			window = 0
		}
	}
	return lockstep.TermsFromJSON(lockstep.Terms{Match: setup, Delay: or(o.Delay, 2), Window: or(o.Window, window)}.JSON())
}

// dial does not wait, since the socket opens only after this call has returned to JavaScript.
func (m *match) dial(opts client.Options) {
	ctx, stop := context.WithCancel(context.Background())
	m.stopDial = stop
	go func() { //dmath:allow the room decides the order of commands
		c, err := client.Dial(ctx, opts, m.session) //dmath:allow time decides when ticks run, and never what they do
		if err == nil && ctx.Err() != nil {
			c.Close() //dmath:allow time decides when ticks run, and never what they do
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

func (m *match) free() {
	m.stopDial()
	m.collect()
	if m.client != nil {
		m.client.Close() //dmath:allow time decides when ticks run, and never what they do
	}
}

func (m *match) input(tick int64) {
	for _, c := range m.keys.Commands(tick) {
		if _, err := m.session.Submit(c.Type, c.Payload); err != nil {
			m.warn(fmt.Sprintf("a command of the type %q was not sent: %v", c.Type, err))
		}
	}
}

func (m *match) call(method string, argument value.Value) ([]byte, error) {
	switch {
	case method == "advance":
		return m.advance()
	case m.client == nil || m.session.World() == nil:
		return nil, errors.New("the room has not named its terms yet")
	case method == "submit":
		commandType := argument.Get("type")
		if commandType.Kind() != value.KindString {
			return nil, value.Mismatch("a command, such as {type, payload}", argument)
		}
		c, err := m.session.Submit(commandType.Text(), value.Merge(value.Null(), argument.Get("payload")))
		return c.JSON().AppendJSON(nil), err
	}
	return m.view.call(m.session.World(), method, argument)
}

// advance answers null until there is a world.
func (m *match) advance() ([]byte, error) {
	m.collect()
	if m.client == nil {
		return nil, m.err
	}
	s := m.session
	if err := m.client.Advance(); err != nil || s.World() == nil { //dmath:allow time decides when ticks run, and never what they do
		return nil, err
	}
	return value.Object(
		value.M("seat", value.String(s.Seat())), value.M("seats", value.Int(len(s.Terms().Match.Seats))),
		value.M("tick", value.Int(s.World().Tick())), value.M("confirmed", value.Int(s.Confirmed())),
		value.M("connected", value.Bool(m.client.Connected())), value.M("playing", value.Bool(s.Playing())),
		value.M("finished", value.Bool(s.Finished())), value.M("disputed", value.Bool(s.Disputed())),
		value.M("heals", value.Int(s.Stats().Heals)), value.M("rollbacks", value.Int(s.Stats().Rollbacks)),
		value.M("roundTripMs", value.Int(s.Stats().RoundTrip.Milliseconds())),
	).AppendJSON(nil), nil
}

package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

// maxBacklog bounds the frames that have arrived and not been run.
const maxBacklog = 1 << 20

var errProtocol = errors.New("the room broke the protocol")

// handle takes one message from the room.
func (s *Session) handle(now time.Duration, message wire.Message) error {
	switch m := message.(type) {
	case wire.Bye:
		return s.dismissed(m.Reason)
	case wire.Offer:
		s.nextPing = now + pingInterval // the answer is the sign of life during a long join
		return s.accept(m.Terms)
	}
	if s.line == nil {
		return fmt.Errorf("%w: it named no terms", errProtocol)
	}
	switch m := message.(type) {
	case wire.Welcome:
		return s.enter(m)
	case wire.Frame:
		return s.takeFrame(m)
	case wire.Standing:
		if !s.started {
			s.started, s.pace = s.welcomed, newPacer(now, s.line.world.TickRate())
		}
		s.line.agreed, s.line.settled, s.disputed = m.Agreed, m.Settled, m.Disputed
	case wire.Want:
		s.giveState(m.Tick)
	case wire.State:
		return s.takeState(m)
	case wire.Pong:
		if trip := max(now-time.Duration(m.Stamp), 1); s.stats.RoundTrip == 0 {
			s.stats.RoundTrip = trip
		} else {
			s.stats.RoundTrip += (trip - s.stats.RoundTrip) / 4
		}
	default:
		return fmt.Errorf("%w: it sent a %T", errProtocol, m)
	}
	return nil
}

// accept builds the world for the room's terms, unless the session is coming back.
func (s *Session) accept(doc value.Value) error {
	terms, err := TermsFromJSON(doc)
	if err != nil {
		return fmt.Errorf("the room's terms: %w", err)
	}
	if s.line == nil || !value.Equal(terms.JSON(), s.terms.JSON()) {
		if s.line, err = newTimeline(s.opts, terms, &s.stats); err != nil {
			return err
		}
		s.terms = terms
	}
	w := s.line.world
	if unsaved := w.Unsaved(); len(unsaved) > 0 && terms.Window > 0 {
		return fmt.Errorf(`rollback needs all state in snapshots, and %s declares no checkpoint: declare "checkpoint": "state", or play with a window of 0`,
			strings.Join(unsaved, " and "))
	}
	s.line.dropUnconfirmed()
	s.out.Add(wire.Ready{
		Identity: roomIdentity(w), Seed: w.Seed(), TickRate: int64(w.TickRate()),
		ChecksumVersion: kernel.ChecksumVersion, Restorable: s.line.restorable, Have: s.line.lastAgreed(),
	})
	return nil
}

func (s *Session) enter(m wire.Welcome) error {
	if s.welcomed || m.Tick < s.line.first || m.Tick > s.line.confirmed {
		return fmt.Errorf("%w: it starts at tick %d, and the world is at %d", errProtocol, m.Tick, s.line.confirmed)
	}
	s.welcomed, s.seat, s.key, s.seq, s.epoch = true, m.Seat, m.Key, m.Seq, m.Epoch
	s.sent, s.checked, s.nextFrame, s.nextPing = s.line.confirmed, m.Tick, m.Tick, 0
	return nil
}

func (s *Session) takeFrame(m wire.Frame) error {
	if !s.welcomed || m.Tick != s.nextFrame || m.Tick-s.line.confirmed >= maxBacklog {
		return fmt.Errorf("%w: it sent tick %d, and %d was next", errProtocol, m.Tick, s.nextFrame)
	}
	s.nextFrame++
	if m.Tick < s.line.received() {
		return nil // it came over an earlier connection too
	}
	var commands []kernel.Command
	for _, c := range m.Commands {
		if c.Seat >= len(s.terms.Match.Seats) {
			return fmt.Errorf("%w: there is no seat %d", errProtocol, c.Seat)
		}
		commands = append(commands, kernel.Command{Source: s.terms.Match.Seats[c.Seat], Seq: c.Seq, Tick: m.Tick, Type: c.Type, Payload: c.Payload})
	}
	s.hadOthers = s.hadOthers || anotherJoined(commands, s.seat)
	s.line.receive(commands)
	s.pace.noteLead(m.Lead)
	return nil
}

// anotherJoined reports whether a tick's commands leave a player other than own newly
// in its seat.
func anotherJoined(commands []kernel.Command, own string) bool {
	for i, c := range commands {
		leaves := func(later kernel.Command) bool { return later.Source == c.Source && later.Type == kernel.Leave }
		if c.Type == kernel.Join && c.Source != own && !slices.ContainsFunc(commands[i:], leaves) {
			return true
		}
	}
	return false
}

// dismissed first runs what was confirmed, so that a spectator sees the end.
func (s *Session) dismissed(reason string) error {
	if s.opts.CommandsOnly && !s.welcomed && s.key != "" && reason == roomOverReason {
		return fmt.Errorf("the match ended while this peer was reconnecting, and it has only the first %d ticks", s.Confirmed())
	}
	if s.welcomed {
		if err := s.line.reconcile(); err != nil {
			return err
		}
		for s.line.present() < min(s.line.received(), s.end()) && s.line.canRun() {
			if err := s.line.run(); err != nil {
				return err
			}
		}
		if s.line.fault != nil {
			return s.reportFault()
		}
	}
	return &Dismissed{reason}
}

// sendChecks sends the checksums of the ticks confirmed since its last call.
func (s *Session) sendChecks() {
	checks := wire.Checks{Epoch: s.epoch}
	for ; s.checked < s.line.confirmed; s.checked++ {
		if !s.terms.checks(s.checked + 1) {
			continue
		}
		if len(checks.Sums) == 0 {
			checks.Tick = s.checked
		}
		s.stats.Checks++
		checks.Sums = append(checks.Sums, s.line.entry(s.checked).sum)
		if len(checks.Sums) == wire.MaxChecks {
			s.out.Add(checks)
			checks.Sums = nil
		}
	}
	if len(checks.Sums) > 0 {
		s.out.Add(checks)
	}
}

// roomIdentity leaves out the details, which decide nothing and might not fit a packet.
func roomIdentity(w *kernel.World) value.Value {
	identity := w.Identity()
	identity.Details = value.Value{}
	return identity.JSON()
}

package lockstep

import (
	"errors"
	"fmt"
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
	case wire.Pong:
		if s.offered {
			s.stats.noteRoundTrip(max(now-time.Duration(m.Stamp), 1))
			return nil
		}
	case wire.State:
		if m.Purpose == wire.Start {
			return s.takeSave(m.Data, m.More)
		}
	}
	if s.line == nil {
		return fmt.Errorf("%w: it named no terms", errProtocol)
	}
	switch m := message.(type) {
	case wire.Seated:
		s.seated = append(s.seated, m)
		if len(s.seated) >= len(s.seats) {
			return fmt.Errorf("%w: it gave more seats than were asked for", errProtocol)
		}
	case wire.Roster:
		s.roster = m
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
	default:
		return fmt.Errorf("%w: it sent a %T", errProtocol, m)
	}
	return nil
}

func (s *Stats) noteRoundTrip(trip time.Duration) {
	if s.RoundTrip == 0 {
		s.RoundTrip = trip
	}
	s.RoundTrip += (trip - s.RoundTrip) / 4
}

// accept takes the room's terms. A session that is coming back keeps its world.
func (s *Session) accept(doc value.Value) error {
	terms, err := TermsFromJSON(doc)
	if err != nil {
		return fmt.Errorf("the room's terms: %w", err)
	}
	if err := s.opts.checkStart(terms.Save); err != nil {
		return err
	}
	if s.welcomed {
		return fmt.Errorf("%w: it named its terms twice", errProtocol)
	}
	if s.line != nil && !value.Equal(terms.JSON(), s.terms.JSON()) {
		s.line = nil
	}
	if s.save != nil && s.save.id != terms.Save {
		s.save = nil
	}
	s.terms, s.offered, s.awaitsSave = terms, true, s.save == nil && terms.Save != SaveID{}
	if s.awaitsSave {
		return nil
	}
	return s.getReady()
}

// getReady builds the world, if there is none, and describes it to the room.
func (s *Session) getReady() error {
	if s.line == nil {
		line, err := newTimeline(s.opts, s.terms, s.save, &s.stats)
		if err != nil {
			return err
		}
		s.line = line
	}
	w := s.line.world
	if unsaved := w.Unsaved(); len(unsaved) > 0 && s.terms.Window > 0 {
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
	if !s.opts.Spectator {
		given := append([]wire.Seated{{Seat: m.Seat, Seq: m.Seq}}, s.seated...)
		if len(given) != len(s.seats) {
			return fmt.Errorf("%w: it gave %d seats, and %d were asked for", errProtocol, len(given), len(s.seats))
		}
		s.seqs = make([]int64, len(given))
		for i, seat := range given {
			s.seats[i], s.seqs[i] = seat.Seat, seat.Seq
		}
	}
	s.welcomed, s.key, s.epoch = true, m.Key, m.Epoch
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
	s.noteOthers(m.Tick, commands)
	s.line.receive(commands)
	s.pace.noteLead(m.Lead)
	return nil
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
	if !s.offered && strings.HasSuffix(reason, "and the room speaks version 1") {
		reason += ": several seats in one session, kept seats and a save to start from need a newer relay"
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

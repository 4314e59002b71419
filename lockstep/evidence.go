package lockstep

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/matchfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// ReportKind says what a [Report] is of.
type ReportKind string

// The kinds.
const (
	Healed   ReportKind = "healed"   // this peer differed, took another's state and plays on
	Disputed ReportKind = "disputed" // peers differ, and the room cannot say who is right
	Faulted  ReportKind = "faulted"  // a confirmed tick ended in an error
)

// A Report is a recording of what went wrong, for "molen replay".
type Report struct {
	Kind ReportKind
	Tick int64
	File []byte // a *.mrec
}

// stateAt returns the state at a confirmed tick: as it was if a snapshot has it,
// and otherwise as running the ticks again gives it. It is nil if neither can.
func (t *timeline) stateAt(tick int64) *keyframe.Keyframe {
	from := t.moments.latest(tick)
	if from == nil || tick < t.first || tick > t.confirmed {
		return nil
	}
	if !t.restorable { // a restore could upset the scripts' variables, so it is the last resort
		w, err := t.build(t.terms.Match)
		if err == nil && t.repeat(w, tick, nil) == nil && (tick == 0 || from.Tick() < tick || w.Checksum() == t.entry(tick-1).sum) {
			k, _ := keyframe.Take(w)
			return k
		}
		if from.Tick() < tick {
			return nil
		}
	}
	var present kernel.Snapshot
	if t.world.Snapshot(&present) != nil {
		return nil
	}
	defer func() { _ = t.world.Restore(&present) }() // it is of this world, between steps
	if t.world.Restore(from) != nil || t.repeat(t.world, tick, nil) != nil {
		return nil
	}
	k, _ := keyframe.Take(t.world)
	return k
}

// excerpt returns the room's ticks from one up to another, with the state before.
func (t *timeline) excerpt(from, until int64) matchfile.Run {
	run := matchfile.Run{Header: matchfile.HeaderOf(t.world)}
	if from = max(from, t.first); !t.restorable {
		from = 0
	}
	if from > 0 {
		run.Start = t.stateAt(from)
	}
	for tick := from; tick < until; tick++ {
		run.Ticks = append(run.Ticks, t.entry(tick).commands)
	}
	return run
}

// adopt makes another peer's state the first of the timeline.
func (t *timeline) adopt(k *keyframe.Keyframe, tick int64, sum uint64) error {
	if k == nil || k.Tick() != tick {
		return errors.New("no other peer could give it")
	}
	if err := k.Load(t.world); err != nil {
		return err
	}
	if t.world.Checksum() != sum {
		return errors.New("it does not have the checksum that the peers agreed on")
	}
	if tick >= t.first && tick <= t.received() {
		t.log = t.log[tick-t.first:]
	} else {
		t.log = nil
	}
	t.first, t.confirmed, t.guesses, t.barred, t.fault = tick, tick, nil, -1, nil
	t.moments.dropAfter(-1)
	return t.moments.take(t.world)
}

// heal replaces the state at a tick, and runs up to the present again. A game that
// cannot load a state starts from a new world.
func (t *timeline) heal(k *keyframe.Keyframe, tick int64, sum uint64) (err error) {
	until := t.present()
	if t.restorable {
		err = t.adopt(k, tick, sum)
	} else {
		t.confirmed, err = 0, t.rebuild()
	}
	if err != nil {
		return err
	}
	return t.runAgain(until)
}

func (s *Session) giveState(tick int64) {
	for data, more := packParcel(s.line.stateAt(tick)), true; more; {
		n := min(len(data), wire.MaxPiece)
		more = n < len(data)
		s.out.Add(wire.State{Purpose: wire.Answer, Tick: tick, More: more, Data: data[:n]})
		data = data[n:]
	}
}

func (s *Session) takeState(m wire.State) error {
	switch {
	case s.opts.CommandsOnly && m.Purpose == wire.Join:
		return fmt.Errorf("it is too late to follow the match on its commands alone: the room offers only a peer's state of tick %d", m.Tick)
	case s.opts.CommandsOnly && m.Purpose == wire.Heal:
		return fmt.Errorf("by tick %d the other peers had agreed on a state that the match's commands do not give", m.Tick)
	}
	if s.arriving = append(s.arriving, m.Data...); len(s.arriving) > maxParcelBytes {
		return fmt.Errorf("%w: it sent a state of over %d bytes", errProtocol, maxParcelBytes)
	}
	if m.More {
		return nil
	}
	other := unpackParcel(s.arriving)
	s.arriving, other.Name, other.Checksum = nil, m.From, m.Sum
	if m.Purpose == wire.Join && !s.welcomed {
		s.line.retreat()
		if err := s.line.adopt(other.State, m.Tick, m.Sum); err != nil {
			return fmt.Errorf("joining with the state at tick %d: %w", m.Tick, err)
		}
		return nil
	}
	if m.Tick <= s.line.first || m.Tick > s.line.confirmed {
		return fmt.Errorf("%w: it sent a state for tick %d", errProtocol, m.Tick)
	}
	if err := s.reportDesync(m.Tick, other, m.Purpose == wire.Dispute); err != nil || m.Purpose == wire.Dispute {
		return err
	}
	s.stats.Heals++
	s.epoch, s.checked = m.Epoch, m.Tick
	if err := s.line.heal(other.State, m.Tick, m.Sum); err != nil {
		return fmt.Errorf("healing with the state at tick %d: %w", m.Tick, err)
	}
	return nil
}

func (s *Session) reportDesync(at int64, other matchfile.Peer, disputed bool) error {
	if s.opts.OnReport == nil {
		return nil
	}
	own := thisPeer(s.line.stateAt(at))
	if own.Name, own.Checksum = s.seat, s.line.entry(at-1).sum; s.opts.Spectator {
		own.Name = "spectator"
	}
	file, err := matchfile.Desync(s.line.excerpt(min(s.line.lastAgreed(), at-int64(s.terms.CheckEvery)), at), own, other, disputed)
	if err != nil {
		return fmt.Errorf("reporting the desync of tick %d: %w", at-1, err)
	}
	report := Report{Healed, at - 1, file}
	if disputed {
		report.Kind = Disputed
	}
	s.opts.OnReport(report)
	return nil
}

// judgeFault ends the session for the fault of a confirmed tick, but only once the
// state before it is known to be right: a wrong one is healed instead.
func (s *Session) judgeFault() error {
	if s.line.fault == nil || s.line.agreed < s.terms.lastCheck(s.line.confirmed) {
		return nil
	}
	return s.reportFault()
}

func (s *Session) reportFault() error {
	if tick := s.line.confirmed; s.opts.OnReport != nil {
		file, err := matchfile.Fault(s.line.excerpt(s.terms.lastCheck(tick), tick+1), s.line.fault)
		if err != nil {
			return errors.Join(s.line.fault, err)
		}
		s.opts.OnReport(Report{Faulted, tick, file})
	}
	return s.line.fault
}

package lockstep

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/format/matchfile"
)

// ReportKind says what a [Report] is of.
type ReportKind string

// The kinds.
const (
	Healed   ReportKind = "healed"   // this peer differed, took another's state and plays on
	Disputed ReportKind = "disputed" // peers differ, and the room cannot say who is right
	Faulted  ReportKind = "faulted"  // a confirmed tick ended in an error
	// Unrepeatable says that ticks were run again, to give another peer a past state,
	// and missed their own checksum: the game is not deterministic, or keeps state that
	// is not saved. No state was given, and this peer's own world was not touched.
	Unrepeatable ReportKind = "unrepeatable"
)

// A Report is a recording of what went wrong, for "molen replay".
type Report struct {
	Kind ReportKind
	Tick int64
	File []byte // a *.mrec; nil if the kind is Unrepeatable
}

func (s *Session) reportDesync(at int64, other matchfile.Peer, disputed bool) error {
	if s.opts.OnReport == nil {
		return nil
	}
	state, _ := s.line.stateAt(at) // a wrong state may be lost, and the report says so
	own := thisPeer(state)
	own.Name, own.Checksum = cmp.Or(peerName(s.seats), "spectator"), s.line.entry(at-1).sum
	var file []byte
	run, err := s.line.excerpt(min(s.line.lastAgreed(), at-int64(s.terms.CheckEvery)), at)
	if err == nil {
		file, err = matchfile.Desync(run, own, other, disputed)
	}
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

// endOnFault ends the session for the fault of a confirmed tick, but only once the
// state before it is known to be right: a wrong one is healed instead. A session
// that takes no state does not wait, since a reconnection would run the tick again.
func (s *Session) endOnFault() error {
	if s.line.fault == nil || !s.opts.CommandsOnly && s.line.agreed < s.terms.lastCheck(s.line.confirmed) {
		return nil
	}
	return s.reportFault()
}

func (s *Session) reportFault() error {
	if tick := s.line.confirmed; s.opts.OnReport != nil {
		var file []byte
		run, err := s.line.excerpt(s.terms.lastCheck(tick), tick+1)
		if err == nil {
			file, err = matchfile.Fault(run, s.line.fault)
		}
		if err != nil {
			return errors.Join(s.line.fault, err)
		}
		s.opts.OnReport(Report{Faulted, tick, file})
	}
	return s.line.fault
}

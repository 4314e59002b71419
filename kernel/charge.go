package kernel

import (
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/value"
)

// Charge makes the running script pay for work that Go does on its behalf, so that
// a loop over a costly verb meets the limit on steps in seconds. Charge a step for
// about 250 ns of work, and return the error at once: it is [ErrLimit] or
// [ErrInterrupted], and no script can catch it.
//
// A charge can fault the world, so it must be the same on every peer. Count it from
// the state and the arguments, never from a clock or from what a cache holds.
//
// While no script is running, Charge costs nothing and only asks [Config].Interrupt.
// A long system can call it with 0 for that.
func (w *World) Charge(steps int64) error {
	w.mustBeUnsealed()
	if w.meter.Running() {
		return w.meter.Pay(max(steps, 0))
	}
	return w.pollInterrupt()
}

// What the kernel itself charges.
const (
	stepsPerVerb        = 8
	stepsPerCheckedPart = 2  // of a component with a schema
	membersPerStep      = 16 // of one without, which a patch copies
)

// chargeWrite pays for checking and storing the scratch value of a component that
// is not flat. A small patch of a large one costs as much as the whole.
func (s *store) chargeWrite() error {
	w := s.world
	if s.flat || !w.meter.Running() {
		return nil
	}
	if s.shape != jsonShape {
		return w.Charge(work.Size(s.shape.Encode(s.scratch, &w.names)) / 2)
	}
	data := *(*value.Value)(s.scratch)
	if s.check == nil {
		return w.Charge(int64(data.Len() / membersPerStep))
	}
	err := w.Charge(stepsPerCheckedPart * work.Size(data))
	if err == nil && s.metered.CheckSteps != nil {
		err = w.Charge(s.metered.CheckSteps(data))
	}
	return err
}

// countWrite tells the models of indexes about a write that a script has caused.
func (s *store) countWrite(added bool) {
	if !s.world.meter.Running() {
		return
	}
	s.metered.Writes++
	if added {
		s.metered.Additions++
	}
}

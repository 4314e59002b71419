package kernel

import (
	"errors"
	"fmt"
)

// ErrInterrupted is wrapped, beside the error of [Config].Interrupt, by the error
// of a step that was stopped from outside. That is no *[Fault], and says nothing
// about the game. But the tick is half done, so the world refuses to step or to be
// saved until it is restored.
var ErrInterrupted = errors.New("interrupted")

// pollInterrupt asks the host whether to stop. Inside a step it keeps the answer,
// so that code which drops the error cannot turn it into a result or a fault.
func (w *World) pollInterrupt() error {
	if w.interrupt == nil || w.interrupted != nil {
		return w.interrupted
	}
	cause := w.interrupt()
	if cause == nil {
		return nil
	}
	err := fmt.Errorf("%w in tick %d: %w", ErrInterrupted, w.tick, cause)
	if w.stepping {
		w.interrupted = err
	}
	return err
}

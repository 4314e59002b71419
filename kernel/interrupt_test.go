package kernel_test

import (
	"context"
	"errors"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func mustBeInterrupt(t *testing.T, err error) {
	t.Helper()
	if _, isFault := errors.AsType[*kernel.Fault](err); isFault || !errors.Is(err, kernel.ErrInterrupted) || !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interrupt that is no fault", err)
	}
}

func TestAnInterruptEndsAStepUntilARestore(t *testing.T) {
	var cause error
	w := must.Get(kernel.New(kernel.Config{Interrupt: func() error { return cause }}))
	var before kernel.Snapshot
	must.Do(w.Snapshot(&before))
	pressed := false
	must.Do(w.AddSystem("long", func(*kernel.Tick) error {
		if !pressed {
			pressed, cause = true, context.Canceled
		}
		_ = w.Charge(0) // dropping the error does not help
		return nil
	}))
	mustBeInterrupt(t, w.Step())
	cause = nil
	mustBeInterrupt(t, w.Step())
	_, err := w.Save()
	mustBeInterrupt(t, err)

	must.Do(w.Restore(&before))
	if err := w.Step(); err != nil || w.Tick() != 1 {
		t.Errorf("after a restore: tick %d, %v", w.Tick(), err)
	}
}

func TestAnInterruptedDryRunRejectsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config := kernel.Config{Interrupt: ctx.Err, Match: kernel.Match{RejectFaults: true}}
	w := must.Get(kernel.New(config, kernel.Plugin{Name: "game", Commands: []kernel.CommandType{kernel.DefineCommandJSON("go", nil)}}))
	must.Get(w.OnCommand("go", func(*kernel.Tick, *kernel.Delivery) error {
		cancel()
		return w.Charge(0)
	}))
	w.On("command-rejected", func(*kernel.Event) error {
		t.Error("the command was rejected")
		return nil
	})
	mustBeInterrupt(t, w.Step(kernel.Command{Type: "go", Source: "p1", Seq: 1, Payload: value.Null()}))
}

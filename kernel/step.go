package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/molen-sim/molen/internal/state/fpenv"
	"github.com/molen-sim/molen/value"
)

// A Tick is what a system or a command handler is given.
type Tick struct {
	World  *World
	Number int64
	Dt     float64
	Rand   *Rand
}

// A Phase is a part of a step. Systems run by phase, then by ascending
// priority, then in the order they were added.
type Phase uint8

// The phases, in order. The commands that are due run before all of them.
const (
	PhaseCommands Phase = iota
	PhaseUpdate
	PhasePhysics
	PhaseLate
)

type system struct {
	name     string
	phase    Phase
	priority float64
	run      func(*Tick) error
	needed   func() bool // nil if it always runs
}

// The schedule is the systems, and how far the world has got in running them.
type schedule struct {
	systems     []*system // replaced, never changed, so that a step can keep its list
	current     Tick
	fault       error // a *Fault, or an interrupt
	interrupted error // what Config.Interrupt said in this step
}

// AddSystem adds a system to [PhaseUpdate], at priority 0.
func (w *World) AddSystem(name string, run func(t *Tick) error) error {
	return w.AddSystemAt(PhaseUpdate, 0, name, run)
}

// AddSystemAt adds a system, from the next step on. Its name must be new.
func (w *World) AddSystemAt(phase Phase, priority int, name string, run func(t *Tick) error) error {
	return w.AddSystemWhen(nil, phase, priority, name, run)
}

// AddSystemWhen is [World.AddSystemAt] for a system that is passed over whenever needed,
// which must depend only on state, says that it has nothing to do. It is not among the
// systems of the world's [Identity], so a game that never needs it shows no sign of it.
func (w *World) AddSystemWhen(needed func() bool, phase Phase, priority int, name string, run func(t *Tick) error) error {
	if name == "" || slices.Contains(w.Systems(), name) {
		return fmt.Errorf("a system needs a name of its own, and %q is not one", name)
	}
	w.schedule.add(&system{name, phase, float64(priority), run, needed})
	return nil
}

func (s *schedule) add(added *system) *system {
	s.systems = append(slices.Clone(s.systems), added)
	slices.SortStableFunc(s.systems, func(a, b *system) int {
		return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.priority, b.priority))
	})
	return added
}

// Systems returns the names of the systems in the order they run.
func (w *World) Systems() []string {
	names := make([]string, len(w.schedule.systems))
	for i, s := range w.schedule.systems {
		names[i] = s.name
	}
	return names
}

// A Fault is an error that ended a step. The step's queued changes are dropped,
// its other writes stay, and the world refuses to step until it is restored.
type Fault struct {
	Tick   int64
	System string // "" outside the systems, as in a command handler
	Err    error
}

func (f *Fault) Error() string {
	if f.System == "" {
		return fmt.Sprintf("tick %d: %v", f.Tick, f.Err)
	}
	return fmt.Sprintf("tick %d, system %q: %v", f.Tick, f.System, f.Err)
}

func (f *Fault) Unwrap() error { return f.Err }

// A Panic is the error for Go code that panicked inside a world.
type Panic struct {
	Value any
	Stack []byte // not part of the message, which is the same on every machine
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v", p.Value) }

func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// guard turns a panic into an error.
func (w *World) guard(run func() error) (err error) {
	depth := w.events.depth
	defer func() {
		if r := recover(); r != nil {
			err, w.events.depth = &Panic{r, debug.Stack()}, depth
		}
	}()
	return run()
}

// Fault returns the error that stops the world from stepping, or nil. It is a
// *[Fault], unless the step was interrupted: see [ErrInterrupted].
func (w *World) Fault() error { return w.schedule.fault }

// Step runs one tick: the commands that are due, and then each system, with a
// flush after each. An error from them is a *[Fault].
//
// The handed commands run in this tick too, whatever tick they name, without
// entering the queue. One that is not valid is rejected before the tick begins,
// and with [Match].RejectFaults so is any command whose handler would fail.
func (w *World) Step(handed ...Command) error {
	w.storage.MustBeOutsidePass()
	switch {
	case w.storage.Deferring || w.events.depth > 0:
		return errors.New("a system or a listener cannot step the world")
	case w.schedule.fault != nil:
		return w.schedule.fault
	case w.tick >= value.MaxInteger:
		return errors.New("the tick counter has run out")
	}
	if err := fpenv.Check(); err != nil {
		return w.fail("", err)
	}
	if err := w.admit(handed); err != nil {
		return err
	}
	if w.config.Match.RejectFaults {
		if err := w.rejectFaults(); err != nil {
			return err
		}
	}
	w.observers.enter(Scope{Kind: ScopeStep})
	defer w.observers.leave(Scope{Kind: ScopeStep})
	w.storage.Deferring, w.storage.Destroyed = true, w.storage.Destroyed[:0]
	w.schedule.current = Tick{w, w.tick, w.dt, &w.rand}
	systems := w.schedule.systems
	if err := w.runStage(Scope{Kind: ScopeCommands}, runCommands); err != nil {
		return w.fail("", err)
	}
	for _, s := range systems {
		if s.needed != nil && !s.needed() {
			continue
		}
		if err := w.pollInterrupt(); err != nil {
			return w.fail(s.name, err)
		}
		if err := w.runStage(Scope{ScopeSystem, s.name}, s.run); err != nil {
			return w.fail(s.name, err)
		}
	}
	w.storage.Deferring = false
	w.tick++
	w.storage.Compact()
	w.storage.SweepNames()
	return nil
}

// runStage runs the commands or one system, and flushes.
func (w *World) runStage(scope Scope, run func(*Tick) error) error {
	return w.guard(func() error {
		w.observers.enter(scope)
		defer w.observers.leave(scope)
		if err := cmp.Or(run(&w.schedule.current), w.schedule.interrupted); err != nil {
			return err
		}
		if err := w.storage.EndBorrows(); err != nil {
			return err
		}
		w.storage.Flush()
		return nil
	})
}

// fail ends the step with a fault.
func (w *World) fail(system string, err error) error {
	_ = w.storage.EndBorrows() // the first error is the one to report
	w.storage.Discard()
	w.storage.Deferring = false
	switch {
	case w.schedule.interrupted != nil:
		w.schedule.fault = w.schedule.interrupted
	case errors.Is(err, ErrInterrupted): // between steps, as in a listener of a rejection
		w.schedule.fault = err
	default:
		w.schedule.fault = &Fault{w.tick, system, err}
	}
	return w.schedule.fault
}

// ErrInterrupted is wrapped, beside the error of [Config].Interrupt, by the error
// of a step that was stopped from outside. That is no *[Fault], and says nothing
// about the game. But the tick is half done, so the world refuses to step or to be
// saved until it is restored.
var ErrInterrupted = errors.New("interrupted")

// pollInterrupt asks the host whether to stop. Inside a step it keeps the answer,
// so that code which drops the error cannot turn it into a result or a fault.
func (w *World) pollInterrupt() error {
	if w.config.Interrupt == nil || w.schedule.interrupted != nil {
		return w.schedule.interrupted
	}
	cause := w.config.Interrupt()
	if cause == nil {
		return nil
	}
	err := fmt.Errorf("%w in tick %d: %w", ErrInterrupted, w.tick, cause)
	if w.storage.Deferring {
		w.schedule.interrupted = err
	}
	return err
}

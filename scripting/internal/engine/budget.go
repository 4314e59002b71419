package engine

import (
	"fmt"
	"math"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/text/toolchain"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

const (
	// ItemsPerStep is how many elements or characters a built-in or a verb handles for one step.
	ItemsPerStep = 32
	// StepsPerCatch is the cost of throwing and catching, which takes as long as so many loop turns.
	StepsPerCatch = 64
	// StepsPerPoll is how often a script looks for an interrupt: every few milliseconds.
	StepsPerPoll = 1 << 14

	// What counts towards Limits.Memory, beside the bytes of strings.
	BytesPerValue  = 16 // an element, or the value of a member or a variable
	BytesPerObject = 64
)

// Limits are scripting.Limits, with the defaults filled in.
type Limits struct{ Steps, CallDepth, Nesting, StringLength, ArrayLength, BigIntBits, Memory int }

// A Budget holds all the scripts of one world to their limits. A method that finds one
// passed halts the running script, and so does not return.
type Budget struct {
	InSetup func() bool // reports whether the running script is a setup module; nil if there is none

	Limits Limits
	Meter  *work.Meter // the world's; in a migration, one that nothing reads

	// Halted is the limit that is unwinding the stack, if one is.
	Halted *Failure
	// EachHolding calls visit for each script that is loaded, with nil, and again with each
	// function that is one of its handlers.
	EachHolding func(visit func(s Scope, handler any))
	// AdoptThrown returns the running script's twin of an object that one of the other engine threw.
	AdoptThrown func(f *Failure, thrown variables.Value) variables.Value
	// Tick is the number of the tick that the steps are for.
	Tick int64

	hooks *Hooks // of the engine whose script is innermost; nil if none is running

	CheckUnicode, CheckSort func() error // those of package toolchain, except in tests

	steps     int64 // left in this tick
	pollBelow int64 // when steps falls below this, it is time to look for an interrupt; at least 0
	unpaid    bool  // Unpaid is running
}

// Hooks are what a budget asks of the engine that is running.
type Hooks struct {
	Halt func(cause error)       // see [Budget.Halt]
	Pay  func(steps int64) error // becomes Meter.Pay
	// These may be nil.
	Poll      func() error // is called at each look for an interrupt, and gives a reason to halt
	Unwinding func() bool  // see [Budget.Unwinding]
}

// An Entry is what [Budget.End] puts back.
type Entry struct{ hooks *Hooks }

// Begin is called when an engine enters a script, perhaps from a verb that another has called.
func (b *Budget) Begin(hooks *Hooks) Entry {
	entry := Entry{b.hooks}
	b.use(hooks)
	return entry
}

// End is called when that script has returned or failed.
func (b *Budget) End(entry Entry) {
	b.use(entry.hooks)
	if entry.hooks == nil {
		b.Halted, b.Meter.Pay = nil, nil
	}
}

func (b *Budget) use(hooks *Hooks) {
	if hooks != nil && (b.hooks == nil || b.Meter.Running()) { // an observer may have suspended the meter
		b.Meter.Pay = hooks.Pay
	}
	b.hooks = hooks
}

// Running reports whether a script of any engine is running.
func (b *Budget) Running() bool { return b.hooks != nil }

// Halt unwinds every script on the stack, past all catch and finally blocks.
func (b *Budget) Halt(cause error) { b.hooks.Halt(cause) }

// Unwinding reports whether the panic in progress is an exception or a halt of the running engine.
func (b *Budget) Unwinding() bool { return b.hooks.Unwinding != nil && b.hooks.Unwinding() }

// NewBudget returns a budget that has no limit on steps until it is first filled.
func NewBudget(limits Limits, meter *work.Meter) *Budget {
	return &Budget{Limits: limits, Meter: meter, steps: math.MaxInt64, CheckUnicode: toolchain.CheckUnicode, CheckSort: toolchain.CheckSort}
}

// Fill gives the scripts a tick's steps.
func (b *Budget) Fill() {
	b.setSteps(int64(b.Limits.Steps))
	b.Meter.Period++
}

func (b *Budget) setSteps(steps int64) { b.steps, b.pollBelow = steps, max(steps-StepsPerPoll, 0) }

// StepsLeft returns what remains of this tick's steps.
func (b *Budget) StepsLeft() int64 { return b.steps }

// Charge takes steps. One comparison serves for both the limit and the interrupt.
func (b *Budget) Charge(steps int64) {
	b.steps -= steps
	if b.steps < b.pollBelow {
		b.haltIfOver()
	}
}

func (b *Budget) haltIfOver() { b.Require(b.poll) }

// Spend is Charge for Go code that must be left by returning, not by a panic. It returns
// the reason to halt, if there is one.
func (b *Budget) Spend(steps int64) error {
	b.steps = max(b.steps, -1) - min(steps, int64(b.Limits.Steps)+1)
	if b.steps >= b.pollBelow {
		return nil
	}
	return b.poll()
}

// poll returns the reason to stop, if there is one.
func (b *Budget) poll() error {
	if b.steps < 0 {
		return limitError("scripts took more than %d steps (loop turns, calls and the work of built-ins) in one tick", b.Limits.Steps)
	}
	b.setSteps(b.steps)
	if b.hooks != nil && b.hooks.Poll != nil {
		if err := b.hooks.Poll(); err != nil {
			return err
		}
	}
	return b.Interrupted()
}

// Interrupted returns an error if the host wants the running tick stopped.
func (b *Budget) Interrupted() error {
	if b.Meter.Interrupted == nil {
		return nil
	}
	return b.Meter.Interrupted()
}

// Unpaid runs task with steps of its own, and leaves the scripts' as they were.
func (b *Budget) Unpaid(task func()) {
	steps, pollBelow, unpaid := b.steps, b.pollBelow, b.unpaid
	defer func() { b.steps, b.pollBelow, b.unpaid = steps, pollBelow, unpaid }()
	b.unpaid = true
	b.setSteps(int64(b.Limits.Steps))
	task()
}

// Require halts if check fails.
func (b *Budget) Require(check func() error) {
	if err := check(); err != nil {
		b.Halt(err)
	}
}

func limitError(format string, limit int) error {
	return fmt.Errorf("%w: %s", kernel.ErrLimit, fmt.Sprintf(format, limit))
}

// Exceed halts with a message that names a limit.
func (b *Budget) Exceed(format string, limit int) { b.Halt(limitError(format, limit)) }

// CallDepthError returns the cause of a halt for too many nested calls, which the engine counts.
func (b *Budget) CallDepthError() error {
	return limitError("calls nest more than %d deep", b.Limits.CallDepth)
}

// MemoryError returns the cause of a halt for holding too much, which the engine counts.
func (b *Budget) MemoryError() error {
	return limitError("scripts hold more than %d bytes in their variables", b.Limits.Memory)
}

// CheckNesting bounds the depth of what, a plural such as "proxies".
func (b *Budget) CheckNesting(what string, depth int) {
	if depth > b.Limits.Nesting {
		b.Exceed(what+" nest more than %d deep", b.Limits.Nesting)
	}
}

// CheckString bounds the length of a string.
func (b *Budget) CheckString(length int64) {
	if length > int64(b.Limits.StringLength) {
		b.Exceed("a string is longer than %d characters", b.Limits.StringLength)
	}
}

// CheckArray bounds the length of a list.
func (b *Budget) CheckArray(length int64) {
	if length > int64(b.Limits.ArrayLength) {
		b.Exceed("an array is longer than %d elements", b.Limits.ArrayLength)
	}
}

// CheckBigInt bounds the size of a BigInt.
func (b *Budget) CheckBigInt(bits int64) {
	if bits > int64(b.Limits.BigIntBits) {
		b.Exceed("a BigInt has more than %d bits", b.Limits.BigIntBits)
	}
}

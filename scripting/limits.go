package scripting

import (
	"cmp"
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/kernel"
)

// Limits bound a runaway script. They count work, never time, so it fails at
// the same place everywhere. Zero means the default.
type Limits struct {
	Steps        int // loop turns, calls and the work of built-ins, in one tick or in loading: 20,000,000
	CallDepth    int // calls inside calls: 5,000
	Nesting      int // built-ins inside built-ins, and levels of JSON, proxies or prototypes: 512
	StringLength int // in UTF-16 units: 16,777,216
	ArrayLength  int // also the bytes of a buffer, and the parts of a verb's argument: 4,194,304
	BigIntBits   int // 65,536
}

const (
	maxValueDepth = 128

	// No length reaches this, so it can stand for any larger index, also in a 32-bit int.
	farIndex = 1 << 29
)

// resolve fills in the defaults. The ceilings keep Go's stack and int from
// overflowing on a 32-bit machine.
func (l Limits) resolve() (Limits, error) {
	for _, limit := range []struct {
		name              string
		value             *int
		standard, ceiling int
	}{
		{"Steps", &l.Steps, 20_000_000, 2_000_000_000},
		{"CallDepth", &l.CallDepth, 5_000, 20_000},
		{"Nesting", &l.Nesting, 512, 4_096},
		{"StringLength", &l.StringLength, 1 << 24, 1 << 27},
		{"ArrayLength", &l.ArrayLength, 1 << 22, 1 << 26},
		{"BigIntBits", &l.BigIntBits, 1 << 16, 1 << 24},
	} {
		if *limit.value < 0 || *limit.value > limit.ceiling {
			return l, fmt.Errorf("script limit %s: expected 1 to %d, or 0 for the default, got %d", limit.name, limit.ceiling, *limit.value)
		}
		*limit.value = cmp.Or(*limit.value, limit.standard)
	}
	return l, nil
}

func (r *realm) exceed(format string, limit int) {
	r.halt(fmt.Errorf("%w: %s", kernel.ErrLimit, fmt.Sprintf(format, limit)))
}

func (r *realm) tooDeep() error {
	return fmt.Errorf("%w: calls nest more than %d deep", kernel.ErrLimit, r.limits.CallDepth)
}

func (r *realm) checkNesting(what string, depth int) {
	if depth > r.limits.Nesting {
		r.exceed(what+" nest more than %d deep", r.limits.Nesting)
	}
}

func (r *realm) checkString(length int64) {
	if length > int64(r.limits.StringLength) {
		r.exceed("a string is longer than %d characters", r.limits.StringLength)
	}
}

func (r *realm) checkArray(length int64) {
	if length > int64(r.limits.ArrayLength) {
		r.exceed("an array is longer than %d elements", r.limits.ArrayLength)
	}
}

func (r *realm) checkBigInt(bits int64) {
	if bits > int64(r.limits.BigIntBits) {
		r.exceed("a BigInt has more than %d bits", r.limits.BigIntBits)
	}
}

// require halts the scripts if this build of Go would give them another result.
func (r *realm) require(check func() error) {
	if err := check(); err != nil {
		r.halt(err)
	}
}

// halt unwinds every script on the stack, past all catch and finally blocks.
func (r *realm) halt(cause error) {
	r.markHalted(cause, r.vm.CaptureCallStack(0, nil))
	panic(&goja.InterruptedError{})
}

// markHalted keeps the first cause. The interrupt stops the code that goja would
// still run on the way out, and a script whose emit was not told of the failure.
func (r *realm) markHalted(cause error, stack []goja.StackFrame) {
	if r.halted == nil {
		r.halted = r.failure(cause, stack)
		r.vm.Interrupt(nil)
	}
}

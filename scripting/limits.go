package scripting

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/kernel"
)

// Limits count work, never time, so a runaway fails at the same place everywhere.
const (
	maxSteps       = 20_000_000 // loop turns and calls in one tick, or in loading
	maxCallDepth   = 5_000
	maxResumeDepth = 256 // generators running inside generators
	maxValueDepth  = 128
	maxValueParts  = 1 << 22 // elements and members copied for one argument
)

type limits struct{ steps, callDepth int }

// step is what rewritten code calls on each loop turn and function entry.
func (r *realm) step(goja.FunctionCall) goja.Value {
	if r.steps--; r.steps < 0 {
		r.halt(fmt.Errorf("%w: scripts took more than %d steps (loop turns and calls) in one tick", kernel.ErrLimit, r.limits.steps))
	}
	return nil
}

func (r *realm) tooDeep() error {
	return fmt.Errorf("%w: calls nest more than %d deep", kernel.ErrLimit, r.limits.callDepth)
}

// countResumes bounds yield*, which recurses in Go with no call for goja to count.
func (r *realm) countResumes(generatorPrototype *goja.Object) {
	depth := 0
	for _, name := range []string{"next", "return", "throw"} {
		resume := generatorPrototype.Get(name).Export().(native)
		must(generatorPrototype.Set(name, r.function(name, func(c goja.FunctionCall) goja.Value {
			if depth == maxResumeDepth {
				r.halt(fmt.Errorf("%w: generators nest more than %d deep", kernel.ErrLimit, maxResumeDepth))
			}
			depth++
			defer func() { depth-- }()
			return resume(c)
		})))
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

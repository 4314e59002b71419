package scripting

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/kernel"
)

// What work costs, in steps. Plugins' verbs charge theirs through [kernel.World.Charge].
const (
	// A built-in pays a step for this many elements or characters.
	itemsPerStep = 32
	// Throwing and catching takes as long as this many loop turns.
	stepsPerCatch = 64

	stepsPerRead  = 1 // get, has and exists
	stepsPerWrite = 4 // set, patch, emit, the state and a query
	// What these make stays until the flush or longer, so a loop must end before memory does.
	stepsPerDeletion = 16
	stepsPerHandler  = 64
	stepsPerLogLine  = 64
	stepsPerSpawn    = 128

	// A query scans a bit for each entity and name, and copies the ids that match.
	entitiesPerStep = 4096

	// stepsPerPoll is how often a script looks for an interrupt: every few milliseconds.
	stepsPerPoll = 1 << 14
)

// fillBudget gives the scripts a tick's steps.
func (r *realm) fillBudget() {
	r.steps = int64(r.limits.Steps)
	r.pollBelow = max(r.steps-stepsPerPoll, 0)
	r.meter.Period++
}

// step is what rewritten code calls on each loop turn and function entry.
func (r *realm) step(goja.FunctionCall) goja.Value {
	r.charge(1)
	return nil
}

// charge makes one comparison for both the limit and the interrupt.
func (r *realm) charge(steps int64) {
	if r.steps -= steps; r.steps < r.pollBelow {
		r.haltIfOver()
	}
}

func (r *realm) haltIfOver() {
	if err := r.poll(); err != nil {
		r.halt(err)
	}
}

// spend is charge for Go code, which must be left by returning and not by a panic.
// The script is halted whether or not that code passes the error on.
func (r *realm) spend(steps int64) error {
	r.steps = max(r.steps, -1) - min(steps, int64(r.limits.Steps)+1)
	if r.steps >= r.pollBelow {
		return nil
	}
	err := r.poll()
	if err != nil {
		r.markHalted(err, r.vm.CaptureCallStack(0, nil))
	}
	return err
}

// poll returns the reason to stop, if there is one.
func (r *realm) poll() error {
	if r.steps < 0 {
		return fmt.Errorf("%w: scripts took more than %d steps (loop turns, calls and the work of built-ins) in one tick", kernel.ErrLimit, r.limits.Steps)
	}
	r.pollBelow = max(r.steps-stepsPerPoll, 0)
	if r.meter.Interrupted == nil {
		return nil
	}
	return r.meter.Interrupted()
}

// unpaid runs task on a budget of its own, and leaves the scripts' as it was.
func (r *realm) unpaid(task func()) {
	defer func(steps, pollBelow int64) { r.steps, r.pollBelow = steps, pollBelow }(r.steps, r.pollBelow)
	r.steps = int64(r.limits.Steps)
	r.pollBelow = max(r.steps-stepsPerPoll, 0)
	task()
}

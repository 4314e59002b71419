package engines

import "github.com/molen-sim/molen/kernel"

// stepsPerChange pays for one change to an index, with its share of the merges and refills.
const stepsPerChange = 8

// A CatchUpCharge has a script's query pay for what scripts have written since their last
// one. What an index really lacks differs between peers. The first query of a period is
// free, since no loop can repeat it.
type CatchUpCharge struct{ period, writes uint64 }

// Steps returns what a query owes, given the sum of [kernel.ComponentOf.ScriptWrites] of the
// index's components, and the price of making the index anew.
func (c *CatchUpCharge) Steps(w *kernel.World, writes uint64, anew int) (steps int64) {
	period, running := w.Charging()
	if !running {
		return 0
	}
	if period == c.period {
		steps = min(stepsPerChange*int64(writes-c.writes), int64(anew))
	}
	c.period, c.writes = period, writes
	return steps
}

package kernel

import (
	"unsafe"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/kernel/internal/storage"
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
	w.storage.MustBeOutsidePass()
	if w.meter.Running() {
		return w.meter.Pay(max(steps, 0))
	}
	return w.pollInterrupt()
}

// Charging reports whether a script is running, and so whether [World.Charge] counts.
// The period changes whenever the scripts' budget is filled: in each tick, and after
// a restore. Its value must never decide a result.
func (w *World) Charging() (period uint64, running bool) { return w.meter.Period, w.meter.Running() }

// EntityCount returns how many entities there are, with those that wait for the flush.
func (w *World) EntityCount() int { return w.storage.Taken }

// ScriptWrites counts the writes to the component that scripts have caused, and those
// of them that added it to an entity. Only a change within one period of
// [World.Charging] has a meaning: pass them to [RebuildCharge.Due].
func (t *ComponentOf[T]) ScriptWrites(w *World) (writes, additions uint64) {
	c := w.catalog.metered[w.storage.StoreOf(t.def).Index]
	return c.Writes, c.Additions
}

// OnScriptWrite has tell called before each write that [ComponentOf.ScriptWrites] counts, for
// an index that charges by what was written. Old is nil if the component is being added.
// Tell must not change the world, or keep the pointers.
func (t *ComponentOf[T]) OnScriptWrite(w *World, tell func(id ID, old, next *T)) {
	all := &w.catalog.onScriptWrite[w.storage.StoreOf(t.def).Index]
	*all = append(*all, func(id ID, old, next unsafe.Pointer) { tell(id, (*T)(old), (*T)(next)) })
}

// A RebuildCharge decides when a script pays for rebuilding an index. Whether the real
// index is stale differs between peers, so this models one that is current at the first
// query of each tick. K stands for what the index is built from. The zero value is ready.
type RebuildCharge[K comparable] struct {
	period uint64
	inputs K
}

// Due reports whether a script's query must pay for a rebuild: whether the inputs
// differ from those of the query before it in this period. The first query of a
// period is free, since no loop can repeat it.
func (r *RebuildCharge[K]) Due(w *World, inputs K) bool {
	period, running := w.Charging()
	if !running {
		return false
	}
	due := r.period == period && r.inputs != inputs
	r.period, r.inputs = period, inputs
	return due
}

// What the kernel itself charges.
const (
	stepsPerVerb        = 8
	stepsPerCheckedPart = 2  // of a component with a schema
	membersPerStep      = 16 // of one without, which a patch copies
)

// chargeWrite pays for checking and storing the scratch value of a component that
// is not flat. A small patch of a large one costs as much as the whole.
func (c *catalog) chargeWrite(s *storage.Store) error {
	w := c.world
	if s.Flat || !w.meter.Running() {
		return nil
	}
	if s.Shape != jsonShape {
		return w.Charge(work.Size(s.Shape.Encode(s.Scratch, &w.storage.Names)) / 2)
	}
	data := *(*value.Value)(s.Scratch)
	if s.Check == nil {
		return w.Charge(int64(data.Len() / membersPerStep))
	}
	err := w.Charge(stepsPerCheckedPart * work.Size(data))
	if err == nil && c.metered[s.Index].CheckSteps != nil {
		err = w.Charge(c.metered[s.Index].CheckSteps(data))
	}
	return err
}

// countWrite counts a write of the scratch value, if a script has caused it.
func (c *catalog) countWrite(s *storage.Store, id ID, slot int32) {
	if !c.world.meter.Running() {
		return
	}
	c.metered[s.Index].Writes++
	added := !s.Present.Has(slot)
	if added {
		c.metered[s.Index].Additions++
	}
	for _, tell := range c.onScriptWrite[s.Index] {
		if added {
			tell(id, nil, s.Scratch)
		} else {
			tell(id, s.At(slot), s.Scratch)
		}
	}
}

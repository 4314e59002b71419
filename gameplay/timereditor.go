package gameplay

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/molen-sim/molen/kernel"
)

// shortTimerList is the length up to which a list is simply scanned.
const shortTimerList = 16

// A timerEditor makes all the changes to one world's timers. It remembers a long list whose
// ids ascend, in which it finds a timer by bisection. It cancels that by leaving a gap, and
// the gaps are closed together, when something else next reads the list.
type timerEditor struct {
	*kernel.Amender[TimerList]
	world    *kernel.World
	sorted   kernel.ID
	revision uint64 // of that entity's list, when it was known to ascend
	gaps     int    // in that list
	finish   func(*TimerList)
}

func timerEditorOf(w *kernel.World) *timerEditor {
	d, ok := kernel.Lookup[*timerEditor](w)
	if !ok {
		d = &timerEditor{Amender: Timers.Amender(w), world: w}
		d.finish = d.closeGaps
		kernel.Provide(w, d)
	}
	return d
}

// gapTicks marks a gap, since no timer that state can hold has it.
var gapTicks = math.Inf(1)

func isGap(t Timer) bool { return t.TicksLeft == gapTicks }

func (d *timerEditor) closeGaps(list *TimerList) {
	if d.gaps > 0 {
		list.Timers, d.gaps = slices.DeleteFunc(list.Timers, isGap), 0
	}
}

// compareID orders by length first, which is the order After makes ids in.
func compareID(t Timer, id string) int {
	return cmp.Or(cmp.Compare(len(t.ID), len(id)), strings.Compare(t.ID, id))
}

func ascends(timers []Timer) bool {
	for i := 1; i < len(timers); i++ {
		if compareID(timers[i-1], timers[i].ID) >= 0 {
			return false
		}
	}
	return true
}

func (d *timerEditor) knowsSorted(id kernel.ID) bool {
	if id != d.sorted {
		return false
	}
	revision, _ := d.world.Revision(id, Timers.Name())
	return revision != 0 && revision == d.revision
}

// amendSorted returns a list that ascends, with its gaps.
func (d *timerEditor) amendSorted(id kernel.ID) *TimerList {
	list := d.AmendLazily(id, d.finish)
	d.sorted = id
	d.revision, _ = d.world.Revision(id, Timers.Name())
	return list
}

// add appends in place, so the cost of a timer does not grow with their number.
func (d *timerEditor) add(id kernel.ID, t Timer) error {
	if d.knowsSorted(id) {
		list := d.amendSorted(id)
		list.Timers = append(list.Timers, t)
		if !ascends(list.Timers[max(len(list.Timers)-2, 0):]) {
			d.revision = 0
		}
		return nil
	}
	list := d.Amend(id)
	if list == nil {
		return Timers.Set(d.world, id, TimerList{[]Timer{t}})
	}
	list.Timers = append(list.Timers, t)
	return nil
}

// cancel drops the timers with this id, or none if there is no id. Either way it counts as a
// write of the list. It reports whether the list ascended, which follows from the state alone.
func (d *timerEditor) cancel(id kernel.ID, timerID kernel.Opt[string]) (ascended bool) {
	name, given := timerID.Get()
	if !d.knowsSorted(id) {
		list := d.Amend(id)
		if list == nil {
			return true
		}
		ascended = ascends(list.Timers)
		if !ascended || len(list.Timers) <= shortTimerList {
			list.Timers = slices.DeleteFunc(list.Timers, func(t Timer) bool { return given && t.ID == name })
			d.removeIfEmpty(id, list)
			return ascended
		}
	}
	list := d.amendSorted(id)
	if i, found := slices.BinarySearchFunc(list.Timers, name, compareID); found && given && !isGap(list.Timers[i]) {
		list.Timers[i].TicksLeft = gapTicks
		d.gaps++
	}
	// While a pointer to the list is out, the revision is 0, and its holder would see the gaps.
	// A short list keeps none either, since a world that has just loaded it would leave none.
	if 2*d.gaps > len(list.Timers) || d.revision == 0 || len(list.Timers) <= shortTimerList {
		d.closeGaps(list)
	}
	d.removeIfEmpty(id, list)
	return true
}

func (d *timerEditor) removeIfEmpty(id kernel.ID, list *TimerList) {
	if len(list.Timers) == 0 {
		Timers.Remove(d.world, id)
	}
}

package gameplay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/kernel"
)

// shortTimerList is the length up to which a list is simply scanned.
const shortTimerList = 16

// A timerEditor makes all the changes to one world's timers, and remembers a list
// whose ids ascend, so that a timer in it can be found by bisection.
type timerEditor struct {
	*kernel.Amender[TimerList]
	world    *kernel.World
	sorted   kernel.ID
	revision uint64 // of that entity's list, when it was known to ascend
}

func timerEditorOf(w *kernel.World) *timerEditor {
	d, ok := kernel.Lookup[*timerEditor](w)
	if !ok {
		d = &timerEditor{Amender: Timers.Amender(w), world: w}
		kernel.Provide(w, d)
	}
	return d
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

func (d *timerEditor) noteSorted(id kernel.ID) {
	d.sorted = id
	d.revision, _ = d.world.Revision(id, Timers.Name())
}

// add appends in place, so the cost of a timer does not grow with their number.
func (d *timerEditor) add(id kernel.ID, t Timer) error {
	sorted := d.knowsSorted(id)
	list := d.Amend(id)
	if list == nil {
		return Timers.Set(d.world, id, TimerList{[]Timer{t}})
	}
	list.Timers = append(list.Timers, t)
	if sorted && ascends(list.Timers[max(len(list.Timers)-2, 0):]) {
		d.noteSorted(id)
	}
	return nil
}

// cancel drops the timers with this id, or none if there is no id. Either way it
// counts as a write of the list.
func (d *timerEditor) cancel(id kernel.ID, timerID kernel.Opt[string]) {
	sorted := d.knowsSorted(id)
	list := d.Amend(id)
	if list == nil {
		return
	}
	switch name, given := timerID.Get(); {
	case sorted || len(list.Timers) > shortTimerList && ascends(list.Timers):
		if i, found := slices.BinarySearchFunc(list.Timers, name, compareID); found && given {
			list.Timers = without(list.Timers, i)
		}
		d.noteSorted(id)
	case given:
		list.Timers = slices.DeleteFunc(list.Timers, func(t Timer) bool { return t.ID == name })
	}
	if len(list.Timers) == 0 {
		Timers.Remove(d.world, id)
	}
}

// without closes the gap from the nearer end.
func without(timers []Timer, i int) []Timer {
	if 2*i >= len(timers)-1 {
		return slices.Delete(timers, i, i+1)
	}
	copy(timers[1:], timers[:i])
	timers[0] = Timer{}
	return timers[1:]
}

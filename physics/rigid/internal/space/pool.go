package space

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid/internal/pages"
)

// A pool gives out slots that do not move. Slot 0 stays zero, and means none.
//
// Snapshots and the checksum pass over what was not touched. A step touches all that is
// awake (see touchStepped); any other write must go through edit.
type pool[T any] struct {
	at     []T
	free   []int32
	stamps pages.Stamps
}

func (p *pool[T]) add() (slot int32) {
	if n := len(p.free); n > 0 {
		slot, p.free = p.free[n-1], p.free[:n-1]
		p.stamps.Touch(slot)
		return slot
	}
	if len(p.at) == cap(p.at) { // append grows by a quarter, which leaves four times the pool as garbage
		p.at = slices.Grow(p.at, len(p.at))
	}
	p.at, slot = append(p.at, *new(T)), int32(len(p.at))
	p.stamps.Add(slot)
	return slot
}

func (p *pool[T]) edit(slot int32) *T {
	p.stamps.Touch(slot)
	return &p.at[slot]
}

func (p *pool[T]) remove(slot int32) { *p.edit(slot), p.free = *new(T), append(p.free, slot) }

func (p *pool[T]) copyFrom(from *pool[T]) {
	p.at, p.free = pages.Copy(p.at, &p.stamps, from.at, &from.stamps), append(p.free[:0], from.free...)
}

// reindex turns the index of a pool into that of the copy which is about to replace it.
func reindex[T any](index map[kernel.ID]int32, now, next *pool[T], idOf func(*T) kernel.ID) {
	differs := func(slot int, in, other *pool[T]) (kernel.ID, bool) {
		id := idOf(&in.at[slot])
		return id, !id.IsZero() && (slot >= len(other.at) || idOf(&other.at[slot]) != id)
	}
	for from, to := range now.stamps.Unlike(&next.stamps, len(now.at)) {
		for slot := from; slot < to; slot++ {
			if id, gone := differs(slot, now, next); gone {
				delete(index, id)
			}
		}
	}
	for from, to := range next.stamps.Unlike(&now.stamps, len(next.at)) {
		for slot := from; slot < to; slot++ {
			if id, back := differs(slot, next, now); back {
				index[id] = int32(slot)
			}
		}
	}
}

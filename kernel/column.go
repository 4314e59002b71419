package kernel

import (
	"math"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// A column is a component whose name has been looked up. It is the Column of tooldata,
// which documents its methods.
type column struct {
	w     *World
	store *storage.Store
}

func (b tooling) Column(component string) tooldata.Column[ID] {
	if s := b.w.catalog.lookup(component); s != nil {
		return &column{b.w, s}
	}
	return nil
}

func (c *column) Flat() bool { return c.store.Flat }

func (c *column) Locate(id ID) (slot int32, revision uint64) {
	if slot = c.store.Find(id.bits); slot == storage.NoSlot {
		return slot, 0
	}
	return slot, c.store.RowRevision(slot)
}

func (c *column) JSON(slot int32, earlier value.Value) value.Value {
	return c.store.JSONSince(slot, earlier)
}

func (c *column) Refill(slot int32, earlier value.Value) value.Value {
	return c.store.Refill(slot, earlier)
}

func (c *column) Patch(id ID, members []value.Member) error { return c.patch(id, members, true) }

func (c *column) PatchUnchecked(id ID, members []value.Member) error {
	return c.patch(id, members, false)
}

func (c *column) patch(id ID, members []value.Member, checked bool) error {
	w, s := c.w, c.store
	w.storage.MustBeOutsidePass()
	slot := s.Find(id.bits)
	if slot == storage.NoSlot {
		return w.catalog.missingComponent(id, s.Name)
	}
	s.Copy(s.Scratch, s.At(slot), 1)
	err := s.Shape.Patch(s.Scratch, members, &w.storage.Names)
	if err == nil && checked {
		err = w.catalog.check(s)
	} else if err == nil {
		err = w.catalog.chargeWrite(s)
	}
	if err != nil {
		return w.storage.BadData(id.bits, s.Name, err)
	}
	return w.catalog.commitAt(s, id, slot)
}

func (c *column) Rows(ids []ID, into []unsafe.Pointer) {
	s, st := c.store, &c.w.storage
	for slot := 0; len(ids) > 0; slot++ {
		var done int
		done, slot = c.followingRows(slot, ids, into)
		if done == len(ids) {
			return
		}
		if id := ids[done].bits; slot >= len(st.IDs) || st.IDs[slot] != id {
			slot = int(st.SlotOf(id))
		}
		into[done] = nil
		if s.Present.Has(int32(slot)) {
			into[done] = s.At(int32(slot))
		}
		ids, into = ids[done+1:], into[done+1:]
	}
}

// followingRows is Rows for as long as the ids are those from a slot on, and need no call to find
// their values. It returns how many were, and the slot at which it stopped.
func (c *column) followingRows(slot int, ids []ID, into []unsafe.Pointer) (int, int) {
	s, st := c.store, &c.w.storage
	all, columns, size := st.IDs, s.Columns, s.Shape.Size
	locations, into := st.Locations[:len(all)], into[:len(ids)]
	i := 0
	for ; uint(slot) < uint(len(all)) && i < len(ids); slot++ {
		if all[slot] == 0 {
			continue
		}
		at := locations[slot]
		switch {
		case all[slot] != ids[i].bits:
			return i, slot
		case uint(at.Table) < uint(len(columns)) && columns[at.Table] != nil:
			into[i] = unsafe.Add(columns[at.Table], uintptr(at.Row)*size)
		case s.Present.Has(int32(slot)):
			return i, slot
		default:
			into[i] = nil
		}
		i++
	}
	return i, slot
}

func (c *column) Numbers(path []string) (func(ids []ID, into []float64), error) {
	read, err := c.store.Shape.NumberAt(path)
	return func(ids []ID, into []float64) {
		var rows [256]unsafe.Pointer
		for batch := range slices.Chunk(ids, len(rows)) {
			c.Rows(batch, rows[:])
			for i, row := range rows[:len(batch)] {
				if row == nil {
					into[i] = math.NaN()
				} else {
					into[i] = read(row)
				}
			}
			into = into[len(batch):]
		}
	}, err
}

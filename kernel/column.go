package kernel

import (
	"math"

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

func (c *column) Patch(id ID, members []value.Member) error {
	w, s := c.w, c.store
	w.storage.MustBeOutsidePass()
	slot := s.Find(id.bits)
	if slot == storage.NoSlot {
		return w.catalog.missingComponent(id, s.Name)
	}
	s.Copy(s.Scratch, s.At(slot), 1)
	err := s.Shape.Patch(s.Scratch, members, &w.storage.Names)
	if err == nil {
		err = w.catalog.check(s)
	}
	if err != nil {
		return w.storage.BadData(id.bits, s.Name, err)
	}
	return w.catalog.commitAt(s, id, slot)
}

func (c *column) Numbers(path []string) (func(ids []ID, into []float64), error) {
	s, st := c.store, &c.w.storage
	read, err := s.Shape.NumberAt(path)
	return func(ids []ID, into []float64) {
		slot := int32(0)
		for i, id := range ids {
			for int(slot) < len(st.IDs) && st.IDs[slot] == 0 {
				slot++
			}
			if int(slot) >= len(st.IDs) || st.IDs[slot] != id.bits {
				slot = st.SlotOf(id.bits)
			}
			if into[i] = math.NaN(); s.Present.Has(slot) {
				into[i] = read(s.At(slot))
			}
			slot++
		}
	}, err
}

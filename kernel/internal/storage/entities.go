package storage

import "math/bits"

// NoSlot stands for the slot of an id that no entity has.
const NoSlot = -1

// entities numbers the entities in creation order. It holds no pointer but its
// slices, which makes a snapshot a plain copy.
type entities struct {
	IDs         []uint64   // by slot; zero in a gap
	Locations   []Location // by slot
	firstSparse []int32    // by slot: 1 + the Index of its first sparse store, or 0
	Published   Bitset     // the slots that queries see
	Taken       int        // slots that are not gaps
	index       []int32    // slot + 1, by hash of the id, with linear probing
	highest     uint64     // no id is greater
}

// A Location is where an entity's flat components are. Table 0 has no columns.
type Location struct{ Table, Row int32 }

func (e *entities) bucket(id uint64) int {
	return int(id * 0x9E3779B97F4A7C15 >> 32 * uint64(len(e.index)) >> 32)
}

// SlotOf returns the slot of an entity, published or not, or NoSlot.
func (e *entities) SlotOf(id uint64) int32 {
	if len(e.index) == 0 {
		return NoSlot
	}
	for i := e.bucket(id); ; i = (i + 1) & (len(e.index) - 1) {
		if slot := e.index[i] - 1; slot == NoSlot || e.IDs[slot] == id {
			return slot
		}
	}
}

// IsTaken reports whether id has a slot. An id above all others so far, as the next
// automatic one mostly is, needs no lookup.
func (e *entities) IsTaken(id uint64) bool { return id <= e.highest && e.SlotOf(id) != NoSlot }

func (e *entities) takeSlot(id uint64) int32 {
	slot := int32(len(e.IDs))
	e.highest = max(e.highest, id)
	e.IDs, e.Locations, e.firstSparse = append(e.IDs, id), append(e.Locations, Location{}), append(e.firstSparse, 0)
	e.Taken++
	if 2*e.Taken > len(e.index) {
		e.reindex()
	} else {
		e.addToIndex(slot)
	}
	return slot
}

func (e *entities) addToIndex(slot int32) {
	i := e.bucket(e.IDs[slot])
	for e.index[i] != 0 {
		i = (i + 1) & (len(e.index) - 1)
	}
	e.index[i] = slot + 1
}

func (e *entities) reindex() {
	e.index = grownTo(e.index[:0], 2<<bits.Len(uint(e.Taken|7)))
	for slot, id := range e.IDs {
		if id != 0 {
			e.addToIndex(int32(slot))
		}
	}
}

// freeSlot turns a slot into a gap, and closes the hole that leaves in the index.
func (e *entities) freeSlot(slot int32) {
	mask := len(e.index) - 1
	hole := e.bucket(e.IDs[slot])
	for e.index[hole] != slot+1 {
		hole = (hole + 1) & mask
	}
	for i := (hole + 1) & mask; e.index[i] != 0; i = (i + 1) & mask {
		if home := e.bucket(e.IDs[e.index[i]-1]); (i-home)&mask >= (i-hole)&mask {
			e.index[hole], hole = e.index[i], i
		}
	}
	e.index[hole] = 0
	e.IDs[slot] = 0
	e.Published.drop(slot)
	e.Taken--
}

func (e *entities) copyFrom(src *entities) {
	e.IDs = copied(e.IDs, src.IDs)
	e.Locations = copied(e.Locations, src.Locations)
	e.firstSparse = copied(e.firstSparse, src.firstSparse)
	e.Published = copied(e.Published, src.Published)
	e.index = copied(e.index, src.index)
	e.Taken, e.highest = src.Taken, src.highest
}

// Compact closes the gaps once they are the majority. Nothing may be pending or borrowed.
func (st *Storage) Compact() {
	if len(st.IDs) < 2*st.Taken+256 {
		return
	}
	moved := grownTo(st.newSlots[:0], len(st.IDs))
	next := int32(0)
	for slot := range st.Published.All() {
		st.IDs[next], st.Locations[next], st.firstSparse[next] = st.IDs[slot], st.Locations[slot], st.firstSparse[slot]
		if at := st.Locations[next]; at.Table != 0 {
			st.tables[at.Table].slots[at.Row] = next
		}
		moved[slot] = next
		next++
	}
	st.IDs, st.Locations, st.firstSparse, st.newSlots = st.IDs[:next], st.Locations[:next], st.firstSparse[:next], moved
	st.Published.fill(st.Taken)
	st.reindex()
	for _, s := range st.Stores {
		if !s.Flat {
			s.pool.renumber(s.Present, moved)
		}
		if s.Count == st.Taken {
			s.Present.fill(s.Count)
		} else {
			s.Present.renumber(moved)
		}
		s.unshared.renumber(moved)
		s.stampAll()
	}
	st.stampNumbering()
	for _, j := range st.journals {
		j.clearSlots()
		j.renumbered = true
	}
}

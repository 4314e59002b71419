package storage

import "math/bits"

// NoSlot stands for the slot of an id that no entity has.
const NoSlot = -1

// entities numbers the entities in creation order.
type entities struct {
	IDs         []uint64   // by slot; zero in a gap
	Locations   []Location // by slot
	firstSparse []int32    // by slot: 1 + the Index of its first sparse store, or 0
	Published   Bitset     // the slots that queries see
	Taken       int        // slots that are not gaps
	index       []int32    // slot + 1, by hash of the id, with linear probing; a snapshot has none
	versions    versions   // of all that goes by slot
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

// freeSlot turns a slot into a gap.
func (e *entities) freeSlot(slot int32) {
	e.dropFromIndex(slot)
	e.IDs[slot] = 0
	e.Published.drop(slot)
	e.Taken--
}

// dropFromIndex also closes the hole that it leaves.
func (e *entities) dropFromIndex(slot int32) {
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
}

// copyFrom copies all but the index, given the words that differ.
func (e *entities) copyFrom(src *entities, words Bitset) {
	n := len(src.IDs)
	e.IDs, e.Locations, e.firstSparse = resized(e.IDs, n), resized(e.Locations, n), resized(e.firstSparse, n)
	copySlots := func(from, to int) {
		copy(e.IDs[from:to], src.IDs[from:to])
		copy(e.Locations[from:to], src.Locations[from:to])
		copy(e.firstSparse[from:to], src.firstSparse[from:to])
	}
	if isFew(words, n) {
		for word := range words.All() {
			copySlots(min(int(word)<<6, n), min(int(word+1)<<6, n))
		}
	} else {
		copySlots(0, n)
	}
	e.Published, e.versions = copied(e.Published, src.Published), copied(e.versions, src.versions)
	e.Taken, e.highest = src.Taken, src.highest
}

// restoreFrom is copyFrom, and mends the index. It returns the buffer that it was lent.
func (e *entities) restoreFrom(src *entities, words Bitset, differing []int32) []int32 {
	idAt := func(of *entities, slot int32) uint64 {
		if int(slot) < len(of.IDs) {
			return of.IDs[slot]
		}
		return 0
	}
	differing = differing[:0]
	for word := range words.All() {
		for slot := word << 6; slot < (word+1)<<6; slot++ {
			if idAt(e, slot) != idAt(src, slot) {
				differing = append(differing, slot)
			}
		}
	}
	if 2*len(differing) > src.Taken || 2*src.Taken > len(e.index) {
		e.copyFrom(src, words)
		e.reindex()
		return differing
	}
	for _, slot := range differing {
		if idAt(e, slot) != 0 {
			e.dropFromIndex(slot)
		}
	}
	e.copyFrom(src, words)
	for _, slot := range differing {
		if idAt(e, slot) != 0 {
			e.addToIndex(slot)
		}
	}
	return differing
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
		s.versions.fill(wordsFor(st.Taken), s.latest)
	}
	st.stampNumbering()
	st.versions.fill(wordsFor(st.Taken), st.Numbering)
	for _, j := range st.journals {
		j.clearSlots()
		j.renumbered = true
	}
}

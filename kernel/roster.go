package kernel

import "math/bits"

const noSlot = -1

// The roster numbers entities in creation order. A destroyed entity leaves a
// gap until compaction, so walking a set of slots is walking in creation order.
// It holds no pointer but its slices, which makes a snapshot a plain copy.
type roster struct {
	ids       []ID       // by slot; zero in a gap
	locations []location // by slot
	chains    []int32    // by slot: the first of its sparse components
	published bitset
	taken     int     // slots that are not gaps
	index     []int32 // slot + 1, by hash of the id, with linear probing
	highest   uint64  // no id has greater bits, so the counter's next mostly needs no look
}

// A location is where an entity's flat components are. Table 0 has no columns.
type location struct{ table, row int32 }

func (r *roster) home(id ID) int {
	return int(id.bits * 0x9E3779B97F4A7C15 >> 32 * uint64(len(r.index)) >> 32)
}

func (r *roster) slotOf(id ID) int32 {
	if len(r.index) == 0 {
		return noSlot
	}
	for i := r.home(id); ; i = (i + 1) & (len(r.index) - 1) {
		if slot := r.index[i] - 1; slot == noSlot || r.ids[slot] == id {
			return slot
		}
	}
}

func (r *roster) reserve(id ID) int32 {
	slot := int32(len(r.ids))
	r.highest = max(r.highest, id.bits)
	r.ids, r.locations, r.chains = append(r.ids, id), append(r.locations, location{}), append(r.chains, 0)
	if r.taken++; 2*r.taken > len(r.index) {
		r.reindex()
	} else {
		r.enter(slot)
	}
	return slot
}

func (r *roster) enter(slot int32) {
	i := r.home(r.ids[slot])
	for r.index[i] != 0 {
		i = (i + 1) & (len(r.index) - 1)
	}
	r.index[i] = slot + 1
}

func (r *roster) reindex() {
	r.index = grown(r.index[:0], 2<<bits.Len(uint(r.taken|7)))
	for slot, id := range r.ids {
		if !id.IsZero() {
			r.enter(int32(slot))
		}
	}
}

// vacate turns a slot into a gap, and closes the hole that leaves in the index.
func (r *roster) vacate(slot int32) {
	mask := len(r.index) - 1
	hole := r.home(r.ids[slot])
	for r.index[hole] != slot+1 {
		hole = (hole + 1) & mask
	}
	for i := (hole + 1) & mask; r.index[i] != 0; i = (i + 1) & mask {
		if home := r.home(r.ids[r.index[i]-1]); (i-home)&mask >= (i-hole)&mask {
			r.index[hole], hole = r.index[i], i
		}
	}
	r.index[hole] = 0
	r.ids[slot] = ID{}
	r.published.drop(slot)
	r.taken--
}

func (r *roster) copyFrom(src *roster) {
	r.ids = copied(r.ids, src.ids)
	r.locations = copied(r.locations, src.locations)
	r.chains = copied(r.chains, src.chains)
	r.published = copied(r.published, src.published)
	r.index = copied(r.index, src.index)
	r.taken, r.highest = src.taken, src.highest
}

// compact closes the gaps once they are the majority.
func (w *World) compact() {
	if len(w.ids) < 2*w.taken+256 {
		return
	}
	moved := grown(w.moved[:0], len(w.ids))
	next := int32(0)
	for slot := range w.published.all() {
		w.ids[next], w.locations[next], w.chains[next] = w.ids[slot], w.locations[slot], w.chains[slot]
		if at := w.locations[next]; at.table != 0 {
			w.tables[at.table].slots[at.row] = next
		}
		moved[slot] = next
		next++
	}
	w.ids, w.locations, w.chains, w.moved = w.ids[:next], w.locations[:next], w.chains[:next], moved
	w.published.fill(w.taken)
	w.reindex()
	for _, s := range w.stores {
		if !s.flat {
			s.pool.renumber(s.present, moved)
		}
		if s.count == w.taken {
			s.present.fill(s.count)
		} else {
			s.present.renumber(moved)
		}
		s.owned.renumber(moved)
		s.touchAll()
	}
	w.renumbered()
}

// fill makes the set the first n slots.
func (b *bitset) fill(n int) {
	*b = (*b)[:0]
	for ; n > 0; n -= 64 {
		*b = append(*b, 1<<min(n, 64)-1)
	}
}

// renumber moves each slot down to moved[slot].
func (b *bitset) renumber(moved []int32) {
	last := int32(noSlot)
	for slot := range b.all() {
		last = moved[slot]
		b.drop(slot)
		b.add(last)
	}
	*b = (*b)[:(last+64)>>6]
}

// renumbered notes that a slot number no longer means what it did.
func (w *World) renumbered() {
	w.numbering = w.stamp()
	w.layout, w.population = w.numbering, w.numbering
}

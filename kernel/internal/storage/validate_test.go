package storage

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/value"
)

// A Validator checks the invariants of one storage. It changes nothing, not even a
// cache, so it can run between any two calls.
type Validator struct {
	*Storage
	earlier map[*uint64]uint64 // each stamp's value at the last check
}

// Validate returns an error for the first invariant that does not hold. Each check
// relies on those before it.
func (v *Validator) Validate() (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case violation:
			err = errors.New(string(r))
		default:
			panic(r)
		}
	}()
	v.checkSlots()
	v.checkSets()
	v.checkTables()
	v.checkPools()
	v.checkSparseLists()
	v.checkNames()
	v.checkPending()
	v.checkStamps()
	v.checkDigests()
	v.checkNameOrder()
	return nil
}

type violation string

func fail(format string, args ...any) { panic(violation(fmt.Sprintf(format, args...))) }

func count[T comparable](list []T, x T) (n int) {
	for _, other := range list {
		if other == x {
			n++
		}
	}
	return n
}

func (v *Validator) inUse(slot int32) bool {
	return slot >= 0 && int(slot) < len(v.IDs) && v.IDs[slot] != 0
}

func (v *Validator) checkSlots() {
	if len(v.Locations) != len(v.IDs) || len(v.firstSparse) != len(v.IDs) {
		fail("the lists by slot differ in length")
	}
	if taken := len(v.IDs) - count(v.IDs, 0); taken != v.Taken {
		fail("%d slots are in use, and Taken is %d", taken, v.Taken)
	}
	if entries := len(v.index) - count(v.index, 0); entries != v.Taken || 2*entries > len(v.index) {
		fail("the index has %d entries in %d places, for %d entities", entries, len(v.index), v.Taken)
	}
	for slot, id := range v.IDs {
		switch {
		case id == 0 && (v.Locations[slot] != Location{} || v.firstSparse[slot] != 0):
			fail("the gap at slot %d has components", slot)
		case id != 0 && v.SlotOf(id) != int32(slot):
			fail("the index does not lead to slot %d", slot)
		case id > v.highest:
			fail("the id in slot %d is above the highest", slot)
		}
	}
	for slot := range v.Published.All() {
		if !v.inUse(slot) {
			fail("slot %d is published and not in use", slot)
		}
	}
}

func (v *Validator) checkSets() {
	for i, s := range v.Stores {
		if int(s.Index) != i || v.ByName[s.Name] != s || s.Flat != slices.Contains(v.flatStores, s) {
			fail("%s is listed wrongly", s.Name)
		}
		n := 0
		for slot := range s.Present.All() {
			if !v.inUse(slot) {
				fail("%s is present in slot %d, which is not in use", s.Name, slot)
			}
			n++
		}
		if n != s.Count {
			fail("%s is in %d slots, and its Count is %d", s.Name, n, s.Count)
		}
		for slot := range s.unshared.All() {
			if !s.Present.Has(slot) {
				fail("%s is unshared and absent in slot %d", s.Name, slot)
			}
		}
	}
}

func (v *Validator) checkTables() {
	handles := 0
	for i, t := range v.tables {
		if len(t.slots) > min(len(t.handles), t.peakRows) {
			fail("table %d has more rows than arche has room for", i)
		}
		for row, slot := range t.slots {
			if !v.inUse(slot) || v.Locations[slot] != (Location{int32(i), int32(row)}) {
				fail("row %d of table %d is not the location of its slot", row, i)
			}
			for _, s := range t.stores {
				if !s.Present.Has(slot) {
					fail("%s has a row for slot %d, and is absent", s.Name, slot)
				}
			}
		}
		for _, s := range v.flatStores {
			if has := slices.Contains(t.stores, s) && t.peakRows > 0; has != (s.Columns[i] != nil) {
				fail("%s and table %d disagree about having a column", s.Name, i)
			}
		}
		v.checkArche(t)
		handles += len(t.handles)
	}
	if inArche := v.arche.Stats().Entities.Used; inArche != handles {
		fail("arche has %d entities, and the tables know of %d", inArche, handles)
	}
	for slot, at := range v.Locations {
		if rows := v.tables[at.Table].slots; at.Table != 0 && (int(at.Row) >= len(rows) || rows[at.Row] != int32(slot)) {
			fail("slot %d is located in a row that is not its own", slot)
		}
	}
}

func (v *Validator) checkArche(t *table) {
	for row, handle := range t.handles {
		if !v.arche.Alive(handle) {
			fail("arche has removed row %d of table %d", row, t.index)
		}
		if mask := v.arche.Mask(handle); mask.TotalBitsSet() != len(t.stores) {
			fail("arche has row %d of table %d in another archetype", row, t.index)
		}
		for _, s := range t.stores {
			if v.arche.GetUnchecked(handle, s.archeID) != s.row(Location{t.index, int32(row)}) {
				fail("arche has %s of row %d of table %d elsewhere", s.Name, row, t.index)
			}
		}
	}
}

// checkPools requires each cell to be either free or the cell of one slot.
func (v *Validator) checkPools() {
	for _, s := range v.Stores {
		p := &s.pool
		cells := slices.Clone(p.free)
		for slot := range s.Present.All() {
			if s.Flat && s.Columns[v.Locations[slot].Table] != nil {
				continue
			}
			if page := int(slot >> pageBits); page >= len(p.pageOf) || p.pageOf[page] == 0 {
				fail("%s has no value for slot %d", s.Name, slot)
			}
			if s.Flat && !slices.Contains(v.staged, stagedValue{slot, p.cell(slot), s}) {
				fail("%s of slot %d is neither in a table nor staged", s.Name, slot)
			}
			cells = append(cells, p.cell(slot))
		}
		slices.Sort(cells)
		for i, cell := range cells {
			if int(cell) != i {
				fail("the pool of %s has lost a cell or uses one twice, near cell %d", s.Name, i)
			}
		}
		if len(cells) != int(p.used) || len(cells) > len(p.chunks)*chunkCells {
			fail("the pool of %s has handed out %d cells, and accounts for %d", s.Name, p.used, len(cells))
		}
		for page, entry := range p.pageOf {
			if (entry != 0) != slices.Contains(p.paged, int32(page)) {
				fail("the pool of %s lists page %d wrongly", s.Name, page)
			}
		}
	}
}

func (v *Validator) checkSparseLists() {
	linked := make([]int, len(v.Stores))
	for slot, link := range v.firstSparse {
		for length := 0; link != 0; length++ {
			s := v.Stores[link-1]
			if s.Flat || !s.Present.Has(int32(slot)) || length == len(v.Stores) {
				fail("the sparse list of slot %d wrongly leads to %s", slot, s.Name)
			}
			linked[s.Index]++
			link = s.pool.next[s.pool.cell(int32(slot))]
		}
	}
	for _, s := range v.Stores {
		if !s.Flat && linked[s.Index] != s.Count {
			fail("%s is in %d sparse lists, and in %d slots", s.Name, linked[s.Index], s.Count)
		}
	}
}

func (v *Validator) checkNames() {
	names := &v.Names
	if len(names.list) != len(names.text) {
		fail("%d names are listed, and %d have an id", len(names.list), len(names.text))
	}
	for _, name := range names.list {
		if names.text[EncodeName(name)] != name {
			fail("the name %q is not under its id", name)
		}
	}
	mustHaveName := func(id uint64) {
		if id != 0 && id&Numbered == 0 && names.text[id] == "" {
			fail("the id %x is in use, and has no name", id)
		}
	}
	for _, id := range v.IDs {
		mustHaveName(id)
	}
	for _, s := range v.Stores {
		for slot := range s.Present.All() {
			s.Shape.EachID(s.At(slot), mustHaveName)
		}
	}
}

func (v *Validator) checkPending() {
	if !v.Deferring && len(v.Changes)+len(v.staged)+len(v.tablesWithPendingRows)+len(v.earlyRemovals) > 0 {
		fail("something waits for a flush outside a step")
	}
	var spawned Bitset
	for _, c := range v.Changes {
		if c.Kind == Publication {
			spawned.add(c.slot)
		}
	}
	for slot, id := range v.IDs {
		if id != 0 && v.Published.Has(int32(slot)) == spawned.Has(int32(slot)) {
			fail("slot %d must be either published or queued to be", slot)
		}
	}
	for _, t := range v.tables {
		if (t.pendingRows > 0) != slices.Contains(v.tablesWithPendingRows, t) {
			fail("table %d has %d pending rows, and is listed wrongly", t.index, t.pendingRows)
		}
		for row, slot := range t.slots {
			if spawned.Has(slot) != (row >= len(t.slots)-t.pendingRows) {
				fail("the pending rows of table %d are not those of its unpublished entities", t.index)
			}
		}
	}
	for _, s := range v.Stores {
		for slot := range s.removals.All() {
			asks := func(c Change) bool { return c.Store == s && c.ID == v.IDs[slot] }
			if !v.inUse(slot) || !slices.ContainsFunc(v.Changes, asks) {
				fail("%s is to be removed from slot %d, and no change says so", s.Name, slot)
			}
		}
		if s.inPass || v.inPass {
			fail("a column pass has not ended")
		}
	}
}

func (v *Validator) checkStamps() {
	if v.earlier == nil {
		v.earlier = map[*uint64]uint64{}
	}
	ascending := func(of string, stamps ...*uint64) {
		for i, stamp := range stamps {
			if *stamp < v.earlier[stamp] {
				fail("a stamp of %s went back from %d to %d", of, v.earlier[stamp], *stamp)
			}
			if i > 0 && *stamp < *stamps[i-1] {
				fail("the stamps of %s are out of order", of)
			}
			v.earlier[stamp] = *stamp
		}
	}
	ascending("the storage", &v.Numbering, &v.population, &v.Layout, &v.clock)
	for _, s := range v.Stores {
		ascending(s.Name, &s.members, &s.latest, &v.clock)
		ascending(s.Name, &s.whole, &s.latest)
		if slices.Max(slices.Concat(s.words, s.rows, []uint64{0})) > s.latest {
			fail("a row of %s is newer than the store", s.Name)
		}
		if s.anyBorrowed != slices.Contains(v.borrowedStores, s) {
			fail("%s is listed wrongly among the borrowed stores", s.Name)
		}
		for slot := range s.borrowed.All() {
			if !s.anyBorrowed || int(slot>>6) < s.firstBorrowed {
				fail("EndBorrows would miss %s of slot %d", s.Name, slot)
			}
		}
	}
}

// checkDigests computes, the plain way, each digest that its stamp says is current.
func (v *Validator) checkDigests() {
	check := func(what string, cached cachedDigest, stamp uint64, slots Bitset, add func(b []byte, slot int32) []byte) {
		if stamp == 0 || cached.stamp != stamp {
			return
		}
		var b []byte
		for slot := range slots.All() {
			b = add(b, slot)
		}
		if xxh3.Hash(b) != cached.sum {
			fail("the cached digest of %s is stale", what)
		}
	}
	addID := func(b []byte, slot int32) []byte {
		for shift := 0; shift < 64; shift += 8 {
			b = append(b, byte(v.IDs[slot]>>shift))
		}
		return b
	}
	check("the order", v.digests.order, v.population, v.Published, addID)
	for _, s := range v.Stores {
		check("the members of "+s.Name, s.digest.members, s.members, s.Present, addID)
		check("the values of "+s.Name, s.digest.values, s.Revision(), s.Present, func(b []byte, slot int32) []byte {
			if s.Flat {
				return s.Shape.AppendRows(b, s.At(slot), 1)
			}
			return s.Shape.AppendExact(b, s.At(slot), &v.Names)
		})
		if s.digest.layout == v.Layout {
			v.checkRuns(s)
		}
	}
}

func (v *Validator) checkRuns(s *Store) {
	var got, want []unsafe.Pointer
	for _, r := range s.digest.runs {
		for i := range r.rows {
			got = append(got, s.row(Location{r.Table, r.Row + i}))
		}
	}
	for slot := range s.Present.All() {
		want = append(want, s.At(slot))
	}
	if !slices.Equal(got, want) {
		fail("the cached runs of %s are stale", s.Name)
	}
}

func (v *Validator) checkNameOrder() {
	if v.nameOrder.population != v.population {
		return
	}
	name := func(slot int32) string { return v.Names.Name(v.IDs[slot]) }
	slots := slices.Collect(v.Published.All())
	var encoded []byte
	for _, slot := range slots {
		encoded = canon.AppendText(append(encoded, canon.String), name(slot))
	}
	slices.SortFunc(slots, func(a, b int32) int { return value.Compare(name(a), name(b)) })
	if !slices.Equal(slots, v.nameOrder.sorted) || !bytes.Equal(encoded, v.nameOrder.encoded) {
		fail("the cached order of names is stale")
	}
}

// Housekeeping returns how many slots there are, and how often names were swept.
func (st *Storage) Housekeeping() (slots int, sweeps uint64) { return len(st.IDs), st.Names.sweeps }

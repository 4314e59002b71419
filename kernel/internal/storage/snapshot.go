package storage

import (
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A Snapshot is a copy of one storage. The zero Snapshot is of an empty one. It keeps
// the stamps and versions that it was taken at, so copying either way skips what has not changed.
type Snapshot struct {
	names  []string
	sweeps uint64

	layout, population uint64
	entities           entities
	tables             [][]int32 // the slots of each
	stores             []storeCopy
}

// A storeCopy is the part of a snapshot that is of one store.
type storeCopy struct {
	latest, members uint64
	present         Bitset
	count           int
	versions        versions
	columns         [][]byte // of a flat store, by table
	pool            pool     // of a sparse one
}

// CopyTo takes a snapshot. Nothing may be pending or borrowed.
func (st *Storage) CopyTo(s *Snapshot) {
	st.finishValues()
	s.names, s.sweeps = st.Names.list, st.Names.sweeps
	moved := st.findMoved(s)
	if moved {
		st.versions.start(st.Taken, st)
		s.entities.copyFrom(&st.entities, st.movedWords)
		s.tables = grownTo(s.tables, len(st.tables))
		few := isFew(st.movedWords, len(st.IDs))
		for i, t := range st.tables {
			if s.tables[i] = resized(s.tables[i], len(t.slots)); !few {
				copy(s.tables[i], t.slots)
			}
		}
		if few {
			st.eachMovedRow(func(at Location, slot int32) { s.tables[at.Table][at.Row] = slot })
		}
	}
	s.layout, s.population = st.Layout, st.population
	s.stores = grownTo(s.stores, len(st.Stores))
	for i, store := range st.Stores {
		if c := &s.stores[i]; moved && store.Flat && store.Count > 0 || c.latest != store.latest {
			store.copyTo(c)
		}
	}
}

// findMoved reports whether a snapshot has another layout, and sets movedWords to the words
// in which its entities, or the rows that they are in, differ.
func (st *Storage) findMoved(s *Snapshot) bool {
	st.movedWords = st.movedWords[:0]
	if s.layout == st.Layout {
		return false
	}
	if len(st.versions) == 0 || len(s.entities.versions) == 0 {
		st.movedWords.fill(wordsFor(max(len(st.IDs), len(s.entities.IDs))))
	} else {
		st.movedWords = st.versions.addUnlike(st.movedWords, s.entities.versions)
	}
	return true
}

func (st *Storage) eachMovedRow(visit func(at Location, slot int32)) {
	for slot := range st.Published.inWords(st.movedWords) {
		if at := st.Locations[slot]; at.Table != 0 {
			visit(at, slot)
		}
	}
}

// findChanged returns the words in which a copy's values differ, or are elsewhere, and whether they are few.
func (s *Store) findChanged(c *storeCopy) (words Bitset, few bool) {
	if len(s.versions) == 0 || len(c.versions) == 0 {
		return nil, false
	}
	st := s.storage
	words = st.changedWords[:0]
	if s.Flat {
		words = append(words, st.movedWords...)
	}
	st.changedWords = s.versions.addUnlike(words, c.versions)
	return st.changedWords, isFew(st.changedWords, s.Count)
}

func (c *storeCopy) row(s *Store, at Location) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(c.columns[at.Table][uintptr(at.Row)*s.size:]))
}

func (s *Store) copyTo(c *storeCopy) {
	s.versions.start(s.Count, s.storage)
	words, few := s.findChanged(c)
	switch {
	case s.Flat:
		s.copyColumnsTo(c, words, few)
	case few:
		c.pool.copyWords(c.present, &s.pool, s.Present, words)
	default:
		c.pool.copyFrom(&s.pool)
	}
	c.latest, c.members, c.count = s.latest, s.members, s.Count
	c.present, c.versions, s.unshared = copied(c.present, s.Present), copied(c.versions, s.versions), s.unshared[:0]
}

func (s *Store) copyColumnsTo(c *storeCopy, words Bitset, few bool) {
	for i, first := range s.Columns {
		if first == nil {
			continue
		}
		column := s.storage.tables[i].column(s)
		c.columns = grownTo(c.columns, i+1)
		if few {
			c.columns[i] = resized(c.columns[i], len(column))
		} else {
			c.columns[i] = copied(c.columns[i], column)
		}
	}
	if few {
		for slot := range s.Present.inWords(words) {
			at := s.storage.Locations[slot]
			s.CopyFlat(c.row(s, at), s.row(at))
		}
	}
}

// Restore goes back to a snapshot. Nothing may be pending. After an error, which is
// a collision of names, the entities and components are as they were.
func (st *Storage) Restore(s *Snapshot) error {
	for i := 0; i < len(s.names) && s.sweeps != st.Names.sweeps; i++ {
		if _, err := st.Names.Intern(s.names[i]); err != nil {
			return err
		}
	}
	st.finishValues()
	_ = st.EndBorrows() // whatever was written is about to be overwritten
	for _, j := range st.journals {
		j.Lose()
	}

	s.stores = grownTo(s.stores, len(st.Stores)) // stores and tables made since were empty then
	s.tables = grownTo(s.tables, len(st.tables))
	moved := st.findMoved(s)
	if moved {
		st.newSlots = st.restoreFrom(&s.entities, st.movedWords, st.newSlots)
		few := isFew(st.movedWords, len(st.IDs))
		for i, t := range st.tables {
			st.resize(t, len(s.tables[i]))
			if !few {
				copy(t.slots, s.tables[i])
			}
		}
		if few {
			st.eachMovedRow(func(at Location, slot int32) { st.tables[at.Table].slots[at.Row] = slot })
		}
		st.Layout = st.nextStamp()
		if s.population != st.population {
			st.stampNumbering()
		}
		s.layout, s.population = st.Layout, st.population
	}
	for i, store := range st.Stores {
		if c := &s.stores[i]; moved && store.Flat || c.latest != store.latest {
			store.restoreFrom(c)
		}
	}
	return nil
}

func (s *Store) restoreFrom(c *storeCopy) {
	switch words, few := s.findChanged(c); {
	case s.Flat && few:
		for slot := range c.present.inWords(words) {
			at := s.storage.Locations[slot]
			s.CopyFlat(s.row(at), c.row(s, at))
		}
	case s.Flat:
		for i, column := range c.columns {
			if len(column) > 0 {
				copy(s.storage.tables[i].column(s), column)
			}
		}
	case few:
		c.pool.def = s.Definition
		s.pool.copyWords(s.Present, &c.pool, c.present, words)
	default:
		c.pool.def = s.Definition
		s.pool.copyFrom(&c.pool)
	}
	s.Present, s.Count, s.unshared = copied(s.Present, c.present), c.count, s.unshared[:0]
	s.versions = copied(s.versions, c.versions)
	// A store is also copied back when only its rows have moved. It then keeps its stamps.
	if members := s.members; c.latest != s.latest {
		s.stampAll()
		if c.members == members {
			s.members = members
		}
	}
	c.latest, c.members = s.latest, s.members
}

// EachEntity visits the entities in a snapshot of st, in creation order.
func (s *Snapshot) EachEntity(st *Storage, visit func(name string, components value.Value)) error {
	names := &NameTable{text: map[uint64]string{}} // the storage may have forgotten some since
	for _, name := range s.names {
		if _, err := names.Intern(name); err != nil {
			return err
		}
	}
	components := make([][]value.Member, len(s.entities.IDs))
	for _, store := range slices.SortedFunc(slices.Values(st.Stores[:len(s.stores)]), byStoreName) {
		s.eachValue(store, func(slot int32, p unsafe.Pointer) {
			components[slot] = append(components[slot], value.M(store.Name, store.Shape.Encode(p, names)))
		})
	}
	for slot := range s.entities.Published.All() {
		visit(names.Name(s.entities.IDs[slot]), value.Object(components[slot]...))
	}
	return nil
}

// eachValue visits the snapshot's values of one component. A pointer is good
// until visit returns.
func (s *Snapshot) eachValue(store *Store, visit func(slot int32, p unsafe.Pointer)) {
	c := &s.stores[store.Index]
	if !store.Flat {
		for slot := range c.present.All() {
			visit(slot, c.pool.value(c.pool.cell(slot)))
		}
		return
	}
	aligned := store.allocate(1)
	for slot := range c.present.All() {
		store.CopyFlat(aligned, c.row(store, s.entities.Locations[slot]))
		visit(slot, aligned)
	}
}

package storage

import (
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A Snapshot is a copy of one storage. The zero Snapshot is of an empty one. It keeps
// the stamps that it was taken at, so copying either way skips what has not changed.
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
	columns         []byte // of a flat store: all its columns, in table order
	pool            pool   // of a sparse one
}

// CopyTo takes a snapshot. Nothing may be pending or borrowed.
func (st *Storage) CopyTo(s *Snapshot) {
	s.names, s.sweeps = st.Names.list, st.Names.sweeps
	moved := s.layout != st.Layout
	if moved {
		s.entities.copyFrom(&st.entities)
		s.tables = grownTo(s.tables, len(st.tables))
		for i, t := range st.tables {
			s.tables[i] = copied(s.tables[i], t.slots)
		}
	}
	s.layout, s.population = st.Layout, st.population
	s.stores = grownTo(s.stores, len(st.Stores))
	for i, store := range st.Stores {
		if c := &s.stores[i]; moved && store.Flat || c.latest != store.latest {
			store.copyTo(c)
		}
	}
}

func (s *Store) copyTo(c *storeCopy) {
	c.latest, c.members, c.count = s.latest, s.members, s.Count
	c.present = copied(c.present, s.Present)
	if !s.Flat {
		c.pool.copyFrom(&s.pool)
		s.unshared = s.unshared[:0]
		return
	}
	c.columns = c.columns[:0]
	for i, first := range s.Columns {
		if first != nil {
			c.columns = append(c.columns, s.storage.tables[i].column(s)...)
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
	_ = st.EndBorrows() // whatever was written is about to be overwritten
	for _, j := range st.journals {
		j.Lose()
	}

	s.stores = grownTo(s.stores, len(st.Stores)) // stores and tables made since were empty then
	s.tables = grownTo(s.tables, len(st.tables))
	moved := s.layout != st.Layout
	if moved {
		st.copyFrom(&s.entities)
		for i, t := range st.tables {
			st.resize(t, len(s.tables[i]))
			copy(t.slots, s.tables[i])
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
	s.Present, s.Count, s.unshared = copied(s.Present, c.present), c.count, s.unshared[:0]
	if s.Flat {
		rest := c.columns
		for i, first := range s.Columns {
			if first != nil {
				rest = rest[copy(s.storage.tables[i].column(s), rest):]
			}
		}
	} else {
		c.pool.def = s.Definition
		s.pool.copyFrom(&c.pool)
	}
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
	aligned, rest := store.allocate(1), c.columns
	for table, slots := range s.tables {
		if store.Columns[table] == nil {
			continue
		}
		for _, slot := range slots {
			rest = rest[copy(unsafe.Slice((*byte)(aligned), store.size), rest):]
			visit(slot, aligned)
		}
	}
}

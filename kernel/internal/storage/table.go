package storage

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

const (
	maxFlatComponents = 240       // arche's limit
	maxColumnBytes    = 1<<31 - 1 // arche addresses a row with 32 bits
	firstTableRows    = 16
)

// A table mirrors one archetype of arche, which has no column API: it knows where
// the columns start and which slot is in each row. Arche appends new rows and fills
// a hole with the last row, and so does the table. A destruction or a restore moves
// only the data, and leaves arche's rows as spares for later spawns.
type table struct {
	index       int32        // in Storage.tables
	stores      []*Store     // by name
	ids         []ecs.ID     // of the stores
	widest      *Store       // the one with the largest values
	slots       []int32      // by row
	handles     []ecs.Entity // by row, and then of the spare rows
	edges       []edge
	peakRows    int // the most rows it has had: up to there, a new row moves no column
	pendingRows int // how many of its last rows hold entities spawned since the last flush
}

// An edge leads to the table that differs in one component.
type edge struct {
	store *Store
	to    *table
}

// neighbour returns the table with s added, or taken away if t has it.
func (st *Storage) neighbour(t *table, s *Store) *table {
	for _, e := range t.edges {
		if e.store == s {
			return e.to
		}
	}
	return st.addEdge(t, s)
}

func (st *Storage) addEdge(t *table, s *Store) *table {
	stores := slices.Clone(t.stores)
	if i, has := slices.BinarySearchFunc(stores, s, byStoreName); has {
		stores = slices.Delete(stores, i, i+1)
	} else {
		stores = slices.Insert(stores, i, s)
	}
	var key []byte
	for _, member := range stores {
		key = append(key, member.Key...)
	}
	to := st.tableByKey[string(key)]
	if to == nil {
		to = st.addTable(string(key), stores)
	}
	t.edges = append(t.edges, edge{s, to})
	return to
}

func (st *Storage) addTable(key string, stores []*Store) *table {
	t := &table{index: int32(len(st.tables)), stores: stores}
	for _, s := range stores {
		if !s.inArche {
			// The tag keeps two components of one Go type apart.
			field := reflect.StructField{Name: "Value", Type: s.Shape.Type, Tag: reflect.StructTag(s.Name)}
			s.archeID, s.inArche = ecs.TypeID(&st.arche, reflect.StructOf([]reflect.StructField{field})), true
		}
		t.ids = append(t.ids, s.archeID)
		if t.widest == nil || s.size > t.widest.size {
			t.widest = s
		}
	}
	for _, s := range st.flatStores {
		s.Columns = append(s.Columns, nil)
	}
	st.tables, st.tableByKey[key] = append(st.tables, t), t
	return t
}

// pushRow gives the next of arche's rows to a slot.
func (st *Storage) pushRow(t *table, slot int32) Location {
	t.slots = append(t.slots, slot)
	if len(t.slots) > t.peakRows {
		st.findColumns(t)
	}
	return Location{t.index, int32(len(t.slots) - 1)}
}

// findColumns asks arche where a table's columns are, since it moves those that grow.
func (st *Storage) findColumns(t *table) {
	for _, s := range t.stores {
		s.Columns[t.index] = st.arche.GetUnchecked(t.handles[0], s.archeID)
	}
	t.peakRows = len(t.slots)
	if uint64(t.peakRows)*uint64(t.widest.size) > maxColumnBytes {
		panic(fmt.Errorf("%w: component %q takes over 2 GiB", ErrLimit, t.widest.Name))
	}
}

// placeSpawn gives a new entity the values in the stores' scratch. The flat ones go
// straight into their table, unless that could move its columns while pointers are out.
func (st *Storage) placeSpawn(slot int32, stores []*Store) {
	t, flat := st.tables[0], 0
	for _, s := range stores {
		if s.Flat {
			t = st.neighbour(t, s)
			flat++
		}
	}
	direct := flat > 0 && flat == len(t.stores) && (len(t.slots) < t.peakRows || !st.Deferring)
	if direct {
		at := st.newRow(t, slot)
		st.Locations[slot] = at
		if t.pendingRows == 0 {
			st.tablesWithPendingRows = append(st.tablesWithPendingRows, t)
		}
		t.pendingRows++
		for _, s := range t.stores {
			s.CopyFlat(s.row(at), s.Scratch)
			s.addMember(slot)
		}
	}
	for _, s := range stores {
		if !direct || !s.Flat {
			s.put(slot)
		}
	}
}

// newRow appends a row, a spare one if it can, for the caller to fill.
func (st *Storage) newRow(t *table, slot int32) Location {
	if len(t.slots) == len(t.handles) {
		t.handles = append(t.handles, st.arche.NewEntity(t.ids...))
	}
	return st.pushRow(t, slot)
}

// fillHole gives a row to the slot of the last one, which it drops. The caller moves the data.
func (st *Storage) fillHole(t *table, row int32) {
	last := len(t.slots) - 1
	st.Locations[t.slots[last]].Row = row
	st.versions.set(t.slots[last], st.clock) // the change that made the hole has just taken that stamp
	t.slots[row], t.slots = t.slots[last], t.slots[:last]
}

// freeSpareRows gives a table's spare rows back, so that its last row is arche's last.
func (st *Storage) freeSpareRows(t *table) {
	for _, handle := range slices.Backward(t.handles[len(t.slots):]) {
		st.arche.RemoveEntity(handle)
	}
	t.handles = t.handles[:len(t.slots)]
}

// move has arche take an entity to another table, with or without some components.
func (st *Storage) move(slot int32, to *table, add, remove []ecs.ID) {
	at := st.Locations[slot]
	from := st.tables[at.Table]
	if len(from.handles)+len(to.handles) > len(from.slots)+len(to.slots) {
		st.freeSpareRows(from)
		st.freeSpareRows(to)
	}
	handle, last := from.handles[at.Row], len(from.handles)-1
	st.arche.Exchange(handle, add, remove)
	from.handles[at.Row], from.handles = from.handles[last], from.handles[:last]
	to.handles = append(to.handles, handle)
	st.fillHole(from, at.Row)
	st.Locations[slot] = st.pushRow(to, slot)
}

// addFlat takes an entity's staged components, all of one slot, into a table.
func (st *Storage) addFlat(adds []stagedValue) {
	slot := adds[0].slot
	from := st.Locations[slot]
	to, ids := st.tables[from.Table], st.archeIDs[:0]
	for _, add := range adds {
		to = st.neighbour(to, add.store)
		ids = append(ids, add.store.archeID)
	}
	st.archeIDs = ids
	if from.Table == 0 {
		st.Locations[slot] = st.newRow(to, slot)
	} else {
		st.move(slot, to, ids, nil)
	}
	for _, add := range adds {
		add.store.CopyFlat(add.store.row(st.Locations[slot]), add.store.pool.value(add.cell))
	}
}

// removeFlat takes one flat component off an entity.
func (st *Storage) removeFlat(slot int32, s *Store) {
	if to := st.neighbour(st.tables[st.Locations[slot].Table], s); to.index == 0 {
		st.removeRow(slot)
	} else {
		st.archeIDs = append(st.archeIDs[:0], s.archeID)
		st.move(slot, to, nil, st.archeIDs)
	}
}

// removeRow takes an entity out of its table, whose last row becomes a spare.
func (st *Storage) removeRow(slot int32) {
	hole := st.Locations[slot]
	if hole.Table == 0 {
		return
	}
	t := st.tables[hole.Table]
	last := Location{t.index, int32(len(t.slots) - 1)}
	for _, s := range t.stores {
		s.CopyFlat(s.row(hole), s.row(last))
	}
	st.fillHole(t, hole.Row)
	st.Locations[slot] = Location{}
}

// resize gives a table that many rows, for the caller to fill.
func (st *Storage) resize(t *table, rows int) {
	for len(t.slots) < rows {
		st.newRow(t, NoSlot)
	}
	t.slots = t.slots[:rows]
}

// column returns the bytes of one of the table's columns.
func (t *table) column(s *Store) []byte {
	return unsafe.Slice((*byte)(s.Columns[t.index]), uintptr(len(t.slots))*s.size)
}

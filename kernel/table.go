package kernel

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/molen-sim/molen/value"
)

const (
	maxFlatComponents = 240       // arche's limit
	maxColumnBytes    = 1<<31 - 1 // arche addresses a row with 32 bits
	firstTableRows    = 16
)

// A table mirrors one archetype of arche, which has no column API: it knows
// where the columns start and who is in each row. Arche appends new rows and
// fills a hole with the last row, and so does the mirror.
type table struct {
	index   int32
	stores  []*store // by name
	ids     []ecs.ID
	widest  *store
	slots   []int32      // by row
	handles []ecs.Entity // by row; a restore leaves them and moves the data
	edges   []edge
}

// An edge leads to the table that differs in one component.
type edge struct {
	store *store
	to    *table
}

func byStoreName(a, b *store) int { return value.Compare(a.name, b.name) }

// toggled returns the table with s added, or taken away if t has it.
func (w *World) toggled(t *table, s *store) *table {
	for _, e := range t.edges {
		if e.store == s {
			return e.to
		}
	}
	stores := slices.Clone(t.stores)
	if i, has := slices.BinarySearchFunc(stores, s, byStoreName); has {
		stores = slices.Delete(stores, i, i+1)
	} else {
		stores = slices.Insert(stores, i, s)
	}
	var key []byte
	for _, member := range stores {
		key = append(key, member.key...)
	}
	to := w.tableByKey[string(key)]
	if to == nil {
		to = w.addTable(string(key), stores)
	}
	t.edges = append(t.edges, edge{s, to})
	return to
}

func (w *World) addTable(key string, stores []*store) *table {
	t := &table{index: int32(len(w.tables)), stores: stores}
	for _, s := range stores {
		if !s.inArche {
			// The tag keeps two components of one Go type apart.
			field := reflect.StructField{Name: "Value", Type: s.shape.Type, Tag: reflect.StructTag(s.name)}
			s.archeID, s.inArche = ecs.TypeID(&w.arche, reflect.StructOf([]reflect.StructField{field})), true
		}
		if t.ids = append(t.ids, s.archeID); t.widest == nil || s.size > t.widest.size {
			t.widest = s
		}
	}
	for _, s := range w.flatStores {
		s.columns = append(s.columns, nil)
	}
	w.tables, w.tableByKey[key] = append(w.tables, t), t
	return t
}

// pushRow mirrors a row that arche has just appended.
func (w *World) pushRow(t *table, handle ecs.Entity, slot int32) location {
	t.slots, t.handles = append(t.slots, slot), append(t.handles, handle)
	if w.arche.GetUnchecked(t.handles[0], t.widest.archeID) != t.widest.columns[t.index] {
		for _, s := range t.stores { // arche has outgrown its columns
			s.columns[t.index] = w.arche.GetUnchecked(t.handles[0], s.archeID)
		}
	}
	if uint64(len(t.slots))*uint64(t.widest.size) > maxColumnBytes {
		panic(fmt.Errorf("%w: component %q takes over 2 GiB", ErrLimit, t.widest.name))
	}
	return location{t.index, int32(len(t.slots) - 1)}
}

// pullRow mirrors the removal of a row.
func (w *World) pullRow(at location) {
	t := w.tables[at.table]
	last := len(t.slots) - 1
	w.locations[t.slots[last]].row = at.row
	t.slots[at.row], t.handles[at.row] = t.slots[last], t.handles[last]
	t.slots, t.handles = t.slots[:last], t.handles[:last]
}

// moveIn takes an entity's staged components, all of one slot, into a table.
func (w *World) moveIn(adds []staged) {
	slot := adds[0].slot
	from := w.locations[slot]
	to, ids := w.tables[from.table], w.archeIDs[:0]
	for _, add := range adds {
		to = w.toggled(to, add.store)
		ids = append(ids, add.store.archeID)
	}
	var handle ecs.Entity
	if w.archeIDs = ids; from.table == 0 {
		handle = w.arche.NewEntity(ids...)
	} else {
		handle = w.tables[from.table].handles[from.row]
		w.arche.Add(handle, ids...)
		w.pullRow(from)
	}
	w.locations[slot] = w.pushRow(to, handle, slot)
	for _, add := range adds {
		s := add.store
		s.copy(s.at(slot), s.pool.value(s.pool.cell(slot)), 1)
	}
}

// moveOut takes one flat component off an entity.
func (w *World) moveOut(slot int32, s *store) {
	from := w.locations[slot]
	to := w.toggled(w.tables[from.table], s)
	if to.index == 0 {
		w.evict(slot)
		return
	}
	handle := w.tables[from.table].handles[from.row]
	w.archeIDs = append(w.archeIDs[:0], s.archeID)
	w.arche.Remove(handle, w.archeIDs...)
	w.pullRow(from)
	w.locations[slot] = w.pushRow(to, handle, slot)
}

// evict takes an entity out of its table.
func (w *World) evict(slot int32) {
	if from := w.locations[slot]; from.table != 0 {
		w.arche.RemoveEntity(w.tables[from.table].handles[from.row])
		w.pullRow(from)
		w.locations[slot] = location{}
	}
}

// resize gives a table that many rows, for the caller to fill.
func (w *World) resize(t *table, rows int) {
	for len(t.slots) < rows {
		w.pushRow(t, w.arche.NewEntity(t.ids...), noSlot)
	}
	for _, handle := range slices.Backward(t.handles[rows:]) {
		w.arche.RemoveEntity(handle)
	}
	t.slots, t.handles = t.slots[:rows], t.handles[:rows]
}

// column returns the bytes of one of the table's columns.
func (t *table) column(s *store) []byte {
	return unsafe.Slice((*byte)(s.columns[t.index]), uintptr(len(t.slots))*s.size)
}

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
// fills a hole with the last row, and so does the mirror. A destruction or a
// restore moves only the data, and leaves arche's rows as spares for later spawns.
type table struct {
	index   int32
	stores  []*store // by name
	ids     []ecs.ID
	widest  *store
	slots   []int32      // by row
	handles []ecs.Entity // by row, and then of the spare rows
	edges   []edge
	room    int // the most rows it has had: up to there, a new row moves no column
	unborn  int // how many of its last rows are spawns that wait for the flush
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
	return w.addEdge(t, s)
}

func (w *World) addEdge(t *table, s *store) *table {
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

// pushRow mirrors the next of arche's rows.
func (w *World) pushRow(t *table, slot int32) location {
	if t.slots = append(t.slots, slot); len(t.slots) > t.room {
		w.findColumns(t)
	}
	return location{t.index, int32(len(t.slots) - 1)}
}

// findColumns follows arche when it may have outgrown a table's columns.
func (w *World) findColumns(t *table) {
	for _, s := range t.stores {
		s.columns[t.index] = w.arche.GetUnchecked(t.handles[0], s.archeID)
	}
	if t.room = len(t.slots); uint64(t.room)*uint64(t.widest.size) > maxColumnBytes {
		panic(fmt.Errorf("%w: component %q takes over 2 GiB", ErrLimit, t.widest.name))
	}
}

// place gives a new entity the values in the stores' scratch. The flat ones go
// straight into their table, unless that could move its columns under a system.
func (w *World) place(slot int32, stores []*store) {
	t, flat := w.tables[0], 0
	for _, s := range stores {
		if s.flat {
			t = w.toggled(t, s)
			flat++
		}
	}
	direct := flat > 0 && flat == len(t.stores) && (len(t.slots) < t.room || !w.stepping)
	if direct {
		at := w.newRow(t, slot)
		if w.locations[slot] = at; t.unborn == 0 {
			w.nurseries = append(w.nurseries, t)
		}
		t.unborn++
		for _, s := range t.stores {
			s.copyFlat(s.row(at), s.scratch)
			s.enrol(slot)
		}
	}
	for _, s := range stores {
		if !direct || !s.flat {
			s.put(slot)
		}
	}
}

// newRow appends a row, a spare one if it can, for the caller to fill.
func (w *World) newRow(t *table, slot int32) location {
	if len(t.slots) == len(t.handles) {
		t.handles = append(t.handles, w.arche.NewEntity(t.ids...))
	}
	return w.pushRow(t, slot)
}

// pullRow mirrors the filling of a hole with the last row.
func (w *World) pullRow(t *table, row int32) {
	last := len(t.slots) - 1
	w.locations[t.slots[last]].row = row
	t.slots[row], t.slots = t.slots[last], t.slots[:last]
}

// shed gives a table's spare rows back, so that its last row is arche's last.
func (w *World) shed(t *table) {
	for _, handle := range slices.Backward(t.handles[len(t.slots):]) {
		w.arche.RemoveEntity(handle)
	}
	t.handles = t.handles[:len(t.slots)]
}

// move has arche take an entity to another table, with or without some components.
func (w *World) move(slot int32, to *table, add, remove []ecs.ID) {
	at := w.locations[slot]
	from := w.tables[at.table]
	if len(from.handles)+len(to.handles) > len(from.slots)+len(to.slots) {
		w.shed(from)
		w.shed(to)
	}
	handle, last := from.handles[at.row], len(from.handles)-1
	w.arche.Exchange(handle, add, remove)
	from.handles[at.row], from.handles = from.handles[last], from.handles[:last]
	to.handles = append(to.handles, handle)
	w.pullRow(from, at.row)
	w.locations[slot] = w.pushRow(to, slot)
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
	if w.archeIDs = ids; from.table == 0 {
		w.locations[slot] = w.newRow(to, slot)
	} else {
		w.move(slot, to, ids, nil)
	}
	for _, add := range adds {
		add.store.copyFlat(add.store.row(w.locations[slot]), add.store.pool.value(add.cell))
	}
}

// moveOut takes one flat component off an entity.
func (w *World) moveOut(slot int32, s *store) {
	if to := w.toggled(w.tables[w.locations[slot].table], s); to.index == 0 {
		w.evict(slot)
	} else {
		w.archeIDs = append(w.archeIDs[:0], s.archeID)
		w.move(slot, to, nil, w.archeIDs)
	}
}

// evict takes an entity out of its table, whose last row becomes a spare.
func (w *World) evict(slot int32) {
	hole := w.locations[slot]
	if hole.table == 0 {
		return
	}
	t := w.tables[hole.table]
	last := location{t.index, int32(len(t.slots) - 1)}
	for _, s := range t.stores {
		s.copyFlat(s.row(hole), s.row(last))
	}
	w.pullRow(t, hole.row)
	w.locations[slot] = location{}
}

// resize gives a table that many rows, for the caller to fill.
func (w *World) resize(t *table, rows int) {
	for len(t.slots) < rows {
		w.newRow(t, noSlot)
	}
	t.slots = t.slots[:rows]
}

// column returns the bytes of one of the table's columns.
func (t *table) column(s *store) []byte {
	return unsafe.Slice((*byte)(s.columns[t.index]), uintptr(len(t.slots))*s.size)
}

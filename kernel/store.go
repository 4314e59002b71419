package kernel

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/work"
)

// A store holds one component of one world: in table columns if it is flat,
// and otherwise in its pool.
type store struct {
	*definition
	world   *World
	link    int32  // 1 + its place in World.stores, as chains hold it
	key     []byte // the name as canonical text
	present bitset
	count   int
	pool    pool
	scratch unsafe.Pointer // one value, where a write is checked before it lands

	columns []unsafe.Pointer // by table: the first row, or nil; empty unless flat
	archeID ecs.ID
	inArche bool
	inPass  bool // a column pass is writing it

	owned   bitset // values whose slices no snapshot shares
	leaving bitset // removals that are queued and not cancelled
	stamps
	digest  componentDigest
	metered *work.Component
}

func (w *World) addStore(def *definition) *store {
	s := &store{
		definition: def, world: w, link: int32(len(w.stores) + 1), key: canon.AppendText(nil, def.name),
		pool: pool{def: def}, scratch: def.allocate(1), metered: w.meter.Component(def.name),
	}
	if def.flat {
		s.columns = make([]unsafe.Pointer, len(w.tables))
		w.flatStores = append(w.flatStores, s)
	}
	s.metered.Converted = def.shape != jsonShape
	s.touchAll()
	w.audit.note(componentKnown, def.name)
	w.stores, w.byName[def.name] = append(w.stores, s), s
	return s
}

func (w *World) storesByName() []*store {
	if len(w.sorted) != len(w.stores) {
		w.sorted = slices.SortedFunc(slices.Values(w.stores), byStoreName)
	}
	return w.sorted
}

// storeOf returns the store of a definition, mostly without a map lookup.
func (w *World) storeOf(def *definition) *store {
	if s := w.recent[def.bucket]; s != nil && s.definition == def {
		return s
	}
	s := w.byName[def.name]
	if s == nil || s.definition != def {
		panic(fmt.Errorf("component %q is not part of this world; list it in a plugin's Components", def.name))
	}
	if s.mustBeStill(); !w.rand.sealed { // the threads of a column pass may only read
		w.recent[def.bucket] = s
	}
	return s
}

// at returns the value in a slot that has one.
func (s *store) at(slot int32) unsafe.Pointer {
	if at := s.world.locations[slot]; s.flat && s.columns[at.table] != nil {
		return s.row(at)
	}
	return s.pool.value(s.pool.cell(slot))
}

func (s *store) row(at location) unsafe.Pointer {
	return unsafe.Add(s.columns[at.table], uintptr(at.row)*s.size)
}

func (s *store) copyFlat(dst, src unsafe.Pointer) {
	copy(unsafe.Slice((*byte)(dst), s.size), unsafe.Slice((*byte)(src), s.size))
}

// find returns the slot of id if it has this component, and otherwise noSlot.
func (s *store) find(id ID) int32 {
	if slot := s.world.slotOf(id); s.present.has(slot) {
		return slot
	}
	return noSlot
}

// own returns a value that may be changed in place.
func (s *store) own(slot int32) unsafe.Pointer {
	p := s.at(slot)
	if s.shape.Shares() && !s.owned.has(slot) {
		s.shape.Unshare(p)
		s.owned.add(slot)
	}
	return p
}

// put stores the scratch value, adding the component if need be.
func (s *store) put(slot int32) {
	if s.present.has(slot) {
		s.touchRow(slot)
		s.copy(s.at(slot), s.scratch, 1)
	} else {
		s.copy(s.add(slot), s.scratch, 1)
	}
}

func (s *store) add(slot int32) unsafe.Pointer {
	w := s.world
	cell := s.pool.add(slot)
	if s.flat {
		w.staged = append(w.staged, staged{slot, cell, s})
	} else {
		s.pool.next = grown(s.pool.next, int(cell)+1)
		s.pool.next[cell], w.chains[slot] = w.chains[slot], s.link
	}
	s.enrol(slot)
	return s.pool.value(cell)
}

// enrol adds a slot to the store's sets. The caller sees to the value.
func (s *store) enrol(slot int32) {
	s.present.add(slot)
	s.count++
	s.touchMembers(slot)
}

// forget drops a slot from the store's sets. The caller sees to the value.
func (s *store) forget(slot int32) {
	s.present.drop(slot)
	s.owned.drop(slot)
	s.leaving.drop(slot)
	s.count--
	s.touchMembers(slot)
}

// remove deletes a component that is present and, if flat, in its table.
func (s *store) remove(slot int32) {
	w := s.world
	s.forget(slot)
	if s.flat {
		w.moveOut(slot, s)
		return
	}
	link, before := &w.chains[slot], s
	for *link != s.link {
		before = w.stores[*link-1]
		link = &before.pool.next[before.pool.cell(slot)]
	}
	before.latest = s.latest // a snapshot must copy its links again
	cell := s.pool.cell(slot)
	*link = s.pool.next[cell]
	s.pool.release(cell)
}

// appendSparse appends the sparse stores that have a value in the slot.
func (w *World) appendSparse(stores []*store, slot int32) []*store {
	for link := w.chains[slot]; link != 0; {
		s := w.stores[link-1]
		stores, link = append(stores, s), s.pool.next[s.pool.cell(slot)]
	}
	return stores
}

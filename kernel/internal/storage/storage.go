// Package storage holds the entities and components of one world.
//
// # Slots
//
// Each entity takes the next slot, so slots are in creation order. A destroyed
// entity leaves a gap until [Storage.Compact]. Each component has a [Store], with a
// bitset of the slots that have it, and a query is the AND of such bitsets.
//
// A flat component has no Go pointer, and lives in the columns of an arche
// archetype, which a table mirrors. Arche moves rows without write barriers, so any
// other component is sparse: it lives in its store's pool. The sparse components of
// one entity form a linked list through those pools.
//
// # The flush
//
// While [Storage].Deferring is set no row moves, so pointers to values stay good.
// Spawns, removals and destructions are queued, and [Storage.Flush] makes them in
// the order of request. A new flat component is staged in its store's pool until
// then. A spawned entity goes straight into its table if there is room, as a pending
// row that queries do not see. When Deferring is not set, each change flushes itself.
//
// # Stamps
//
// Every write records the next value of a counter, its stamp. A restore never lowers
// the counter, so a cache (a digest, a snapshot, a spatial index) finds changes by
// comparing stamps. A write through a pointer cannot be seen as it happens. Its row
// counts as borrowed, and no cache trusts it, until [Storage.EndBorrows] stamps it
// and checks it for NaN. Stamps may report a change that did not happen, and never
// miss one. They are no part of the state. A cache that must not search for the changes
// keeps a [Journal], in which they are listed as they are stamped. Snapshots and digests go by
// the versions of words of 64 slots, and so pass over what has not changed.
//
// Exported fields are for reading, unless their comment says otherwise.
// validate_test.go states the invariants as code.
package storage

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/value"
)

// ErrLimit is wrapped by the error for work past a limit.
var ErrLimit = errors.New("limit exceeded")

// A Storage is ready after [Storage.Init], and must not be copied.
type Storage struct {
	Deferring bool            // the owner sets it to make structural changes wait for Flush
	OnPublish func(id uint64) // the owner may set it, to be told of each new entity in a flush
	inPass    bool            // a column pass is running, perhaps on several threads

	entities
	Names NameTable

	arche      ecs.World
	tables     []*table
	tableByKey map[string]*table // by the keys of its stores, joined

	Stores     []*Store // in the order they were added
	ByName     map[string]*Store
	flatStores []*Store
	sorted     []*Store             // see SortedStores
	recent     [recentStores]*Store // see StoreOf

	pending
	borrowedStores []*Store
	journals       []*Journal

	clock      uint64 // the latest stamp
	Layout     uint64 // the stamp of the last structural change
	population uint64 // of the last change in which entities exist
	Numbering  uint64 // of the last change in what slot numbers mean

	digests   digester
	nameOrder nameOrder

	// Buffers kept between calls.
	spareSets                []Bitset
	listed                   []*Store
	archeIDs                 []ecs.ID
	newSlots                 []int32
	movedWords, changedWords Bitset // see findMoved and findChanged
	columnPass               columnPass
}

// Init makes an empty storage.
func (st *Storage) Init() {
	st.Names = NameTable{text: map[uint64]string{}, pinned: map[uint64]bool{}}
	st.arche = ecs.NewWorld(firstTableRows)
	st.tableByKey, st.ByName, st.earlyRemovals = map[string]*table{}, map[string]*Store{}, map[uint64][]*Store{}
	st.addTable("", nil)
	st.stampNumbering()
}

// AddStore adds the store of a component whose name is new.
func (st *Storage) AddStore(def *Definition) (*Store, error) {
	s := &Store{
		Definition: def, storage: st, Index: int32(len(st.Stores)), Key: canon.AppendText(nil, def.Name),
		pool: pool{def: def}, Scratch: def.allocate(1),
	}
	if def.Flat {
		if len(st.flatStores) == maxFlatComponents {
			return nil, fmt.Errorf("component %q: a world holds at most %d flat components", def.Name, maxFlatComponents)
		}
		s.Columns = grownTo(s.Columns, len(st.tables))
		st.flatStores = append(st.flatStores, s)
	}
	s.stampAll()
	st.Stores, st.ByName[def.Name] = append(st.Stores, s), s
	return s, nil
}

// StoreOf returns the store of a definition, mostly without a map lookup.
func (st *Storage) StoreOf(def *Definition) *Store {
	if s := st.recent[def.bucket]; s != nil && s.Definition == def {
		return s
	}
	s := st.ByName[def.Name]
	if s == nil || s.Definition != def {
		panic(fmt.Errorf("component %q is not part of this world; list it in a plugin's Components", def.Name))
	}
	s.mustBeReadable()
	if !st.inPass { // the threads of a column pass may only read
		st.recent[def.bucket] = s
	}
	return s
}

func byStoreName(a, b *Store) int { return value.Compare(a.Name, b.Name) }

// SortedStores returns the stores in the order of their names.
func (st *Storage) SortedStores() []*Store {
	if len(st.sorted) != len(st.Stores) {
		st.sorted = slices.SortedFunc(slices.Values(st.Stores), byStoreName)
	}
	return st.sorted
}

// StoresAt lists the stores of an entity that has nothing staged: the flat ones by
// name, and then the sparse ones in no order. The next call may reuse the list.
func (st *Storage) StoresAt(slot int32) []*Store {
	flat := st.tables[st.Locations[slot].Table].stores
	if st.firstSparse[slot] == 0 {
		return flat
	}
	st.listed = st.appendSparse(copied(st.listed, flat), slot)
	return st.listed
}

// appendSparse appends the sparse stores that have a value in the slot.
func (st *Storage) appendSparse(stores []*Store, slot int32) []*Store {
	for link := st.firstSparse[slot]; link != 0; {
		s := st.Stores[link-1]
		stores, link = append(stores, s), s.pool.next[s.pool.cell(slot)]
	}
	return stores
}

// Components returns all of an entity's components as one object, in the order of their names.
func (st *Storage) Components(slot int32) value.Value {
	stores := st.appendSparse(nil, slot)
	for _, s := range st.flatStores {
		if s.Present.Has(slot) {
			stores = append(stores, s)
		}
	}
	slices.SortFunc(stores, byStoreName)
	members := make([]value.Member, len(stores))
	for i, s := range stores {
		members[i] = value.M(s.Name, s.JSON(slot))
	}
	return value.Object(members...)
}

// BadData says whose component an error is about.
func (st *Storage) BadData(id uint64, component string, err error) error {
	return fmt.Errorf("entity %q: %w", st.Names.Name(id), value.Within(err, component))
}

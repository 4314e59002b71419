package storage

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"
	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/value"
)

const recentStores = 64

// A Definition is a component without its Go type. Worlds share it.
type Definition struct {
	Name   string
	Shape  *shape.Shape
	Flat   bool
	size   uintptr
	bucket uint8 // in Storage.recent

	// These are for the kernel to set and use.
	Check   func(value.Value) error // of a JSON component; may be nil
	Refusal error                   // of an unsupported one
	Schema  value.Value             // if undefined, the shape's

	// These work on memory as Ts, so that the collector sees any pointers.
	Copy     func(dst, src unsafe.Pointer, n int)
	allocate func(n int) unsafe.Pointer
	clear    func(p unsafe.Pointer)
}

// Define returns the definition of a component whose values are Ts of that shape.
func Define[T any](name string, s *shape.Shape) *Definition {
	return &Definition{
		Name: name, Shape: s, size: s.Size, Flat: s.Flat, bucket: uint8(xxh3.HashString(name) % recentStores),
		allocate: func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) },
		Copy:     func(dst, src unsafe.Pointer, n int) { copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n)) },
		clear:    func(p unsafe.Pointer) { clear(unsafe.Slice((*T)(p), 1)) },
	}
}

// A Store holds one component of one world: in table columns if it is flat, and
// otherwise in its pool.
type Store struct {
	*Definition
	storage *Storage
	Index   int32  // in Storage.Stores
	Key     []byte // the name as canonical text
	Present Bitset // the slots that have the component
	Count   int    // of Present
	pool    pool
	Scratch unsafe.Pointer // one value, which the caller fills and checks before Set or Spawn

	Columns []unsafe.Pointer // by table: the first row, or nil; empty unless flat
	archeID ecs.ID
	inArche bool // archeID is set
	inPass  bool // a column pass is writing it

	unshared Bitset // values whose slices no snapshot shares
	removals Bitset // those that are queued and not cancelled
	stamps
	digest     storeDigest
	unfinished *unfinishedValue // nil unless AmendLazily has been used

	memberJournals, writeJournals []*Journal
}

// Find returns the slot of id if it has this component, and otherwise NoSlot.
func (s *Store) Find(id uint64) int32 {
	if slot := s.storage.SlotOf(id); s.Present.Has(slot) {
		return slot
	}
	return NoSlot
}

// At returns the value in a slot that has one, for reading.
func (s *Store) At(slot int32) unsafe.Pointer {
	if at := s.storage.Locations[slot]; s.Flat && s.Columns[at.Table] != nil {
		return s.row(at)
	}
	p := s.pool.value(s.pool.cell(slot))
	if u := s.unfinished; u != nil && u.at == p {
		u.finish()
	}
	return p
}

// JSON converts the value in a slot that has one.
func (s *Store) JSON(slot int32) value.Value {
	s.mustBeReadable()
	return s.Shape.Encode(s.At(slot), &s.storage.Names)
}

// JSONSince is JSON, given an earlier result of that. It returns the earlier one if that is identical.
func (s *Store) JSONSince(slot int32, earlier value.Value) value.Value {
	s.mustBeReadable()
	return s.Shape.Reencode(s.At(slot), earlier, &s.storage.Names)
}

// Refill is JSON, and overwrites the earlier result if the component is flat: see [shape.Shape.Refill].
func (s *Store) Refill(slot int32, earlier value.Value) value.Value {
	if !s.Flat {
		return s.JSON(slot)
	}
	s.mustBeReadable()
	return s.Shape.Refill(s.At(slot), earlier, &s.storage.Names)
}

func (s *Store) row(at Location) unsafe.Pointer {
	return unsafe.Add(s.Columns[at.Table], uintptr(at.Row)*s.size)
}

// CopyFlat copies one value of a flat component.
func (s *Store) CopyFlat(dst, src unsafe.Pointer) {
	copy(unsafe.Slice((*byte)(dst), s.size), unsafe.Slice((*byte)(src), s.size))
}

// writableAt returns a value that may be changed in place, since no snapshot shares its slices.
func (s *Store) writableAt(slot int32) unsafe.Pointer {
	p := s.At(slot)
	if s.Shape.Shares() && !s.unshared.Has(slot) {
		s.Shape.Unshare(p)
		s.unshared.add(slot)
	}
	return p
}

// CheckValue refuses a value that could be saved but not loaded again.
func (s *Store) CheckValue(p unsafe.Pointer) error {
	if s.Shape.Kind == shape.JSON && (*value.Value)(p).Kind() != value.KindObject {
		return value.Mismatch("an object", *(*value.Value)(p))
	}
	return s.Shape.CheckStorable(p)
}

// Set stores the scratch value, and cancels a queued removal.
func (s *Store) Set(slot int32) {
	s.put(slot)
	s.removals.drop(slot)
	s.storage.flushUnlessDeferring()
}

// nearbySlots is how far Amend looks ahead before it asks the index, which in a
// large world is a cache miss.
const nearbySlots = 32

// Amend stamps the value of id and returns it for a write that ends before the next
// call, or returns nil. It cancels a queued removal. The search starts at the slot
// *next, which it moves on.
func (s *Store) Amend(id uint64, next *int32) unsafe.Pointer {
	st := s.storage
	st.MustBeOutsidePass()
	slot, end := *next, min(*next+nearbySlots, int32(len(st.IDs)))
	for slot < end && st.IDs[slot] != id {
		slot++
	}
	if slot >= end {
		slot = st.SlotOf(id)
	}
	if !s.Present.Has(slot) {
		return nil
	}
	*next = slot + 1
	s.stampRow(slot)
	s.removals.drop(slot)
	return s.writableAt(slot)
}

// put stores the scratch value, adding the component if need be.
func (s *Store) put(slot int32) {
	if s.Present.Has(slot) {
		s.stampRow(slot)
		s.Copy(s.At(slot), s.Scratch, 1)
		return
	}
	st, cell := s.storage, s.pool.add(slot)
	if s.Flat {
		st.staged = append(st.staged, stagedValue{slot, cell, s})
	} else {
		s.pool.next = grownTo(s.pool.next, int(cell)+1)
		s.pool.next[cell], st.firstSparse[slot] = st.firstSparse[slot], s.Index+1
	}
	s.addMember(slot)
	s.Copy(s.pool.value(cell), s.Scratch, 1)
}

// addMember adds a slot to the store's sets. The caller sees to the value.
func (s *Store) addMember(slot int32) {
	s.Present.add(slot)
	s.Count++
	s.stampMembers(slot)
}

// dropMember drops a slot from the store's sets. The caller sees to the value.
func (s *Store) dropMember(slot int32) {
	s.Present.drop(slot)
	s.unshared.drop(slot)
	s.removals.drop(slot)
	s.Count--
	s.stampMembers(slot)
}

// remove deletes a component that is present and not staged.
func (s *Store) remove(slot int32) {
	st := s.storage
	s.dropMember(slot)
	if s.Flat {
		st.removeFlat(slot, s)
		return
	}
	link, previous := &st.firstSparse[slot], s
	for *link != s.Index+1 {
		previous = st.Stores[*link-1]
		link = &previous.pool.next[previous.pool.cell(slot)]
	}
	previous.latest = s.latest // a snapshot must copy its links again
	previous.versions.set(slot, s.latest)
	cell := s.pool.cell(slot)
	*link = s.pool.next[cell]
	s.pool.release(cell)
}

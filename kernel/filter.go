package kernel

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A Term is a component as a query uses it, from [ComponentOf.Read] or [ComponentOf.Write].
type Term[T any] struct {
	def      *definition
	writable bool
}

// Read gives a query pointers that it must not write through.
func (t *ComponentOf[T]) Read() Term[T] { return Term[T]{t.def, false} }

// Write gives a query pointers like those of [ComponentOf.Edit].
func (t *ComponentOf[T]) Write() Term[T] { return Term[T]{t.def, true} }

// A Condition narrows a query by components that it does not fetch.
type Condition func(*filter)

// With requires more components.
func With(components ...Component) Condition {
	return func(f *filter) { f.with = f.world.appendStores(f.with, components) }
}

// Without excludes the entities that have any of the components.
func Without(components ...Component) Condition {
	return func(f *filter) { f.without = f.world.appendStores(f.without, components) }
}

func (w *World) appendStores(stores []*store, components []Component) []*store {
	for _, c := range components {
		stores = append(stores, w.storeOf(c.describe()))
	}
	return stores
}

// A filter is the part of a query that knows no Go types.
type filter struct {
	world         *World
	with, without []*store // the fetched terms come first
	writable      []bool   // by fetched term
}

func (f *filter) fetch(def *definition, writable bool) {
	f.with, f.writable = append(f.with, f.world.storeOf(def)), append(f.writable, writable)
}

func (f *filter) narrow(conditions []Condition) {
	for _, condition := range conditions {
		condition(f)
	}
}

// match returns the slots that match now, in a buffer to give back with recycle.
func (f *filter) match() bitset {
	w := f.world
	var slots bitset
	if n := len(w.spareSets); n > 0 && !w.rand.sealed {
		slots, w.spareSets = w.spareSets[n-1][:0], w.spareSets[:n-1]
	}
	words := len(w.published)
	for _, s := range f.with {
		if words = min(words, len(s.present)); s.count == 0 {
			return slots
		}
	}
	slots = append(slots, w.published[:words]...)
	for _, s := range f.with {
		for i, word := range s.present[:words] {
			slots[i] &= word
		}
	}
	for _, s := range f.without {
		for i, word := range s.present[:min(words, len(s.present))] {
			slots[i] &^= word
		}
	}
	return slots
}

func (w *World) recycle(slots bitset) {
	if !w.rand.sealed {
		w.spareSets = append(w.spareSets, slots)
	}
}

// Count returns how many entities match now.
func (f *filter) Count() (n int) {
	slots := f.match()
	for _, word := range slots {
		n += bits.OnesCount64(word)
	}
	f.world.recycle(slots)
	return n
}

// AppendIDs appends the entities that match now, in creation order.
func (f *filter) AppendIDs(ids []ID) []ID {
	slots := f.match()
	ids = slices.Grow(ids, f.Count())
	for slot := range slots.all() {
		ids = append(ids, f.world.ids[slot])
	}
	f.world.recycle(slots)
	return ids
}

// A cursor is one walk over a filter's matches.
type cursor struct {
	*filter
	slots     bitset
	numbering uint64
	// direct says that every fetched value is in a column, and will stay there.
	direct bool
	far    bool // the rows are too many for the near caches
}

func (f *filter) open() cursor {
	w := f.world
	c := cursor{filter: f, slots: f.match(), numbering: w.numbering, direct: w.stepping}
	for i, writable := range f.writable {
		s := f.with[i]
		s.mustBeStill()
		if c.direct = c.direct && s.flat && s.pool.used == 0; writable {
			w.mustBeUnsealed()
			s.holdAll(c.slots)
		}
	}
	c.far = canPrefetch && c.direct && w.taken >= farEntities
	return c
}

const farEntities = 1 << 15

// warm starts to fetch the rows of the word after i, if they are scattered. The
// processor looks too few rows ahead to do so in time.
func (c *cursor) warm(i int) {
	if i++; i == len(c.slots) || c.slots[i] == 0 {
		return
	}
	word, locations := c.slots[i], c.world.locations[i<<6:]
	first, last := locations[bits.TrailingZeros64(word)], locations[bits.Len64(word)-1]
	if first.table == last.table && uint32(last.row-first.row) < 64 {
		return
	}
	for _, s := range c.with[:len(c.writable)] {
		prefetchRows(&s.columns[0], s.size, &locations[0], word)
	}
}

// still reports whether a slot has kept the required components. Outside a step
// the loop's body can take them away.
func (c *cursor) still(slot int32) bool {
	if c.numbering != c.world.numbering {
		panic("the world was stepped or restored inside a loop over a query")
	}
	for _, s := range c.with {
		if !s.present.has(slot) {
			return false
		}
	}
	return true
}

// term returns the value of a fetched term, wherever it is.
func (f *filter) term(i int, slot int32) unsafe.Pointer {
	s := f.with[i]
	if !f.writable[i] {
		return s.at(slot)
	}
	s.hold(slot) // again, since outside a step a save can have released it
	return s.own(slot)
}

// An array is a slice without its length. A walk knows its indexes to be good, and
// is short of registers.
type array[T any] struct{ first *T }

func unchecked[T any](s []T) array[T] { return array[T]{unsafe.SliceData(s)} }

func (a array[T]) at(i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(a.first), uintptr(i)*unsafe.Sizeof(*a.first)))
}

// cell returns the value in one row of a column.
func cell[T any](column unsafe.Pointer, row int32) *T { return array[T]{(*T)(column)}.at(int(row)) }

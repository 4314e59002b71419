package storage

import (
	"math/bits"
	"unsafe"
)

// A Filter picks the published entities that have some components and lack others.
type Filter struct {
	storage       *Storage
	With, Without []*Store // the caller appends to these, after the last Fetch
	writable      []bool   // by fetched term; those come first in With
}

// NewFilter returns a filter with no terms.
func (st *Storage) NewFilter() Filter { return Filter{storage: st} }

// Fetch adds a term whose values a walk or a pass hands out.
func (f *Filter) Fetch(def *Definition, writable bool) {
	f.With, f.writable = append(f.With, f.storage.StoreOf(def)), append(f.writable, writable)
}

// Match returns the slots that match now, in a buffer to give back with Recycle.
func (f *Filter) Match() Bitset {
	st := f.storage
	var slots Bitset
	if n := len(st.spareSets); n > 0 && !st.inPass {
		slots, st.spareSets = st.spareSets[n-1][:0], st.spareSets[:n-1]
	}
	words := len(st.Published)
	for _, s := range f.With {
		words = min(words, len(s.Present))
		if s.Count == 0 {
			return slots
		}
	}
	slots = append(slots, st.Published[:words]...)
	for _, s := range f.With {
		for i, word := range s.Present[:words] {
			slots[i] &= word
		}
	}
	for _, s := range f.Without {
		for i, word := range s.Present[:min(words, len(s.Present))] {
			slots[i] &^= word
		}
	}
	return slots
}

// Recycle takes back the buffer of a match.
func (st *Storage) Recycle(slots Bitset) {
	if !st.inPass {
		st.spareSets = append(st.spareSets, slots)
	}
}

// Count returns how many entities match now.
func (f *Filter) Count() int {
	slots := f.Match()
	defer f.storage.Recycle(slots)
	return slots.Count()
}

// A Cursor is one walk over a filter's matches, in creation order.
type Cursor struct {
	*Filter
	Slots     Bitset // give it back with Recycle
	numbering uint64
	Direct    bool // every fetched value is in a column, and will stay there
	Large     bool // the rows are too many for the near caches: call Prefetch
}

// Open begins a walk, and borrows the matches of the writable terms.
func (f *Filter) Open() Cursor {
	st := f.storage
	c := Cursor{Filter: f, Slots: f.Match(), numbering: st.Numbering, Direct: st.Deferring}
	for i, writable := range f.writable {
		s := f.With[i]
		s.mustBeReadable()
		c.Direct = c.Direct && s.Flat && s.pool.used == 0
		if writable {
			st.MustBeOutsidePass()
			s.borrowAll(c.Slots)
		}
	}
	c.Large = canPrefetch && c.Direct && st.Taken >= largeEntities
	return c
}

// largeEntities is how many entities make a walk Large.
const largeEntities = 1 << 15

// Prefetch starts to fetch the rows of the word after i, if they are scattered. The
// processor looks too few rows ahead to do so in time.
func (c *Cursor) Prefetch(i int) {
	i++
	if i == len(c.Slots) || c.Slots[i] == 0 {
		return
	}
	word, locations := c.Slots[i], c.storage.Locations[i<<6:]
	first, last := locations[bits.TrailingZeros64(word)], locations[bits.Len64(word)-1]
	if first.Table == last.Table && uint32(last.Row-first.Row) < 64 {
		return
	}
	for _, s := range c.With[:len(c.writable)] {
		prefetchRows(&s.Columns[0], s.size, &locations[0], word)
	}
}

// StillMatches reports whether a slot has kept the required components. Unless
// changes are deferred, the loop's body can take them away.
func (c *Cursor) StillMatches(slot int32) bool {
	if c.numbering != c.storage.Numbering {
		panic("the world was stepped or restored inside a loop over a query")
	}
	for _, s := range c.With {
		if !s.Present.Has(slot) {
			return false
		}
	}
	return true
}

// Term returns the value of a fetched term, wherever it is.
func (f *Filter) Term(i int, slot int32) unsafe.Pointer {
	s := f.With[i]
	if !f.writable[i] {
		return s.At(slot)
	}
	return s.Borrow(slot) // again, since a save inside the loop ends all borrows
}

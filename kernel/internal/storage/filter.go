package storage

import "unsafe"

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

// term returns the value of a fetched term, wherever it is.
func (f *Filter) term(i int, slot int32) unsafe.Pointer {
	s := f.With[i]
	if !f.writable[i] {
		return s.At(slot)
	}
	return s.Borrow(slot) // again, since a save inside the loop ends all borrows
}

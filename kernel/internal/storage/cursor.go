package storage

import (
	"math/bits"
	"unsafe"
)

const (
	fullWord = 1<<64 - 1
	// largeEntities is how many entities make a walk large.
	largeEntities = 1 << 15
	// longestRun, in words, bounds the search that a loop wastes if it ends early.
	longestRun = 16
)

// A Cursor is one walk over a filter's matches, in creation order. It hands them out in groups,
// so that a query's loop over a group calls nothing, and keeps all that it needs in registers.
type Cursor struct {
	*Filter
	Table int  // that of the first match
	Mixed bool // other matches may be in other tables

	slots     Bitset
	next      int // the first word of slots that has not been begun
	numbering uint64
	direct    bool // every fetched value is in a column, and will stay there
	large     bool // the rows are too many for the near caches

	// A walk that is not direct hands out one match at a time, as the only row of a table.
	rest   uint64 // the matches that are left of the word before next
	values [maxTerms]unsafe.Pointer
}

// onlyRow is where in [Cursor.Columns] a walk that is not direct has its values.
var onlyRow Location

// Open begins a walk, and borrows the matches of the writable terms.
func (f *Filter) Open() Cursor {
	st := f.storage
	c := Cursor{Filter: f, slots: f.Match(), numbering: st.Numbering, direct: st.Deferring}
	for i, writable := range f.writable {
		s := f.With[i]
		s.mustBeReadable()
		c.direct = c.direct && s.Flat && s.pool.used == 0
		if writable {
			st.MustBeOutsidePass()
			s.borrowAll(c.slots)
		}
	}
	if c.direct {
		c.large = canPrefetch && st.Taken >= largeEntities
		c.findTable()
	}
	return c
}

// findTable sets Table and Mixed. If one table has all values of some term, it has all matches.
func (c *Cursor) findTable() {
	word := c.nextWord()
	if word == 0 {
		return
	}
	c.next--
	c.Table, c.Mixed = int(c.storage.Locations[c.next<<6|bits.TrailingZeros64(word)].Table), true
	for _, s := range c.With[:len(c.writable)] {
		c.Mixed = c.Mixed && s.Count != len(c.storage.tables[c.Table].slots)
	}
}

// Close ends the walk.
func (c *Cursor) Close() { c.storage.Recycle(c.slots) }

// Columns returns, for each fetched term, the start of an array that has its first row in each table.
func (c *Cursor) Columns() (_, _, _, _ *unsafe.Pointer) {
	var columns [maxTerms]*unsafe.Pointer
	for i := range c.writable {
		columns[i] = &c.values[i]
		if c.direct {
			columns[i] = &c.With[i].Columns[0]
		}
	}
	return columns[0], columns[1], columns[2], columns[3]
}

// Next returns a group of equally long runs of matches, or no starts at the end. For each bit i of
// starts, a run begins i places after ids, in the row i places after locations. It is either one entity
// or some whole words of them, so a loop's branches follow a pattern that the processor can predict.
func (c *Cursor) Next() (ids *uint64, locations *Location, starts uint64, length int) {
	st := c.storage
	if !c.direct {
		if slot := c.nextMatch(); slot != NoSlot {
			return &st.IDs[slot], &onlyRow, 1, 1
		}
		return nil, nil, 0, 0
	}
	word := c.nextWord()
	if word == 0 {
		return nil, nil, 0, 0
	}
	first := (c.next - 1) << 6
	if word == fullWord {
		if words := c.adjacentWords(c.next - 1); words > 0 {
			c.next += words - 1
			return &st.IDs[first], &st.Locations[first], 1, words << 6
		}
	}
	if c.large {
		c.prefetch()
	}
	return &st.IDs[first], &st.Locations[first], word, 1
}

// nextWord begins the next word that has a match, and returns it, or 0 at the end.
func (c *Cursor) nextWord() uint64 {
	for i, word := range c.slots[c.next:] {
		if word != 0 {
			c.next += i + 1
			return word
		}
	}
	c.next = len(c.slots)
	return 0
}

// adjacentWords returns how many words, from word i on, are full of matches that lie in adjacent rows.
func (c *Cursor) adjacentWords(i int) (words int) {
	at := c.storage.Locations[i<<6]
	slots := c.storage.tables[at.Table].slots[at.Row:]
	for _, word := range c.slots[i:min(i+longestRun, len(c.slots))] {
		if word != fullWord || len(slots) < 64 || !countsUp((*[64]int32)(slots), int32(i+words)<<6) {
			break
		}
		words, slots = words+1, slots[64:]
	}
	return words
}

// countsUpPlain reports whether the slots are first and those that follow it.
func countsUpPlain(slots *[64]int32, first int32) bool {
	for i, slot := range slots {
		if slot != first+int32(i) {
			return false
		}
	}
	return true
}

// prefetch starts to fetch the rows of the next word, if they are scattered. The
// processor looks too few rows ahead to do so in time.
func (c *Cursor) prefetch() {
	if c.next == len(c.slots) || c.slots[c.next] == 0 {
		return
	}
	word, locations := c.slots[c.next], c.storage.Locations[c.next<<6:]
	first, last := locations[bits.TrailingZeros64(word)], locations[bits.Len64(word)-1]
	if first.Table == last.Table && uint32(last.Row-first.Row) < 64 {
		return
	}
	for _, s := range c.With[:len(c.writable)] {
		prefetchRows(&s.Columns[0], s.size, &locations[0], word)
	}
}

// nextMatch returns the next slot that still matches, or NoSlot, and finds its values wherever they are.
func (c *Cursor) nextMatch() int32 {
	for {
		if c.rest == 0 {
			c.rest = c.nextWord()
		}
		if c.rest == 0 {
			return NoSlot
		}
		slot := int32((c.next-1)<<6 | bits.TrailingZeros64(c.rest))
		c.rest &= c.rest - 1
		if c.stillMatches(slot) {
			for i := range c.writable {
				c.values[i] = c.term(i, slot)
			}
			return slot
		}
	}
}

// stillMatches reports whether a slot has kept the required components. Unless
// changes are deferred, the loop's body can take them away.
func (c *Cursor) stillMatches(slot int32) bool {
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

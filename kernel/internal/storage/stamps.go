package storage

import (
	"math/bits"
	"unsafe"
)

// stamps record when a store last changed. A row's stamp is the greatest of whole,
// its word's and its own.
type stamps struct {
	latest  uint64   // of any change
	members uint64   // of a change in which entities have the component
	whole   uint64   // applies to every row
	words   []uint64 // by slot / 64
	rows    []uint64 // by slot if flat, else by cell

	versions versions // of which slots have the component, and of their values and links

	borrowed      Bitset // the rows that a pointer can change unseen, until EndBorrows
	firstBorrowed int    // the first word of borrowed that may be set
	anyBorrowed   bool   // the store is in Storage.borrowedStores
}

// Revision returns the latest stamp of all, or 0 while a pointer could change a row.
func (st *Storage) Revision() uint64 {
	if len(st.borrowedStores) > 0 {
		return 0
	}
	return st.clock
}

func (st *Storage) nextStamp() uint64 {
	st.clock++
	return st.clock
}

func (st *Storage) stampPopulation() {
	st.population = st.nextStamp()
	st.Layout = st.population
}

func (st *Storage) stampNumbering() {
	st.stampPopulation()
	st.Numbering = st.population
}

func (s *Store) stampAll() {
	s.latest = s.storage.nextStamp()
	s.whole, s.members = s.latest, s.latest
}

func (s *Store) stampMembers(slot int32) {
	s.latest = s.storage.nextStamp()
	if int(slot>>6) >= len(s.words) {
		s.words = grownTo(s.words, int(slot>>6)+1)
	}
	s.words[slot>>6], s.members, s.storage.Layout = s.latest, s.latest, s.latest
	s.versions.set(slot, s.latest)
	s.storage.versions.set(slot, s.latest)
	noteIn(s.memberJournals, slot)
}

func (s *Store) stampIndex(slot int32) int {
	if s.Flat {
		return int(slot)
	}
	return int(s.pool.cell(slot))
}

func (s *Store) stampRow(slot int32) {
	row := s.stampIndex(slot)
	s.latest = s.storage.nextStamp()
	s.rows = grownTo(s.rows, row+1)
	s.rows[row] = s.latest
	if int(slot>>6) < len(s.versions) {
		s.versions[slot>>6] = s.latest
	}
	noteIn(s.writeJournals, slot)
}

// Revision is the store's stamp, or 0 while a pointer could change it.
func (s *Store) Revision() uint64 {
	if s.anyBorrowed {
		return 0
	}
	return s.latest
}

// RowRevision is the stamp of one slot's value, or 0 while it is borrowed.
func (s *Store) RowRevision(slot int32) uint64 {
	if s.borrowed.Has(slot) {
		return 0
	}
	revision := s.whole
	if word := int(slot >> 6); word < len(s.words) {
		revision = max(revision, s.words[word])
	}
	if row := s.stampIndex(slot); row < len(s.rows) {
		revision = max(revision, s.rows[row])
	}
	return revision
}

func (s *Store) beginBorrow(word int) {
	if !s.anyBorrowed {
		s.anyBorrowed, s.firstBorrowed, s.storage.borrowedStores = true, word, append(s.storage.borrowedStores, s)
	}
	s.firstBorrowed = min(s.firstBorrowed, word)
}

// Borrow returns the value in a slot that has one, for writing until [Storage.EndBorrows].
func (s *Store) Borrow(slot int32) unsafe.Pointer {
	s.beginBorrow(int(slot >> 6))
	s.borrowed.add(slot)
	return s.writableAt(slot)
}

func (s *Store) borrowAll(slots Bitset) {
	s.beginBorrow(0)
	s.borrowed = grownTo(s.borrowed, len(slots))
	for i, word := range slots {
		s.borrowed[i] |= word
	}
}

// EndBorrows ends the life of every pointer handed out: it stamps their rows, and
// returns an error for the first that now holds a NaN or an infinity.
func (st *Storage) EndBorrows() (err error) {
	for _, s := range st.borrowedStores {
		s.latest = st.nextStamp()
		s.words = grownTo(s.words, len(s.borrowed))
		finite := s.mostlyBorrowed() && s.allFinite()
		for i := s.firstBorrowed; i < min(len(s.borrowed), len(s.Present)); i++ {
			if word := s.borrowed[i] & s.Present[i]; word != 0 {
				s.words[i] = s.latest
				s.versions.set(int32(i<<6), s.latest)
				if err == nil && !finite {
					err = s.checkWord(int32(i<<6), word)
				}
			}
		}
		for _, j := range s.writeJournals {
			j.noteAll(s.borrowed, s)
		}
		s.borrowed, s.anyBorrowed = s.borrowed[:0], false
	}
	st.borrowedStores = st.borrowedStores[:0]
	return err
}

// mostlyBorrowed reports whether a scan of whole columns costs less than a visit to
// each borrowed row.
func (s *Store) mostlyBorrowed() bool {
	borrowed := s.borrowed[min(s.firstBorrowed, len(s.borrowed)):].Count()
	return s.Flat && 4*borrowed >= s.Count+len(s.Columns)
}

// allFinite scans a flat store's columns, and the values that wait to join them.
func (s *Store) allFinite() bool {
	for i, first := range s.Columns {
		if first != nil && !s.Shape.AllStorable(first, len(s.storage.tables[i].slots)) {
			return false
		}
	}
	for cell := int32(0); cell < s.pool.used; cell += chunkCells {
		if !s.Shape.AllStorable(s.pool.value(cell), int(min(chunkCells, s.pool.used-cell))) {
			return false
		}
	}
	return true
}

func (s *Store) checkWord(first int32, word uint64) error {
	for ; word != 0; word &= word - 1 {
		slot := first + int32(bits.TrailingZeros64(word))
		if err := s.CheckValue(s.At(slot)); err != nil {
			return s.storage.BadData(s.storage.IDs[slot], s.Name, err)
		}
	}
	return nil
}

// A Watch finds the entities whose value of a flat component has a newer stamp than at its last look.
type Watch struct {
	Store *Store // set by whoever makes the watch
	since uint64 // the clock at the last look, or 0 if that is no guide
	next  int    // the slot after the last one found
}

// Skip passes over all writes so far.
func (c *Watch) Skip() {
	c.since = c.Store.storage.clock
	if c.Store.anyBorrowed {
		c.since = 0
	}
}

// AppendChanged appends the entities written to since the last look, and reports whether those were all.
func (c *Watch) AppendChanged(ids []uint64, limit int) (_ []uint64, complete bool) {
	s, since := c.Store, c.since
	s.storage.MustBeOutsidePass()
	c.Skip()
	if since == 0 || s.anyBorrowed || !s.Flat || max(s.whole, s.members) > since {
		return ids, false
	}
	if s.latest <= since {
		return ids, true
	}
	// Each write takes a stamp, so the search is over once all are accounted for.
	// It begins where the last one ended, as writers mostly go in creation order.
	stamps, found := s.latest-since, 0
	from := min(c.next, len(s.rows))
	for _, span := range [2][2]int{{from, len(s.rows)}, {0, from}} {
		for i, stamp := range s.rows[span[0]:span[1]] {
			if stamp <= since {
				continue
			}
			slot := span[0] + i
			ids, c.next = append(ids, s.storage.IDs[slot]), slot+1
			found++
			if found > limit || uint64(found) == stamps {
				return ids, found <= limit
			}
		}
	}
	for _, stamp := range s.words {
		if stamp > since {
			return ids, false
		}
	}
	return ids, true
}

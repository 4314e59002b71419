package storage

import "math"

// A Journal lists the entities in which some stores have changed, each once, so that
// a cache of them need not look at the rest.
type Journal struct {
	Limit int // the owner may set it: with more entities than this the journal is lost

	storage    *Storage
	written    []*Store // those whose every write it lists
	ids        []uint64
	slots      []int32 // of listed, to clear it
	listed     Bitset
	lost       bool // it has missed something, and lists nothing until the next Take
	renumbered bool
}

// NewJournal returns a journal that starts out lost.
func (st *Storage) NewJournal() *Journal {
	j := &Journal{Limit: math.MaxInt, storage: st, lost: true}
	st.journals = append(st.journals, j)
	return j
}

// FollowMembers lists the entities that get or lose a component, or are published with it.
func (j *Journal) FollowMembers(s *Store) { s.memberJournals = append(s.memberJournals, j) }

// Follow also lists those in which it is written.
func (j *Journal) Follow(s *Store) {
	j.FollowMembers(s)
	j.written, s.writeJournals = append(j.written, s), append(s.writeJournals, j)
}

// Lose stops the listing until the next Take.
func (j *Journal) Lose() { j.lost = true }

func (j *Journal) note(slot int32) {
	if j.lost || j.listed.Has(slot) {
		return
	}
	j.listed.add(slot)
	j.ids, j.slots = append(j.ids, j.storage.IDs[slot]), append(j.slots, slot)
	j.lost = len(j.ids) > j.Limit
}

// noteAll notes the slots that have a store's component.
func (j *Journal) noteAll(slots Bitset, s *Store) {
	for slot := range slots.All() {
		if j.lost {
			return
		}
		if s.Present.Has(slot) {
			j.note(slot)
		}
	}
}

func (j *Journal) clearSlots() {
	for _, slot := range j.slots {
		j.listed.drop(slot)
	}
	j.slots = j.slots[:0]
}

// Take appends what is listed, with the rows that are borrowed now, and starts afresh.
func (j *Journal) Take(ids []uint64) (_ []uint64, lost, renumbered bool) {
	j.storage.MustBeOutsidePass()
	for _, s := range j.written {
		if s.anyBorrowed {
			j.noteAll(s.borrowed, s)
		}
	}
	lost, renumbered = j.lost, j.renumbered
	if !lost {
		ids = append(ids, j.ids...)
	}
	j.clearSlots()
	j.ids, j.lost, j.renumbered = j.ids[:0], false, false
	return ids, lost, renumbered
}

func noteIn(journals []*Journal, slot int32) {
	for _, j := range journals {
		j.note(slot)
	}
}

package kernel

import "math/bits"

// stamps record when a store last changed, on a clock that no restore turns
// back. They may be newer than the truth, never older, and never reach state.
type stamps struct {
	latest  uint64   // of any change
	members uint64   // of a change in which entities have the component
	whole   uint64   // applies to every row
	words   []uint64 // by slot / 64
	rows    []uint64 // by slot if flat, else by cell

	// held marks the rows that a pointer can change unseen, until release.
	held     bitset
	heldFrom int // the first word of held that may be set
	holding  bool
}

func (w *World) stamp() uint64 {
	w.clock++
	return w.clock
}

func (s *store) touchAll() {
	s.latest = s.world.stamp()
	s.whole, s.members = s.latest, s.latest
}

func (s *store) touchMembers(slot int32) {
	s.latest = s.world.stamp()
	if int(slot>>6) >= len(s.words) {
		s.words = grown(s.words, int(slot>>6)+1)
	}
	s.words[slot>>6], s.members, s.world.layout = s.latest, s.latest, s.latest
}

func (s *store) stampRow(slot int32) int {
	if s.flat {
		return int(slot)
	}
	return int(s.pool.cell(slot))
}

func (s *store) touchRow(slot int32) {
	row := s.stampRow(slot)
	s.latest = s.world.stamp()
	s.rows = grown(s.rows, row+1)
	s.rows[row] = s.latest
}

// revision is the store's stamp, or 0 while a pointer could change it.
func (s *store) revision() uint64 {
	if s.holding {
		return 0
	}
	return s.latest
}

func (s *store) rowRevision(slot int32) uint64 {
	if s.held.has(slot) {
		return 0
	}
	revision := s.whole
	if word := int(slot >> 6); word < len(s.words) {
		revision = max(revision, s.words[word])
	}
	if row := s.stampRow(slot); row < len(s.rows) {
		revision = max(revision, s.rows[row])
	}
	return revision
}

func (s *store) beginHolding(word int) {
	if !s.holding {
		s.holding, s.heldFrom, s.world.holders = true, word, append(s.world.holders, s)
	}
	s.heldFrom = min(s.heldFrom, word)
}

func (s *store) hold(slot int32) {
	s.beginHolding(int(slot >> 6))
	s.held.add(slot)
}

func (s *store) holdAll(slots bitset) {
	s.beginHolding(0)
	s.held = grown(s.held, len(slots))
	for i, word := range slots {
		s.held[i] |= word
	}
}

// release ends the life of every pointer handed out: it stamps their rows, and
// returns an error for the first that now holds a NaN or an infinity.
func (w *World) release() (err error) {
	for _, s := range w.holders {
		s.latest = w.stamp()
		s.words = grown(s.words, len(s.held))
		sound := s.mostlyHeld() && s.allSound()
		for i := s.heldFrom; i < min(len(s.held), len(s.present)); i++ {
			if word := s.held[i] & s.present[i]; word != 0 {
				s.words[i] = s.latest
				if err == nil && !sound {
					err = s.checkWord(int32(i<<6), word)
				}
			}
		}
		s.held, s.holding = s.held[:0], false
	}
	w.holders = w.holders[:0]
	return err
}

// mostlyHeld reports whether a scan of whole columns costs less than a visit to
// each held row.
func (s *store) mostlyHeld() bool {
	held := 0
	for _, word := range s.held[min(s.heldFrom, len(s.held)):] {
		held += bits.OnesCount64(word)
	}
	return s.flat && 4*held >= s.count+len(s.columns)
}

// allSound scans a flat store's columns, and the values that wait to join them.
func (s *store) allSound() bool {
	for i, first := range s.columns {
		if first != nil && !s.shape.AllSound(first, len(s.world.tables[i].slots)) {
			return false
		}
	}
	for cell := int32(0); cell < s.pool.used; cell += chunkCells {
		if !s.shape.AllSound(s.pool.value(cell), int(min(chunkCells, s.pool.used-cell))) {
			return false
		}
	}
	return true
}

func (s *store) checkWord(first int32, word uint64) error {
	for ; word != 0; word &= word - 1 {
		slot := first + int32(bits.TrailingZeros64(word))
		if err := s.sound(s.at(slot)); err != nil {
			return s.badData(s.world.ids[slot], err)
		}
	}
	return nil
}

func (s *store) badData(id ID, err error) error { return s.world.badData(id, s.name, err) }

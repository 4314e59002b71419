package storage

// pending is what waits for the flush. Its queues are empty unless the storage is deferring.
type pending struct {
	Changes               []Change // in the order of request
	staged                []stagedValue
	tablesWithPendingRows []*table
	earlyRemovals         map[uint64][]*Store // by an id that was free, in case it is spawned before the flush

	Destroyed []uint64 // what flushes have deleted while deferring; the next step empties it
}

// A stagedValue is a new flat component. It waits in its store's pool, so that no row moves.
type stagedValue struct {
	slot, cell int32
	store      *Store
}

// A Change is a structural operation that waits for the flush.
type Change struct {
	Kind  ChangeKind
	slot  int32 // of a publication, or of a removal when it was requested
	ID    uint64
	Store *Store // of a removal
}

// ChangeKind says what a [Change] does.
type ChangeKind uint8

// The kinds.
const (
	Publication ChangeKind = iota // lets queries see a spawned entity
	Destruction
	Removal
)

// Spawn gives a free id a slot and the scratch values of the stores, and queues its publication.
func (st *Storage) Spawn(id uint64, stores []*Store) {
	slot := st.takeSlot(id)
	st.placeSpawn(slot, stores)
	if len(st.earlyRemovals) > 0 {
		for _, s := range st.earlyRemovals[id] {
			s.removals.add(slot)
		}
	}
	st.request(Change{Kind: Publication, slot: slot, ID: id})
}

// Destroy queues the deletion of an entity.
func (st *Storage) Destroy(id uint64) { st.request(Change{Kind: Destruction, ID: id}) }

// Remove queues the deletion of an entity's component.
func (s *Store) Remove(id uint64) {
	st := s.storage
	st.MustBeOutsidePass()
	slot := st.SlotOf(id)
	if slot != NoSlot {
		s.removals.add(slot)
	} else {
		st.earlyRemovals[id] = append(st.earlyRemovals[id], s)
	}
	st.request(Change{Kind: Removal, slot: slot, ID: id, Store: s})
}

// CancelRemoval undoes a [Store.Remove] that is still queued.
func (s *Store) CancelRemoval(id uint64) { s.removals.drop(s.storage.SlotOf(id)) }

func (st *Storage) request(c Change) {
	st.MustBeOutsidePass()
	st.Changes = append(st.Changes, c)
	st.flushUnlessDeferring()
}

func (st *Storage) flushUnlessDeferring() {
	if !st.Deferring {
		st.Flush()
	}
}

// Flush makes the queued changes.
func (st *Storage) Flush() {
	st.placeStaged()
	for i := range st.Changes {
		c := &st.Changes[i]
		if c.Kind == Publication {
			st.publish(c.slot)
			continue
		}
		switch slot := st.SlotOf(c.ID); {
		case slot == NoSlot && c.Kind == Removal: // the entity may have gone earlier in this flush
			c.Store.removals.drop(c.slot)
		case slot == NoSlot:
		case c.Kind == Destruction:
			st.removeAll(slot)
			if st.Deferring {
				st.Destroyed = append(st.Destroyed, c.ID)
			}
			// An entity spawned after this request loses its data, and is still published.
			if st.Published.Has(slot) {
				st.freeSlot(slot)
				st.stampPopulation()
				st.versions.set(slot, st.population)
			}
		case c.Store.removals.Has(slot):
			c.Store.removals.drop(slot)
			if c.Store.Present.Has(slot) {
				c.Store.remove(slot)
			}
		}
	}
	st.clearChanges()
}

// Discard drops the queued changes, and with them the entities not yet published.
func (st *Storage) Discard() {
	st.placeStaged()
	for _, c := range st.Changes {
		if slot := st.SlotOf(c.ID); slot != NoSlot && !st.Published.Has(slot) {
			st.removeAll(slot)
			st.freeSlot(slot)
			st.versions.set(slot, st.nextStamp())
		}
	}
	for _, s := range st.Stores {
		s.removals = s.removals[:0]
	}
	st.stampPopulation()
	st.clearChanges()
}

func (p *pending) clearChanges() {
	p.Changes = p.Changes[:0]
	if len(p.earlyRemovals) > 0 {
		clear(p.earlyRemovals)
	}
}

// placeStaged makes pending rows ordinary ones, and moves the staged values into
// tables, with one move for each run of them that belongs to one entity.
func (st *Storage) placeStaged() {
	for _, t := range st.tablesWithPendingRows {
		t.pendingRows = 0
	}
	st.tablesWithPendingRows = st.tablesWithPendingRows[:0]
	if len(st.staged) > 0 {
		st.Layout = st.nextStamp()
	}
	for rest := st.staged; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].slot == rest[0].slot {
			n++
		}
		st.addFlat(rest[:n])
		rest = rest[n:]
	}
	for _, add := range st.staged {
		if add.store.pool.used > 0 {
			add.store.pool.reset()
		}
	}
	st.staged = st.staged[:0]
}

func (st *Storage) publish(slot int32) {
	st.Published.add(slot)
	st.stampPopulation()
	st.versions.set(slot, st.population)
	for _, s := range st.StoresAt(slot) { // queries see these from now on
		s.latest, s.members = st.population, st.population
		noteIn(s.memberJournals, slot)
	}
	if st.OnPublish != nil {
		st.OnPublish(st.IDs[slot])
	}
}

// removeAll deletes all of an entity's components.
func (st *Storage) removeAll(slot int32) {
	for _, s := range st.StoresAt(slot) {
		s.dropMember(slot)
		if !s.Flat {
			s.pool.release(s.pool.cell(slot))
		}
	}
	st.firstSparse[slot] = 0
	st.removeRow(slot)
}

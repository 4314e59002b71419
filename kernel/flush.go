package kernel

// A staged component is flat and new. It waits in its store's pool, so that no
// row moves while a system runs.
type staged struct {
	slot, cell int32
	store      *store
}

// A change is a structural operation that waits for the flush.
type change struct {
	kind  changeKind
	slot  int32 // of a publication
	id    ID
	store *store // of a removal
}

type changeKind uint8

const (
	publication changeKind = iota
	destruction
	removal
)

// request queues a change, or outside a step makes it.
func (w *World) request(c change) {
	w.mustBeUnsealed()
	w.changes = append(w.changes, c)
	w.flushIfIdle()
}

func (w *World) flushIfIdle() {
	if !w.stepping {
		w.flush()
	}
}

func (w *World) flush() {
	w.settle()
	for i := range w.changes {
		c := &w.changes[i]
		if c.kind == publication {
			w.publish(c.slot)
			continue
		}
		switch slot := w.slotOf(c.id); {
		case slot == noSlot:
		case c.kind == destruction:
			// An entity spawned after this request loses its data, and is still published.
			if w.strip(slot); w.published.has(slot) {
				w.vacate(slot)
				w.populationChanged()
			}
		case c.store.leaving.has(slot):
			if c.store.leaving.drop(slot); c.store.present.has(slot) {
				c.store.remove(slot)
			}
		}
	}
	w.forgetChanges()
}

// discard drops the queued changes of a step that has faulted.
func (w *World) discard() {
	w.settle()
	for _, c := range w.changes {
		if slot := w.slotOf(c.id); slot != noSlot && !w.published.has(slot) {
			w.strip(slot)
			w.vacate(slot)
		}
	}
	for _, s := range w.stores {
		s.leaving = s.leaving[:0]
	}
	w.populationChanged()
	w.forgetChanges()
}

func (w *World) forgetChanges() {
	w.changes = w.changes[:0]
	if len(w.strays) > 0 {
		clear(w.strays)
	}
}

// settle moves the staged components into tables, one move for each run of them
// that belongs to one entity.
func (w *World) settle() {
	for _, t := range w.nurseries {
		t.unborn = 0
	}
	w.nurseries = w.nurseries[:0]
	if len(w.staged) > 0 {
		w.layout = w.stamp()
	}
	for rest := w.staged; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].slot == rest[0].slot {
			n++
		}
		w.moveIn(rest[:n])
		rest = rest[n:]
	}
	for _, add := range w.staged {
		if add.store.pool.used > 0 {
			add.store.pool.reset()
		}
	}
	w.staged = w.staged[:0]
}

func (w *World) publish(slot int32) {
	w.published.add(slot)
	w.populationChanged()
	for _, s := range w.storesAt(slot) { // queries see these from now on
		s.latest, s.members = w.population, w.population
	}
	for _, o := range w.observers {
		if o.Spawned != nil {
			o.Spawned(w.ids[slot])
		}
	}
}

func (w *World) populationChanged() {
	w.population = w.stamp()
	w.layout = w.population
}

// strip deletes all of an entity's components.
func (w *World) strip(slot int32) {
	for _, s := range w.storesAt(slot) {
		if s.forget(slot); !s.flat {
			s.pool.release(s.pool.cell(slot))
		}
	}
	w.chains[slot] = 0
	w.evict(slot)
}

// storesAt lists a settled entity's stores, in a buffer that the next call reuses.
func (w *World) storesAt(slot int32) []*store {
	flat := w.tables[w.locations[slot].table].stores
	if w.chains[slot] == 0 {
		return flat
	}
	w.listed = w.appendSparse(copied(w.listed, flat), slot)
	return w.listed
}

func (s *store) requestRemoval(id ID) {
	w := s.world
	w.mustBeUnsealed()
	if slot := w.slotOf(id); slot != noSlot {
		s.leaving.add(slot)
	} else {
		w.strays[id] = append(w.strays[id], s) // in case the id is spawned before the flush
	}
	w.request(change{kind: removal, id: id, store: s})
}

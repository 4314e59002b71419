package kernel

// An Amender changes one component in place, for a system that vouches for what
// it writes. Unlike [ComponentOf.Edit] it leaves no pointer out, so revisions stay good
// and a [Watch] can name the entity. Unlike [ComponentOf.Set] it copies nothing.
type Amender[T any] struct {
	store *store
	next  int32 // the slot after the last one amended
}

// nearbySlots is how far an Amender looks ahead before it asks the index, which
// in a large world is a cache miss.
const nearbySlots = 32

// Amender returns an amender. Make it once, in a plugin's Setup.
func (t *ComponentOf[T]) Amender(w *World) *Amender[T] { return &Amender[T]{store: w.storeOf(t.def)} }

// Amend returns the entity's component, or nil, and cancels a queued removal of
// it. The caller must finish writing before it next calls the world, and must
// leave no NaN or infinity: nothing checks. It is quickest in creation order.
func (a *Amender[T]) Amend(id ID) *T {
	s := a.store
	w := s.world
	w.mustBeUnsealed()
	slot, end := a.next, min(a.next+nearbySlots, int32(len(w.ids)))
	for slot < end && w.ids[slot] != id {
		slot++
	}
	if slot >= end {
		slot = w.slotOf(id)
	}
	if !s.present.has(slot) {
		return nil
	}
	a.next = slot + 1
	s.touchRow(slot)
	s.leaving.drop(slot)
	return (*T)(s.own(slot))
}

// A Watch tells a cache which entities' values of a flat component may have
// changed. Like a revision, it must never decide a result.
type Watch struct {
	store *store
	since uint64 // the clock at the last look, or 0 if that is no guide
	next  int    // the slot after the last one found
}

// Watch returns a watch that has not looked yet.
func (t *ComponentOf[T]) Watch(w *World) *Watch { return &Watch{store: w.storeOf(t.def)} }

// Skip passes over all writes so far, for a cache that made them itself.
func (c *Watch) Skip() {
	if c.since = c.store.world.clock; c.store.holding {
		c.since = 0
	}
}

// AppendChanged appends the entities written to since the last call. It reports
// false if it cannot name them all: at the first call, past the limit, after a
// restore, if the component came or went, or if a writable pointer was out.
// It panics in a column pass, whose threads must not share a cache.
func (c *Watch) AppendChanged(ids []ID, limit int) (_ []ID, complete bool) {
	s, since := c.store, c.since
	s.world.mustBeUnsealed()
	if c.since = s.world.clock; s.holding {
		c.since = 0
	}
	if since == 0 || s.holding || !s.flat || max(s.whole, s.members) > since {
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
			ids, c.next = append(ids, s.world.ids[slot]), slot+1
			if found++; found > limit || uint64(found) == stamps {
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

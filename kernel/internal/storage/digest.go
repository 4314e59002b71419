package storage

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
)

// digestChunk is how many bytes are gathered before they are digested, while
// they are still in the cache.
const digestChunk = 16 << 10

// A cachedDigest is right while the stamp that it was taken at is.
type cachedDigest struct{ stamp, sum uint64 }

type storeDigest struct {
	members, values cachedDigest
	runs            []rowRun // a flat component's rows in creation order
	layout          uint64   // Storage.Layout when runs was right

	memberPrefix, valuePrefix prefixCache
	encoded                   []encodedWord // by word, of a large sparse store
}

// A rowRun is adjacent rows of one table.
type rowRun struct {
	Location
	rows int32
}

// A digester streams bytes into xxh3.
type digester struct {
	stream      *xxh3.Hasher
	sink        canon.Sink // to stream
	buffer      []byte
	order       cachedDigest // see OrderDigest
	orderPrefix prefixCache
}

// OrderDigest digests which entities there are, in the order of their creation.
func (st *Storage) OrderDigest() uint64 {
	if st.digests.order.stamp != st.population {
		st.versions.start(st.Taken, st)
		st.digests.order = cachedDigest{st.population, st.digestIDs(&st.digests.orderPrefix, st.Published, st.versions)}
	}
	return st.digests.order.sum
}

// Digests returns a digest of which entities have the component, and one of their values.
func (s *Store) Digests() (members, values uint64) {
	st := s.storage
	s.versions.start(s.Count, st)
	if s.digest.members.stamp != s.members {
		s.digest.members = cachedDigest{s.members, st.digestIDs(&s.digest.memberPrefix, s.Present, s.versions)}
	}
	if revision := s.Revision(); revision == 0 || s.digest.values.stamp != revision {
		s.digest.values = cachedDigest{revision, s.digestValues()}
	}
	return s.digest.members.sum, s.digest.values.sum
}

// appendValues streams the values in creation order. Rows that are also adjacent
// in their table, as most are, go in one copy.
func (s *Store) appendValues(b []byte) []byte {
	st := s.storage
	if !s.Flat || s.pool.used > 0 {
		for slot := range s.Present.All() {
			b = st.digests.drain(s.Shape.StreamExact(b, s.At(slot), &st.Names, &st.digests.sink))
		}
		return b
	}
	if s.digest.layout != st.Layout {
		s.findRuns()
	}
	for _, r := range s.digest.runs {
		b = st.digests.drain(s.Shape.AppendRows(b, s.row(r.Location), int(r.rows)))
	}
	return b
}

func (s *Store) findRuns() {
	longest, runs := int32(digestChunk/max(s.size, 1))+1, s.digest.runs[:0]
	var open rowRun
	for slot := range s.Present.All() {
		if at := s.storage.Locations[slot]; at != (Location{open.Table, open.Row + open.rows}) || open.rows == longest {
			runs, open = append(runs, open), rowRun{Location: at}
		}
		open.rows++
	}
	s.digest.runs, s.digest.layout = slices.Delete(append(runs, open), 0, 1), s.storage.Layout
}

func (c *digester) begin() []byte {
	if c.stream == nil {
		c.stream = xxh3.New()
		c.sink.To = c.stream
	}
	c.stream.Reset()
	return c.buffer[:0]
}

func (c *digester) drain(b []byte) []byte {
	if len(b) < digestChunk {
		return b
	}
	return c.write(b)
}

func (c *digester) write(b []byte) []byte {
	_, _ = c.stream.Write(b)
	return b[:0]
}

func (c *digester) end(b []byte) uint64 {
	_, _ = c.stream.Write(b)
	c.buffer = b
	return c.stream.Sum64()
}

// nameOrder caches the published slots in the order of their names, for the state hash.
type nameOrder struct {
	sorted, fresh []int32
	seen          int    // slots from here on are not yet in sorted
	encoded       []byte // the names in creation order, as canonical strings

	numbering, population uint64 // the storage's stamps when the above were right
}

// SortedSlots returns the published slots in the order of their names, and the names
// in creation order as canonical strings. Both are good until the next change.
func (st *Storage) SortedSlots() (slots []int32, names []byte) {
	if st.nameOrder.population != st.population {
		st.nameOrder.update(st)
	}
	return st.nameOrder.sorted, st.nameOrder.encoded
}

// update sorts only the entities that are new since the last time, and merges them in.
func (o *nameOrder) update(st *Storage) {
	if o.numbering != st.Numbering {
		o.sorted, o.seen = o.sorted[:0], 0
	}
	o.numbering, o.population = st.Numbering, st.population
	o.sorted = slices.DeleteFunc(o.sorted, func(slot int32) bool { return !st.Published.Has(slot) })
	o.fresh, o.encoded = slices.Grow(o.fresh[:0], len(st.IDs)-o.seen), slices.Grow(o.encoded[:0], 12*st.Taken)
	for slot := range st.Published.All() {
		o.encoded = st.Names.AppendName(append(o.encoded, canon.String), st.IDs[slot])
	}
	for ; o.seen < len(st.IDs) && (st.IDs[o.seen] == 0 || st.Published.Has(int32(o.seen))); o.seen++ {
		if st.IDs[o.seen] != 0 {
			o.fresh = append(o.fresh, int32(o.seen))
		}
	}
	byName := func(a, b int32) int { return st.Names.compare(st.IDs[a], st.IDs[b]) }
	slices.SortFunc(o.fresh, byName)
	end := len(o.sorted) // of the old slots that have not yet been moved up
	o.sorted = grownTo(o.sorted, end+len(o.fresh))
	for i, slot := range slices.Backward(o.fresh) {
		at, _ := slices.BinarySearchFunc(o.sorted[:end], slot, byName)
		copy(o.sorted[at+i+1:], o.sorted[at:end])
		o.sorted[at+i], end = slot, at
	}
}

package kernel

import (
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/canon"
	"github.com/molen-sim/molen/value"
)

// ChecksumVersion changes whenever [World.Checksum] would for the same state.
const ChecksumVersion = 1

// A cachedDigest is right while the stamp that it was taken at is.
type cachedDigest struct{ stamp, sum uint64 }

type componentDigest struct{ members, values cachedDigest }

type checksummer struct {
	stream  *xxh3.Hasher
	buffer  []byte
	summary []byte
	order   cachedDigest
}

// Checksum returns 64 bits that tell states apart, cheaply enough for every
// tick. Unlike [World.Hash] it leaves out the command queue, and covers the sign
// of zero, member order and every provider. It too is the same on every
// platform and after every restore.
func (w *World) Checksum() uint64 {
	c := &w.checksum
	if c.order.stamp != w.population {
		c.order = cachedDigest{w.population, w.digestIDs(w.published)}
	}
	b := c.summary[:0]
	for _, n := range [...]uint64{uint64(w.tickRate), uint64(w.tick), uint64(w.nextEntity), c.order.sum} {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	for _, word := range w.rand.state {
		b = binary.LittleEndian.AppendUint32(b, word)
	}
	for _, s := range w.storesByName() {
		if s.count > 0 {
			s.refreshDigest()
			b = binary.LittleEndian.AppendUint64(append(b, s.key...), s.digest.members.sum)
			b = binary.LittleEndian.AppendUint64(b, s.digest.values.sum)
		}
	}
	for _, p := range w.providers {
		if saved := p.Save(); !value.Same(saved, p.digested) {
			c.buffer = saved.AppendExact(c.buffer[:0])
			p.digested, p.digest = saved, xxh3.Hash(c.buffer)
		}
		b = binary.LittleEndian.AppendUint64(canon.AppendRaw(b, p.Name), p.digest)
	}
	c.summary = b
	return xxh3.Hash(b)
}

func (s *store) refreshDigest() {
	w := s.world
	if s.digest.members.stamp != s.members {
		s.digest.members = cachedDigest{s.members, w.digestIDs(s.present)}
	}
	if revision := s.revision(); revision == 0 || s.digest.values.stamp != revision {
		b := s.appendValues(w.checksum.begin())
		s.digest.values = cachedDigest{revision, w.checksum.end(b)}
	}
}

// appendValues streams the values in creation order. Rows that are also adjacent
// in their table, as most are, go in one copy.
func (s *store) appendValues(b []byte) []byte {
	w := s.world
	if !s.flat || s.pool.used > 0 {
		for slot := range s.present.all() {
			b = w.checksum.drain(s.shape.AppendExact(b, s.at(slot), &w.names))
		}
		return b
	}
	longest, locations := int32(hashChunk/max(s.size, 1))+1, w.locations
	var first, next location
	for slot := range s.present.all() {
		if at := locations[slot]; at != next || next.row-first.row == longest {
			b = w.checksum.drain(s.appendRows(b, first, next))
			first, next = at, at
		}
		next.row++
	}
	return s.appendRows(b, first, next)
}

func (s *store) appendRows(b []byte, from, to location) []byte {
	if from == to {
		return b
	}
	return s.shape.AppendRows(b, unsafe.Add(s.columns[from.table], uintptr(from.row)*s.size), int(to.row-from.row))
}

func (w *World) digestIDs(slots bitset) uint64 {
	b := w.checksum.begin()
	for slot := range slots.all() {
		b = w.checksum.drain(binary.LittleEndian.AppendUint64(b, w.ids[slot].bits))
	}
	return w.checksum.end(b)
}

func (c *checksummer) begin() []byte {
	if c.stream == nil {
		c.stream = xxh3.New()
	}
	c.stream.Reset()
	return c.buffer[:0]
}

func (c *checksummer) drain(b []byte) []byte {
	if len(b) < hashChunk {
		return b
	}
	_, _ = c.stream.Write(b)
	return b[:0]
}

func (c *checksummer) end(b []byte) uint64 {
	_, _ = c.stream.Write(b)
	c.buffer = b
	return c.stream.Sum64()
}

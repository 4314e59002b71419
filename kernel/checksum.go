package kernel

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// ChecksumVersion changes whenever [World.Checksum] would for the same state.
const ChecksumVersion = 1

// checksumChunk is how many bytes are gathered before they are digested, while
// they are still in the cache.
const checksumChunk = 16 << 10

// A cachedDigest is right while the stamp that it was taken at is.
type cachedDigest struct{ stamp, sum uint64 }

type componentDigest struct {
	members, values cachedDigest
	runs            []rowRun // a flat component's rows in creation order
	layout          uint64   // the world's stamp when runs was right
}

// A rowRun is adjacent rows of one table.
type rowRun struct {
	location
	rows int32
}

type checksummer struct {
	stream  *xxh3.Hasher
	buffer  []byte
	summary []byte
	order   cachedDigest
}

// Checksum returns 64 bits that tell states apart, cheaply enough for every
// tick. Unlike [World.Hash] it leaves out the command queue, and covers the sign
// of zero, member order and every provider. Neither the platform nor a restore
// affects it.
func (w *World) Checksum() uint64 {
	w.mustBeUnsealed()
	c := &w.checksum
	b := c.summary[:0]
	for _, n := range [...]uint64{uint64(w.tickRate), uint64(w.tick), uint64(w.nextEntity), w.digestOrder()} {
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
		b = binary.LittleEndian.AppendUint64(canon.AppendRaw(b, p.Name), c.digestProvider(p))
	}
	c.summary = b
	return xxh3.Hash(b)
}

// appendParts appends a digest of each part of the state that the state hash
// covers, but for the tick and the command queue.
func (w *World) appendParts(parts []tooldata.Part) []tooldata.Part {
	w.mustBeUnsealed()
	pair := func(a, b uint64) uint64 {
		var bytes [16]byte
		binary.LittleEndian.PutUint64(bytes[:], a)
		binary.LittleEndian.PutUint64(bytes[8:], b)
		return xxh3.Hash(bytes[:])
	}
	rand := w.rand.state
	parts = append(parts,
		tooldata.Part{Name: "tickRate", Digest: pair(uint64(w.tickRate), 0)},
		tooldata.Part{Name: "nextEntitySeq", Digest: pair(uint64(w.nextEntity), 0)},
		tooldata.Part{Name: "entityOrder", Digest: w.digestOrder()},
		tooldata.Part{Name: "rng", Digest: pair(uint64(rand[0])<<32|uint64(rand[1]), uint64(rand[2])<<32|uint64(rand[3]))},
	)
	for _, s := range w.storesByName() {
		if s.count > 0 {
			s.refreshDigest()
			parts = append(parts, tooldata.Part{Name: s.name, Component: true, Digest: pair(s.digest.members.sum, s.digest.values.sum)})
		}
	}
	for _, p := range w.providers {
		if !p.Unhashed {
			parts = append(parts, tooldata.Part{Name: p.Name, Digest: pair(w.checksum.digestProvider(p), 0)})
		}
	}
	return parts
}

// digestOrder digests which entities there are, in the order of their creation.
func (w *World) digestOrder() uint64 {
	c := &w.checksum
	if c.order.stamp != w.population {
		c.order = cachedDigest{w.population, w.digestIDs(w.published)}
	}
	return c.order.sum
}

func (c *checksummer) digestProvider(p *provider) uint64 {
	if p.Checksum != nil {
		p.digest = p.Checksum()
	} else if saved := p.Save(); !value.Same(saved, p.digested) {
		c.buffer = saved.AppendExact(c.buffer[:0])
		p.digested, p.digest = saved, xxh3.Hash(c.buffer)
	}
	return p.digest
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
	if s.digest.layout != w.layout {
		s.findRuns()
	}
	for _, r := range s.digest.runs {
		b = w.checksum.drain(s.shape.AppendRows(b, unsafe.Add(s.columns[r.table], uintptr(r.row)*s.size), int(r.rows)))
	}
	return b
}

func (s *store) findRuns() {
	longest, runs := int32(checksumChunk/max(s.size, 1))+1, s.digest.runs[:0]
	var open rowRun
	for slot := range s.present.all() {
		if at := s.world.locations[slot]; at != (location{open.table, open.row + open.rows}) || open.rows == longest {
			runs, open = append(runs, open), rowRun{location: at}
		}
		open.rows++
	}
	s.digest.runs, s.digest.layout = slices.Delete(append(runs, open), 0, 1), s.world.layout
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
	if len(b) < checksumChunk {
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

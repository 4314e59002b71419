package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// StateFormat is the version of Molen's state, which keyframes declare.
const StateFormat = 1

const (
	hashVersion = 2
	// hashChunk is how many bytes are encoded before they are digested. SHA-256
	// leaves most of a core idle, so with little at a time the two overlap.
	hashChunk = 256
)

// A hasher streams a world's canonical bytes into SHA-256.
type hasher struct {
	sum      hash.Hash
	sink     canon.Sink // to sum
	buffer   []byte
	encoders []storeEncoder // by the Index of a store
}

type storeEncoder struct {
	shape.Encoder
	rank int // of the store's name
}

// Hash returns Molen's state hash: "sha256:" and 64 hex digits. It is the same
// on every platform, and in Molen JS. Take it between steps.
func (w *World) Hash() string {
	w.storage.MustBeOutsidePass()
	h := &w.hasher
	if h.sum == nil {
		h.sum = sha256.New()
		h.sink.To = h.sum
	}
	h.sum.Reset()
	h.sum.Write(h.encodeState(w))
	return "sha256:" + hex.EncodeToString(h.sum.Sum(h.buffer[:0]))
}

// drain digests the buffer if it is full enough.
func (h *hasher) drain(b []byte) []byte {
	if len(b) < hashChunk {
		return b
	}
	blocks := len(b) &^ (sha256.BlockSize - 1)
	h.sum.Write(b[:blocks])
	return b[:copy(b, b[blocks:])]
}

// writeEncoded digests b and then bytes that are already encoded. Like drain, it writes whole blocks
// only, which the digest then need not copy.
func (h *hasher) writeEncoded(b, ready []byte) []byte {
	lead := min(len(ready), -len(b)&(sha256.BlockSize-1))
	b, ready = append(b, ready[:lead]...), ready[lead:]
	if len(ready) == 0 {
		return b
	}
	blocks := len(ready) &^ (sha256.BlockSize - 1)
	h.sum.Write(b)
	h.sum.Write(ready[:blocks])
	return append(b[:0], ready[blocks:]...)
}

// encodeState writes the members in string order, and returns the last bytes.
func (h *hasher) encodeState(w *World) []byte {
	slots, order := w.storage.SortedSlots()
	b := canon.AppendCount(h.buffer[:0], canon.Object, 10)
	b = h.encodeCommands(canon.AppendText(b, "commands"), &w.commands.queue)
	b = h.encodeEntities(canon.AppendText(b, "entities"), &w.storage, slots)
	b = canon.AppendCount(canon.AppendText(b, "entityOrder"), canon.Array, len(slots))
	b = h.writeEncoded(b, order)
	b = appendNumberMember(b, "hashVersion", hashVersion)
	b = appendNumberMember(b, "nextEntitySeq", w.nextEntity)
	b = w.providers.appendCanonical(canon.AppendText(b, "plugins"), &h.sink)
	b = randJSON(w.rand.state).AppendCanonical(canon.AppendText(b, "rng"))
	b = appendNumberMember(b, "stateFormat", StateFormat)
	b = appendNumberMember(b, "tick", w.tick)
	b = appendNumberMember(b, "tickRate", int64(w.config.TickRate))
	h.buffer = b
	return b
}

func appendNumberMember(b []byte, key string, n int64) []byte {
	return canon.AppendNumber(canon.AppendText(b, key), float64(n))
}

func (h *hasher) encodeCommands(b []byte, q *queue) []byte {
	b = canon.AppendCount(b, canon.Object, 3)
	b = canon.AppendCount(canon.AppendText(b, "highestSeq"), canon.Object, len(q.senders))
	for _, s := range q.senders {
		b = appendNumberMember(b, s.Source, s.HighestSeq)
	}
	b = value.String(string(q.late)).AppendCanonical(canon.AppendText(b, "latePolicy"))
	b = canon.AppendCount(canon.AppendText(b, "pending"), canon.Array, len(q.pending))
	return h.writeEncoded(b, q.canonical())
}

func (h *hasher) encodeEntities(b []byte, st *storage.Storage, slots []int32) []byte {
	h.makeEncoders(st)
	b = canon.AppendCount(b, canon.Object, len(slots))
	for _, slot := range slots {
		stores := st.StoresAt(slot)
		if len(stores) > 1 && !stores[len(stores)-1].Flat { // the sparse ones are in no order
			h.sortByName(stores)
		}
		b = canon.AppendCount(st.Names.AppendName(b, st.IDs[slot]), canon.Object, len(stores))
		for _, s := range stores {
			b = h.encoders[s.Index].Append(b, s.At(slot), &st.Names)
		}
		b = h.drain(b)
	}
	return b
}

// fewStores is how many are sorted by insertion, which needs no call for each comparison.
const fewStores = 12

func (h *hasher) sortByName(stores []*storage.Store) {
	rank := func(s *storage.Store) int { return h.encoders[s.Index].rank }
	if len(stores) > fewStores {
		slices.SortFunc(stores, func(a, b *storage.Store) int { return rank(a) - rank(b) })
		return
	}
	for i, s := range stores {
		for ; i > 0 && rank(stores[i-1]) > rank(s); i-- {
			stores[i] = stores[i-1]
		}
		stores[i] = s
	}
}

func (h *hasher) makeEncoders(st *storage.Storage) {
	if len(h.encoders) == len(st.Stores) {
		return
	}
	for _, s := range st.Stores[len(h.encoders):] {
		h.encoders = append(h.encoders, storeEncoder{Encoder: shape.NewEncoder(s.Shape, s.Key, nil)})
	}
	for rank, s := range st.SortedStores() {
		h.encoders[s.Index].rank, h.encoders[s.Index].Sink = rank, &h.sink
	}
}

func (ps *providerSet) appendCanonical(b []byte, sink *canon.Sink) []byte {
	hashed := 0
	for _, p := range ps.list {
		if !p.Unhashed {
			hashed++
		}
	}
	b = canon.AppendCount(b, canon.Object, hashed)
	for _, p := range ps.list {
		if !p.Unhashed {
			b = shape.Values.StreamCanonical(canon.AppendText(b, p.Name), p.Save(), sink)
		}
	}
	return b
}

// ChecksumVersion changes whenever [World.Checksum] would for the same state.
const ChecksumVersion = 1

// A checksummer keeps buffers between checksums. The storage caches the digests of components.
type checksummer struct {
	summary []byte
	values  storage.ValueDigester
}

// Checksum returns 64 bits that tell states apart, cheaply enough for every
// tick. Unlike [World.Hash] it leaves out the command queue, and covers the sign
// of zero, member order and every provider that is not Unchecked. Neither the
// platform nor a restore affects it.
func (w *World) Checksum() uint64 {
	w.storage.MustBeOutsidePass()
	c := &w.checksum
	b := c.summary[:0]
	for _, n := range [...]uint64{uint64(w.config.TickRate), uint64(w.tick), uint64(w.nextEntity), w.storage.OrderDigest()} {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	for _, word := range w.rand.state {
		b = binary.LittleEndian.AppendUint32(b, word)
	}
	for _, s := range w.storage.SortedStores() {
		if s.Count > 0 {
			members, values := s.Digests()
			b = binary.LittleEndian.AppendUint64(append(b, s.Key...), members)
			b = binary.LittleEndian.AppendUint64(b, values)
		}
	}
	for _, p := range w.providers.list {
		if !p.Unchecked {
			b = binary.LittleEndian.AppendUint64(canon.AppendRaw(b, p.Name), c.digestProvider(p))
		}
	}
	c.summary = b
	return xxh3.Hash(b)
}

// AppendParts appends a digest of each part of the state that the state hash
// covers, but for the tick and the command queue.
func (b tooling) AppendParts(parts []tooldata.Part) []tooldata.Part {
	w := b.w
	w.storage.MustBeOutsidePass()
	pair := func(a, b uint64) uint64 {
		var bytes [16]byte
		binary.LittleEndian.PutUint64(bytes[:], a)
		binary.LittleEndian.PutUint64(bytes[8:], b)
		return xxh3.Hash(bytes[:])
	}
	rand := w.rand.state
	parts = append(parts,
		tooldata.Part{Name: "tickRate", Digest: pair(uint64(w.config.TickRate), 0)},
		tooldata.Part{Name: "nextEntitySeq", Digest: pair(uint64(w.nextEntity), 0)},
		tooldata.Part{Name: "entityOrder", Digest: w.storage.OrderDigest()},
		tooldata.Part{Name: "rng", Digest: pair(uint64(rand[0])<<32|uint64(rand[1]), uint64(rand[2])<<32|uint64(rand[3]))},
	)
	for _, s := range w.storage.SortedStores() {
		if s.Count > 0 {
			members, values := s.Digests()
			parts = append(parts, tooldata.Part{Name: s.Name, Component: true, Digest: pair(members, values)})
		}
	}
	for _, p := range w.providers.list {
		if !p.Unhashed {
			parts = append(parts, tooldata.Part{Name: p.Name, Digest: pair(w.checksum.digestProvider(p), 0)})
		}
	}
	return parts
}

func (c *checksummer) digestProvider(p *provider) uint64 {
	if p.Checksum != nil {
		p.digest = p.Checksum()
	} else if saved := p.Save(); !value.Same(saved, p.digested) {
		p.digested, p.digest = saved, c.values.Value(saved)
	}
	return p.digest
}

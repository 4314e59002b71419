package kernel

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/shape"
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
	sum    hash.Hash
	buffer []byte

	// The published slots in the order of their names, kept up by merging.
	sorted, fresh []int32
	seen          int    // slots from here on are not yet in sorted
	numbering     uint64 // the world's stamps when sorted was right
	population    uint64

	order    []byte         // the bytes of entityOrder, right while sorted is
	stencils []storeStencil // by store
}

type storeStencil struct {
	shape.Stencil
	rank int // of the store's name
}

// Hash returns Molen's state hash: "sha256:" and 64 hex digits. It is the same
// on every platform, and in Molen JS. Take it between steps.
func (w *World) Hash() string {
	w.mustBeUnsealed()
	h := &w.hasher
	if h.sum == nil {
		h.sum = sha256.New()
	}
	h.sum.Reset()
	h.sum.Write(w.encodeState())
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

// pass digests bytes that need no encoding. Like drain, it writes whole blocks
// only, which the digest then need not copy.
func (h *hasher) pass(b, ready []byte) []byte {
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
func (w *World) encodeState() []byte {
	b := canon.AppendCount(w.hasher.buffer[:0], canon.Object, 10)
	b = w.encodeCommands(canon.AppendText(b, "commands"))
	b = w.encodeEntities(canon.AppendText(b, "entities"))
	b = canon.AppendCount(canon.AppendText(b, "entityOrder"), canon.Array, len(w.hasher.sorted))
	b = w.hasher.pass(b, w.hasher.order)
	b = appendNumberMember(b, "hashVersion", hashVersion)
	b = appendNumberMember(b, "nextEntitySeq", w.nextEntity)
	b = w.encodeProviders(canon.AppendText(b, "plugins"))
	b = randJSON(w.rand.state).AppendCanonical(canon.AppendText(b, "rng"))
	b = appendNumberMember(b, "stateFormat", StateFormat)
	b = appendNumberMember(b, "tick", w.tick)
	b = appendNumberMember(b, "tickRate", int64(w.tickRate))
	w.hasher.buffer = b
	return b
}

func appendNumberMember(b []byte, key string, n int64) []byte {
	return canon.AppendNumber(canon.AppendText(b, key), float64(n))
}

func (w *World) encodeCommands(b []byte) []byte {
	q := &w.commands.queue
	b = canon.AppendCount(b, canon.Object, 3)
	b = canon.AppendCount(canon.AppendText(b, "highestSeq"), canon.Object, len(q.senders))
	for _, s := range q.senders {
		b = appendNumberMember(b, s.Source, s.HighestSeq)
	}
	b = value.String(string(q.late)).AppendCanonical(canon.AppendText(b, "latePolicy"))
	b = canon.AppendCount(canon.AppendText(b, "pending"), canon.Array, len(q.pending))
	return w.hasher.pass(b, q.canonical())
}

func (w *World) encodeEntities(b []byte) []byte {
	h := &w.hasher
	w.sortSlots()
	w.makeStencils()
	b = canon.AppendCount(b, canon.Object, len(h.sorted))
	for _, slot := range h.sorted {
		stores := w.storesAt(slot)
		for i := 1; i < len(stores) && w.chains[slot] != 0; i++ { // the sparse ones are in no order
			if h.stencils[stores[i].link-1].rank < h.stencils[stores[i-1].link-1].rank {
				h.sortByRank(stores)
				break
			}
		}
		b = canon.AppendCount(w.names.AppendName(b, w.ids[slot].bits), canon.Object, len(stores))
		for _, s := range stores {
			b = h.stencils[s.link-1].Append(b, s.at(slot), &w.names)
		}
		b = h.drain(b)
	}
	return b
}

func (h *hasher) sortByRank(stores []*store) {
	slices.SortFunc(stores, func(a, b *store) int { return h.stencils[a.link-1].rank - h.stencils[b.link-1].rank })
}

func (w *World) makeStencils() {
	h := &w.hasher
	if len(h.stencils) == len(w.stores) {
		return
	}
	for _, s := range w.stores[len(h.stencils):] {
		h.stencils = append(h.stencils, storeStencil{Stencil: shape.NewStencil(s.shape, s.key, nil)})
	}
	for rank, s := range w.storesByName() {
		h.stencils[s.link-1].rank = rank
	}
}

func (w *World) encodeProviders(b []byte) []byte {
	hashed := 0
	for _, p := range w.providers {
		if !p.Unhashed {
			hashed++
		}
	}
	b = canon.AppendCount(b, canon.Object, hashed)
	for _, p := range w.providers {
		if !p.Unhashed {
			b = p.Save().AppendCanonical(canon.AppendText(b, p.Name))
		}
	}
	return b
}

// sortSlots sorts only the entities that are new since the last hash.
func (w *World) sortSlots() {
	h := &w.hasher
	if h.population == w.population {
		return
	}
	if h.numbering != w.numbering {
		h.sorted, h.seen = h.sorted[:0], 0
	}
	h.numbering, h.population = w.numbering, w.population
	h.sorted = slices.DeleteFunc(h.sorted, func(slot int32) bool { return !w.published.has(slot) })
	h.fresh, h.order = slices.Grow(h.fresh[:0], len(w.ids)-h.seen), slices.Grow(h.order[:0], 12*w.taken)
	for slot := range w.published.all() {
		h.order = w.names.AppendName(append(h.order, canon.String), w.ids[slot].bits)
	}
	for ; h.seen < len(w.ids) && (w.ids[h.seen].IsZero() || w.published.has(int32(h.seen))); h.seen++ {
		if !w.ids[h.seen].IsZero() {
			h.fresh = append(h.fresh, int32(h.seen))
		}
	}
	byName := func(a, b int32) int { return w.names.compare(w.ids[a], w.ids[b]) }
	slices.SortFunc(h.fresh, byName)
	end := len(h.sorted) // of the old slots that have not yet been moved up
	h.sorted = grown(h.sorted, end+len(h.fresh))
	for i, slot := range slices.Backward(h.fresh) {
		at, _ := slices.BinarySearchFunc(h.sorted[:end], slot, byName)
		copy(h.sorted[at+i+1:], h.sorted[at:end])
		h.sorted[at+i], end = slot, at
	}
}

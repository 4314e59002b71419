package storage

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// A digest is of one stream in creation order, so all that follows a change must be digested
// again. But a level is mostly made first and then left alone, and a digest can resume after it.

// A sparse store with versions keeps its values encoded, since that takes far longer than
// digesting. It does not keep a word that takes more bytes than this.
const maxEncodedWord = 64 << 10

// A prefixCache holds the states of a digest at places before which nothing has changed.
type prefixCache struct {
	seen        versions // at the last digest
	checkpoints []checkpoint
}

type checkpoint struct {
	word   int // the next to digest
	stream xxh3.Hasher
}

// look drops the checkpoints that are out of date, and returns how many words have stayed the same.
func (p *prefixCache) look(now versions) (stable int) {
	stable, p.seen = now.alike(p.seen), copied(p.seen, now)
	for n := len(p.checkpoints); n > 0 && p.checkpoints[n-1].word > stable; n-- {
		p.checkpoints = p.checkpoints[:n-1]
	}
	return stable
}

// resume digests a set of slots word by word, from the last checkpoint on. It leaves new
// checkpoints only among the stable words, as those after them are likely to change again.
func (p *prefixCache) resume(d *digester, slots Bitset, stable int, appendWord func(b []byte, word int) []byte) uint64 {
	b, first := d.begin(), 0
	if n := len(p.checkpoints); n > 0 {
		*d.stream, first = p.checkpoints[n-1].stream, p.checkpoints[n-1].word
	}
	for word := first; word < len(slots); word++ {
		if slots[word] != 0 {
			b = appendWord(b, word)
		}
		if len(b) >= digestChunk {
			b = d.write(b)
			if word < stable {
				p.checkpoints = append(p.checkpoints, checkpoint{word + 1, *d.stream})
			}
		}
	}
	return d.end(b)
}

// digestIDs digests the ids in a set of slots that has these versions.
func (st *Storage) digestIDs(p *prefixCache, slots Bitset, now versions) uint64 {
	if len(now) == 0 {
		b := st.digests.begin()
		for slot := range slots.All() {
			b = st.digests.drain(binary.LittleEndian.AppendUint64(b, st.IDs[slot]))
		}
		return st.digests.end(b)
	}
	return p.resume(&st.digests, slots, p.look(now), func(b []byte, word int) []byte {
		for slot := range slots.inWord(word) {
			b = binary.LittleEndian.AppendUint64(b, st.IDs[slot])
		}
		return b
	})
}

// digestValues digests the values in creation order.
func (s *Store) digestValues() uint64 {
	d, p := &s.storage.digests, &s.digest.valuePrefix
	if len(s.versions) == 0 || s.anyBorrowed || s.Flat && s.pool.used > 0 {
		return d.end(s.appendValues(d.begin()))
	}
	switch stable := p.look(s.versions); {
	case !s.Flat:
		return p.resume(d, s.Present, stable, s.appendEncodedWord)
	case 4*stable > len(s.Present):
		return p.resume(d, s.Present, stable, s.appendFlatWord)
	}
	return d.end(s.appendValues(d.begin())) // which knows the runs of rows already
}

func (s *Store) appendFlatWord(b []byte, word int) []byte {
	var run rowRun
	for slot := range s.Present.inWord(word) {
		if at := s.storage.Locations[slot]; run.rows == 0 {
			run.Location = at
		} else if at != (Location{run.Table, run.Row + run.rows}) {
			b, run = s.Shape.AppendRows(b, s.row(run.Location), int(run.rows)), rowRun{Location: at}
		}
		run.rows++
	}
	return s.Shape.AppendRows(b, s.row(run.Location), int(run.rows))
}

// An encodedWord is what a word's values add to a digest.
type encodedWord struct {
	version uint64
	bytes   []byte
}

func (s *Store) appendEncodedWord(b []byte, word int) []byte {
	s.digest.encoded = grownTo(s.digest.encoded, word+1)
	kept, start := &s.digest.encoded[word], len(b)
	if kept.version == s.versions[word] {
		return append(b, kept.bytes...)
	}
	sink := &s.storage.digests.sink
	spills := sink.Spills
	for slot := range s.Present.inWord(word) {
		b = s.Shape.StreamExact(b, s.At(slot), &s.storage.Names, sink)
	}
	if sink.Spills == spills && len(b)-start <= maxEncodedWord {
		*kept = encodedWord{s.versions[word], copied(kept.bytes, b[start:])}
	}
	return b
}

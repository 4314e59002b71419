package storage

import "slices"

// versions name the contents of each word of 64 slots, by the stamp of its last change, or 0
// if it has had none. Unlike stamps they go into a snapshot and come back with it, so a word
// with one version is the same in the storage, in every snapshot and under every digest.
//
// They are empty, and cost nothing, until a snapshot or a digest finds enough to be worth them.
type versions []uint64

// minVersioned is how many entities, or values of a component, are enough.
const minVersioned = 128

// start begins to keep versions of that many things, unless they are few.
func (v *versions) start(count int, st *Storage) {
	if len(*v) == 0 && count >= minVersioned {
		*v = grownTo(*v, 1)
		v.fill(wordsFor(len(st.IDs)), st.clock)
	}
}

func (v versions) at(word int) uint64 {
	if word < len(v) {
		return v[word]
	}
	return 0
}

func (v *versions) set(slot int32, stamp uint64) {
	if len(*v) > 0 {
		v.put(slot, stamp)
	}
}

// put is apart so that set, which mostly does nothing, is inlined.
//
//go:noinline
func (v *versions) put(slot int32, stamp uint64) {
	if int(slot>>6) >= len(*v) {
		*v = grownTo(*v, int(slot>>6)+1)
	}
	(*v)[slot>>6] = stamp
}

// fill gives that many words one version, and drops the rest. It starts nothing.
func (v *versions) fill(words int, stamp uint64) {
	if len(*v) == 0 {
		return
	}
	*v = resized(*v, words)
	for i := range *v {
		(*v)[i] = stamp
	}
}

// addUnlike adds to a set the words that differ from those of other.
func (v versions) addUnlike(words Bitset, other versions) Bitset {
	for word := range max(len(v), len(other)) {
		if v.at(word) != other.at(word) {
			words.add(int32(word))
		}
	}
	return words
}

// alike returns how many words at the start are the same in other.
func (v versions) alike(other versions) (words int) {
	for words < min(len(v), len(other)) && v[words] == other[words] {
		words++
	}
	return words
}

func wordsFor(slots int) int { return (slots + 63) >> 6 }

// isFew reports whether copying some words slot by slot costs less than copying all.
func isFew(words Bitset, slots int) bool { return 4*words.Count() < wordsFor(slots) }

// resized returns s with n elements. Those that it gains hold anything.
func resized[S ~[]E, E any](s S, n int) S { return slices.Grow(s, max(n-len(s), 0))[:n] }

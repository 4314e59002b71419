package storage

import (
	"iter"
	"math/bits"
)

// A Bitset is a set of slots. It grows as needed.
type Bitset []uint64

// Has reports whether the slot is in the set. NoSlot never is.
func (b Bitset) Has(slot int32) bool {
	word := int(uint32(slot) >> 6)
	return word < len(b) && b[word]>>(slot&63)&1 != 0
}

func (b *Bitset) add(slot int32) {
	word := int(slot >> 6)
	if word >= len(*b) {
		*b = grownTo(*b, word+1)
	}
	(*b)[word] |= 1 << (slot & 63)
}

func (b Bitset) drop(slot int32) {
	if word := int(uint32(slot) >> 6); word < len(b) {
		b[word] &^= 1 << (slot & 63)
	}
}

// Count returns how many slots are in the set.
func (b Bitset) Count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the slots in ascending order.
func (b Bitset) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(i<<6 | bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// inWord yields the slots of one word in ascending order.
func (b Bitset) inWord(i int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if i >= len(b) {
			return
		}
		for word := b[i]; word != 0; word &= word - 1 {
			if !yield(int32(i<<6 | bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// inWords yields the slots of some words in ascending order.
func (b Bitset) inWords(words Bitset) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := range words.All() {
			for slot := range b.inWord(int(i)) {
				if !yield(slot) {
					return
				}
			}
		}
	}
}

// fill makes the set the first n slots.
func (b *Bitset) fill(n int) {
	*b = (*b)[:0]
	for ; n > 0; n -= 64 {
		*b = append(*b, 1<<min(n, 64)-1)
	}
}

// renumber moves each slot down to moved[slot].
func (b *Bitset) renumber(moved []int32) {
	last := int32(NoSlot)
	for slot := range b.All() {
		last = moved[slot]
		b.drop(slot)
		b.add(last)
	}
	*b = (*b)[:(last+64)>>6]
}

// grownTo returns s with at least n elements, the new ones zero.
func grownTo[S ~[]E, E any](s S, n int) S {
	if n <= len(s) {
		return s
	}
	return append(s, make(S, n-len(s))...)
}

// copied returns a copy of src, in the memory of dst if that is large enough.
func copied[S ~[]E, E any](dst, src S) S { return append(dst[:0], src...) }

package kernel

import (
	"iter"
	"math/bits"
)

// A bitset is a set of slots. It grows as needed.
type bitset []uint64

func (b bitset) has(slot int32) bool {
	word := int(uint32(slot) >> 6)
	return word < len(b) && b[word]>>(slot&63)&1 != 0
}

func (b *bitset) add(slot int32) {
	word := int(slot >> 6)
	if word >= len(*b) {
		*b = grown(*b, word+1)
	}
	(*b)[word] |= 1 << (slot & 63)
}

func (b bitset) drop(slot int32) {
	if word := int(uint32(slot) >> 6); word < len(b) {
		b[word] &^= 1 << (slot & 63)
	}
}

func (b bitset) all() iter.Seq[int32] {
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

// grown returns s with at least n elements, the new ones zero.
func grown[S ~[]E, E any](s S, n int) S {
	if n <= len(s) {
		return s
	}
	return append(s, make(S, n-len(s))...)
}

// copied returns a copy of src, in the memory of dst if that is large enough.
func copied[S ~[]E, E any](dst, src S) S { return append(dst[:0], src...) }

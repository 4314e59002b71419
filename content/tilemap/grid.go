package tilemap

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// A cell is a column and a row, as Tiled numbers them.
type cell = [2]int32

func byRow(a, b cell) int { return cmp.Or(cmp.Compare(a[1], b[1]), cmp.Compare(a[0], b[0])) }

// A grid keeps numbers in blocks of 16 by 16, so that the space between far chunks costs nothing.
type grid map[cell]*[256]uint32

func (g grid) at(c cell) uint32 {
	if block := g[cell{c[0] >> 4, c[1] >> 4}]; block != nil {
		return block[c[1]&15<<4|c[0]&15]
	}
	return 0
}

func (g grid) set(c cell, n uint32) {
	key := cell{c[0] >> 4, c[1] >> 4}
	block := g[key]
	if block == nil {
		block = new([256]uint32)
		g[key] = block
	}
	block[c[1]&15<<4|c[0]&15] = n
}

// all yields the cells that are not 0, block by block.
func (g grid) all() iter.Seq2[cell, uint32] {
	return func(yield func(cell, uint32) bool) {
		for _, key := range slices.SortedFunc(maps.Keys(g), byRow) {
			for i, n := range g[key] {
				if n != 0 && !yield(cell{key[0]<<4 | int32(i&15), key[1]<<4 | int32(i>>4)}, n) {
					return
				}
			}
		}
	}
}

// A bounds is a rectangle of cells, from least up to and not including end. The zero one is empty.
type bounds struct{ least, end cell }

func (b bounds) has(c cell) bool {
	return c[0] >= b.least[0] && c[0] < b.end[0] && c[1] >= b.least[1] && c[1] < b.end[1]
}

func (b bounds) size() [2]int32 { return [2]int32{b.end[0] - b.least[0], b.end[1] - b.least[1]} }

func (b *bounds) grow(c cell) {
	if b.least == b.end {
		b.least, b.end = c, c
	}
	for i := range c {
		b.least[i], b.end[i] = min(b.least[i], c[i]), max(b.end[i], c[i]+1)
	}
}

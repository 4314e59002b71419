package shape

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// A packing lays out the exact bytes of a flat value: little-endian, with each
// scalar aligned to its size and zeros between. That is how Go lays it out on
// the common platforms, where a column therefore needs only its padding cleared.
type packing struct {
	size    uintptr
	offsets []uintptr // by leaf
	native  bool      // memory looks the same, but for its padding
	masks   []mask    // if native: the words that hold padding
	added   []leafRun // fields that have no place, and follow the rest if they are present
	words   []uint64  // if memory begins the same, and only added fields follow: the bits to keep of each word
}

// A leafRun is the leaves of an Opt. The last is its flag.
type leafRun struct{ first, last int }

// unplaced is the offset of a leaf in an added field.
const unplaced = ^uintptr(0)

type mask struct {
	offset uintptr
	keep   uint64
}

func alignUp(n, to uintptr) uintptr { return (n + to - 1) / to * to }

// packedAlign is the size of the largest scalar inside s.
func (s *Shape) packedAlign() uintptr {
	switch s.Kind {
	case Opt, Array:
		return s.Elem.packedAlign()
	case Struct:
		align := uintptr(1)
		for _, f := range s.Fields {
			if !f.added {
				align = max(align, f.packedAlign())
			}
		}
		return align
	}
	return s.Size
}

// place adds a part, visiting its leaves in the order that collectLeaves does.
func (p *packing) place(s *Shape) {
	if s.added {
		var field Shape
		field.collectLeaves(s, 0)
		p.added = append(p.added, leafRun{len(p.offsets), len(p.offsets) + len(field.leaves) - 1})
		p.offsets = append(p.offsets, slices.Repeat([]uintptr{unplaced}, len(field.leaves))...)
		return
	}
	p.size = alignUp(p.size, s.packedAlign())
	switch s.Kind {
	case Opt:
		p.place(s.Elem)
		p.place(&Shape{Kind: Bool, Size: 1})
	case Array:
		for range s.Len {
			p.place(s.Elem)
		}
	case Struct:
		for _, f := range s.Fields {
			p.place(f.Shape)
		}
	default:
		p.offsets, p.size = append(p.offsets, p.size), p.size+s.Size
	}
	p.size = alignUp(p.size, s.packedAlign())
}

func (s *Shape) pack() (p packing) {
	p.place(s)
	inPlace := p.size <= s.Size && binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	used := make([]byte, p.size)
	for i, scalar := range s.leaves {
		if p.offsets[i] == unplaced {
			continue
		}
		inPlace = inPlace && scalar.offset == p.offsets[i]
		for k := range scalar.Size {
			used[p.offsets[i]+k] = 0xff
		}
	}
	if len(p.added) > 0 {
		for offset := uintptr(0); inPlace && p.size%8 == 0 && offset < p.size; offset += 8 {
			p.words = append(p.words, binary.LittleEndian.Uint64(used[offset:]))
		}
		return p
	}
	p.native = inPlace && p.size == s.Size
	if p.size%8 != 0 {
		p.native = p.native && !slices.Contains(used, 0)
		return p
	}
	for offset := uintptr(0); offset < p.size; offset += 8 {
		if keep := binary.LittleEndian.Uint64(used[offset:]); keep != 1<<64-1 {
			p.masks = append(p.masks, mask{offset, keep})
		}
	}
	return p
}

// AppendRows is AppendExact for n adjacent values of a flat root.
func (s *Shape) AppendRows(b []byte, first unsafe.Pointer, n int) []byte {
	if s.packing.words != nil {
		return s.appendRowsByWord(b, first, n)
	}
	if !s.packing.native {
		return s.appendRowsByLeaf(b, first, n)
	}
	start, size := len(b), int(s.Size)
	b = append(b, unsafe.Slice((*byte)(first), n*size)...)
	rows := unsafe.Pointer(unsafe.SliceData(b))
	for _, m := range s.packing.masks {
		for at := start + int(m.offset); at < len(b); at += size {
			word := (*[8]byte)(unsafe.Add(rows, at))[:]
			binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)&m.keep)
		}
	}
	return b
}

func (s *Shape) appendRowsByWord(b []byte, first unsafe.Pointer, n int) []byte {
	words, size := s.packing.words, int(s.packing.size)
	for row := range uintptr(n) {
		start, p := len(b), unsafe.Add(first, row*s.Size)
		b = slices.Grow(b, size)[:start+size]
		to := unsafe.Pointer(&b[start])
		for i, keep := range words {
			word := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, 8*i))[:])
			binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, 8*i))[:], word&keep)
		}
		for i, field := range s.packing.added {
			if s.hasAdded(field, p) {
				b = s.appendAdded(b, i, p)
			}
		}
	}
	return b
}

func (s *Shape) appendRowsByLeaf(b []byte, first unsafe.Pointer, n int) []byte {
	for row := range uintptr(n) {
		start, p := len(b), unsafe.Add(first, row*s.Size)
		b = append(b, make([]byte, s.packing.size)...)
		for i, scalar := range s.leaves {
			if at := s.packing.offsets[i]; at != unplaced {
				scalar.copyTo(b[start+int(at):], p)
			}
		}
		for i, field := range s.packing.added {
			if s.hasAdded(field, p) {
				b = s.appendAdded(b, i, p)
			}
		}
	}
	return b
}

func (s *Shape) hasAdded(field leafRun, p unsafe.Pointer) bool {
	return *(*bool)(unsafe.Add(p, s.leaves[field.last].offset))
}

// appendAdded appends the number and the value of one added field of the row at p.
func (s *Shape) appendAdded(b []byte, i int, p unsafe.Pointer) []byte {
	field := s.packing.added[i]
	b = binary.LittleEndian.AppendUint32(b, uint32(i))
	for _, scalar := range s.leaves[field.first:field.last] {
		b = append(b, make([]byte, scalar.Size)...)
		scalar.copyTo(b[len(b)-int(scalar.Size):], p)
	}
	return b
}

// copyTo writes the leaf of the value at p, little-endian.
func (l leaf) copyTo(to []byte, p unsafe.Pointer) {
	to = to[:l.Size]
	copy(to, unsafe.Slice((*byte)(unsafe.Add(p, l.offset)), l.Size))
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		slices.Reverse(to)
	}
}

package storage

import "unsafe"

const (
	chunkCells = 32
	pageBits   = 6
	pageSlots  = 1 << pageBits
	// A staging pool that grew past this many chunks gives them back.
	maxIdleChunks = 1024
)

// A pool is a sparse set of values by slot. A value never moves while it is in
// the pool. It holds a sparse component for good, and a flat one until the flush.
type pool struct {
	def    *Definition
	chunks []unsafe.Pointer // chunkCells values each
	used   int32            // cells handed out so far
	free   []int32          // cells below used that hold no value
	pageOf []int32          // by slot / pageSlots: where its page ends in cells, negative (see maxSingleCell), or 0
	cells  []int32          // pages of cell numbers
	paged  []int32          // the entries of pageOf that are set
	next   []int32          // by cell: 1 + the Index of the entity's next sparse store, or 0
	spare  []int32          // a buffer for renumber
}

// A slot that is alone in its page, as those of a rare component are, needs no
// page: pageOf holds ^(cell*pageSlots + its place), if the cell is below this.
const maxSingleCell = 1 << 31 / pageSlots

func (p *pool) cell(slot int32) int32 {
	end := p.pageOf[slot>>pageBits]
	if end < 0 {
		return ^end >> pageBits
	}
	return p.cells[end-pageSlots+slot&(pageSlots-1)]
}

func (p *pool) value(cell int32) unsafe.Pointer {
	return unsafe.Add(p.chunks[uint32(cell)/chunkCells], uintptr(uint32(cell)%chunkCells)*p.def.size)
}

func (p *pool) bind(slot, cell int32) {
	page, place := slot>>pageBits, slot&(pageSlots-1)
	p.pageOf = grownTo(p.pageOf, int(page)+1)
	end := p.pageOf[page]
	if end == 0 {
		p.paged = append(p.paged, page)
		if cell < maxSingleCell {
			p.pageOf[page] = ^(cell<<pageBits | place)
			return
		}
	}
	if end <= 0 {
		single := ^end
		p.cells = grownTo(p.cells, len(p.cells)+pageSlots)
		end = int32(len(p.cells))
		p.pageOf[page], p.cells[end-pageSlots+single&(pageSlots-1)] = end, single>>pageBits
	}
	p.cells[end-pageSlots+place] = cell
}

func (p *pool) add(slot int32) (cell int32) {
	if n := len(p.free); n > 0 {
		cell, p.free = p.free[n-1], p.free[:n-1]
	} else {
		cell = p.used
		p.grow(cell + 1)
	}
	p.bind(slot, cell)
	return cell
}

func (p *pool) grow(used int32) {
	for p.used = used; int(used) > len(p.chunks)*chunkCells; {
		p.chunks = append(p.chunks, p.def.allocate(chunkCells))
	}
}

func (p *pool) release(cell int32) {
	p.def.clear(p.value(cell))
	p.free = append(p.free, cell)
}

func (p *pool) unbindAll() {
	for _, page := range p.paged {
		p.pageOf[page] = 0
	}
	p.cells, p.paged = p.cells[:0], p.paged[:0]
}

func (p *pool) reset() {
	if len(p.chunks) > maxIdleChunks {
		*p = pool{def: p.def}
	}
	p.unbindAll()
	p.used, p.free = 0, p.free[:0]
}

func (p *pool) renumber(slots Bitset, moved []int32) {
	p.spare = p.spare[:0]
	for slot := range slots.All() {
		p.spare = append(p.spare, moved[slot], p.cell(slot))
	}
	p.unbindAll()
	for i := 0; i < len(p.spare); i += 2 {
		p.bind(p.spare[i], p.spare[i+1])
	}
}

// copyFrom copies shallowly: the two pools then share the slices in their values.
func (p *pool) copyFrom(src *pool) {
	p.def = src.def
	p.grow(src.used)
	for i := range (src.used + chunkCells - 1) / chunkCells {
		p.def.Copy(p.chunks[i], src.chunks[i], chunkCells)
	}
	p.free = copied(p.free, src.free)
	p.pageOf = copied(p.pageOf, src.pageOf)
	p.cells = copied(p.cells, src.cells)
	p.paged = copied(p.paged, src.paged)
	p.next = copied(p.next, src.next)
}

// copyWords is copyFrom for pools that differ only in some words of slots. Each holds the slots of its set.
func (p *pool) copyWords(own Bitset, src *pool, theirs, words Bitset) {
	for slot := range own.inWords(words) {
		p.def.clear(p.value(p.cell(slot)))
	}
	p.def = src.def
	p.grow(src.used)
	p.free, p.pageOf, p.paged = copied(p.free, src.free), copied(p.pageOf, src.pageOf), copied(p.paged, src.paged)
	p.cells, p.next = resized(p.cells, len(src.cells)), resized(p.next, len(src.next))
	for word := range words.All() {
		if int(word) < len(src.pageOf) && src.pageOf[word] > 0 {
			end := src.pageOf[word]
			copy(p.cells[end-pageSlots:end], src.cells[end-pageSlots:end])
		}
	}
	for slot := range theirs.inWords(words) {
		cell := src.cell(slot)
		p.def.Copy(p.value(cell), src.value(cell), 1)
		p.next[cell] = src.next[cell]
	}
}

package kernel

import "unsafe"

const (
	chunkCells = 32
	pageSlots  = 64
	// A staging pool that grew past this many chunks gives them back.
	maxIdleChunks = 1024
)

// A pool is a sparse set of values by slot. A value never moves while it is in
// the pool. It holds a sparse component for good, and a flat one until the flush.
type pool struct {
	def    *definition
	chunks []unsafe.Pointer // chunkCells values each
	used   int32            // cells handed out so far
	free   []int32
	pageOf []int32 // by slot / pageSlots: where its page ends in cells, or 0
	cells  []int32 // pages of cell numbers
	paged  []int32 // the entries of pageOf that are set
	next   []int32 // by cell: the entity's next sparse component
	spare  []int32
}

func (p *pool) cell(slot int32) int32 {
	return p.cells[p.pageOf[slot/pageSlots]-pageSlots+slot%pageSlots]
}

func (p *pool) value(cell int32) unsafe.Pointer {
	return unsafe.Add(p.chunks[uint32(cell)/chunkCells], uintptr(uint32(cell)%chunkCells)*p.def.size)
}

func (p *pool) bind(slot, cell int32) {
	page := slot / pageSlots
	p.pageOf = grown(p.pageOf, int(page)+1)
	if p.pageOf[page] == 0 {
		p.cells = grown(p.cells, len(p.cells)+pageSlots)
		p.pageOf[page], p.paged = int32(len(p.cells)), append(p.paged, page)
	}
	p.cells[p.pageOf[page]-pageSlots+slot%pageSlots] = cell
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

func (p *pool) renumber(slots bitset, moved []int32) {
	p.spare = p.spare[:0]
	for slot := range slots.all() {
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
		p.def.copy(p.chunks[i], src.chunks[i], chunkCells)
	}
	p.free = copied(p.free, src.free)
	p.pageOf = copied(p.pageOf, src.pageOf)
	p.cells = copied(p.cells, src.cells)
	p.paged = copied(p.paged, src.paged)
	p.next = copied(p.next, src.next)
}

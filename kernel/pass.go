package kernel

import (
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/workers"
)

const (
	// batchBytes is how much a column pass hands out at a time: so little that
	// the finiteness check finds it in the first-level cache.
	batchBytes = 16 << 10
	// A pass takes a thread for each batchesPerThread, since fewer are done before
	// the thread is awake.
	batchesPerThread = 16

	maxTerms = 4
)

// A batch is adjacent rows of the fetched terms.
type batch struct {
	first [maxTerms]unsafe.Pointer
	rows  int
}

func column[T any](b batch, term int) []T { return unsafe.Slice((*T)(b.first[term]), b.rows) }

type visitor interface{ visitBatch(batch) }

// A columnPass is a pass over tables, as jobs for workers.
type columnPass struct {
	*filter
	visitor
	batches []rowRange
	unsound atomic.Bool
}

type rowRange struct{ table, first, rows int32 }

func (w *World) mustBeUnsealed() {
	if w.rand.sealed {
		panic("a column pass may only work on its slices: no random draw, event or write elsewhere")
	}
}

// mustBeStill refuses a look at rows that a pass may or may not have reached.
func (s *store) mustBeStill() {
	if s.inPass {
		panic(fmt.Sprintf("a column pass that writes %q may read it only from its slices", s.name))
	}
}

// seal begins or ends a column pass.
func (f *filter) seal(sealed bool) {
	f.world.rand.sealed = sealed
	for i, writable := range f.writable {
		if s := f.with[i]; writable {
			s.inPass, f.world.recent[s.bucket] = sealed, nil // so that storeOf looks at inPass
		}
	}
}

// pass visits every match once, in no stated order, with the world sealed.
func (f *filter) pass(v visitor) {
	scattered := func(s *store) bool { return !s.flat || s.pool.used > 0 }
	if slices.ContainsFunc(f.with, scattered) || slices.ContainsFunc(f.without, scattered) {
		f.passByRow(v)
		return
	}
	p := &f.world.columnPass
	p.filter, p.visitor, p.batches = f, v, f.appendBatches(p.batches[:0])
	p.unsound.Store(false)
	sound := false
	defer func() { // what was written before a panic stays
		f.seal(false)
		f.stampColumns(sound)
	}()
	f.seal(true)
	workers.Run(min(f.world.threads, len(p.batches)/batchesPerThread), len(p.batches), p)
	sound = !p.unsound.Load()
}

func (f *filter) stampColumns(sound bool) {
	for i, writable := range f.writable {
		if s := f.with[i]; writable {
			s.latest = f.world.stamp()
			if s.whole = s.latest; !sound {
				s.holdAll(s.present) // the release finds the first in creation order
			}
		}
	}
}

func (f *filter) appendBatches(batches []rowRange) []rowRange {
	width := uintptr(0)
	for i := range f.writable {
		width += f.with[i].size
	}
	most := int(max(1, batchBytes/max(1, width)))
	if most > 8 {
		most &^= 7 // batches then start on a cache line
	}
	for _, t := range f.world.tables {
		has := func(s *store) bool { return s.columns[t.index] != nil }
		lacks := func(s *store) bool { return !has(s) }
		if slices.ContainsFunc(f.with, lacks) || slices.ContainsFunc(f.without, has) {
			continue
		}
		for row, rows := 0, len(t.slots)-t.unborn; row < rows; row += most {
			batches = append(batches, rowRange{t.index, int32(row), int32(min(most, rows-row))})
		}
	}
	return batches
}

// Do visits one batch, and checks what it wrote.
func (p *columnPass) Do(job int) {
	r := p.batches[job]
	b := batch{rows: int(r.rows)}
	for i, s := range p.with[:len(p.writable)] {
		b.first[i] = unsafe.Add(s.columns[r.table], uintptr(r.first)*s.size)
	}
	p.visitBatch(b)
	for i, writable := range p.writable {
		if writable && !p.with[i].shape.AllSound(b.first[i], b.rows) {
			p.unsound.Store(true)
		}
	}
}

// passByRow is the pass over values that are not all in columns, on one thread.
func (f *filter) passByRow(v visitor) {
	slots := f.match()
	defer func() {
		f.seal(false)
		f.world.recycle(slots)
	}()
	f.seal(true)
	for slot := range slots.all() {
		b := batch{rows: 1}
		for i := range f.writable {
			b.first[i] = f.term(i, slot)
		}
		v.visitBatch(b)
	}
}

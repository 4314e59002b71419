package storage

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
	// A pass uses one thread for each batchesPerThread batches, since fewer take less
	// time than starting a thread.
	batchesPerThread = 16

	maxTerms = 4
)

// A Batch is adjacent rows of the fetched terms.
type Batch struct {
	first [maxTerms]unsafe.Pointer
	rows  int
}

// Column returns one term's values in a batch.
func Column[T any](b Batch, term int) []T { return unsafe.Slice((*T)(b.first[term]), b.rows) }

// A Visitor is handed the batches of a column pass.
type Visitor interface{ VisitBatch(Batch) }

// A columnPass is a pass over tables, as jobs for workers.
type columnPass struct {
	*Filter
	Visitor
	batches   []rowRun
	notFinite atomic.Bool
}

// MustBeOutsidePass panics in a column pass, where the order of any effect would show.
func (st *Storage) MustBeOutsidePass() {
	if st.inPass {
		panic("a column pass may only work on its slices: no random draw, event or write elsewhere")
	}
}

// mustBeReadable refuses a look at rows that a pass may or may not have reached.
func (s *Store) mustBeReadable() {
	if s.inPass {
		panic(fmt.Sprintf("a column pass that writes %q may read it only from its slices", s.Name))
	}
}

// setInPass begins or ends a column pass.
func (f *Filter) setInPass(running bool) {
	f.storage.inPass = running
	for i, writable := range f.writable {
		if s := f.With[i]; writable {
			s.inPass, f.storage.recent[s.bucket] = running, nil // so that StoreOf looks at inPass
		}
	}
}

// Pass is the column pass: it visits every match once, in no stated order, on at most that many threads.
func (f *Filter) Pass(v Visitor, threads int) {
	inPool := func(s *Store) bool { return !s.Flat || s.pool.used > 0 }
	if slices.ContainsFunc(f.With, inPool) || slices.ContainsFunc(f.Without, inPool) {
		f.passByRow(v)
		return
	}
	p := &f.storage.columnPass
	p.Filter, p.Visitor, p.batches = f, v, f.appendBatches(p.batches[:0])
	p.notFinite.Store(false)
	finite := false
	defer func() { // what was written before a panic stays
		f.setInPass(false)
		f.stampColumns(finite)
	}()
	f.setInPass(true)
	workers.Run(min(threads, len(p.batches)/batchesPerThread), len(p.batches), p)
	finite = !p.notFinite.Load()
}

func (f *Filter) stampColumns(finite bool) {
	for i, writable := range f.writable {
		if s := f.With[i]; writable {
			s.latest = f.storage.nextStamp()
			s.whole = s.latest
			s.versions.fill(len(s.versions), s.latest)
			for _, j := range s.writeJournals {
				slots := f.Match()
				j.noteAll(slots, s)
				f.storage.Recycle(slots)
			}
			if !finite {
				s.borrowAll(s.Present) // EndBorrows finds the first in creation order
			}
		}
	}
}

func (f *Filter) appendBatches(batches []rowRun) []rowRun {
	width := uintptr(0)
	for i := range f.writable {
		width += f.With[i].size
	}
	most := int(max(1, batchBytes/max(1, width)))
	if most > 8 {
		most &^= 7 // batches then start on a cache line
	}
	for _, t := range f.storage.tables {
		has := func(s *Store) bool { return s.Columns[t.index] != nil }
		lacks := func(s *Store) bool { return !has(s) }
		if slices.ContainsFunc(f.With, lacks) || slices.ContainsFunc(f.Without, has) {
			continue
		}
		for row, rows := 0, len(t.slots)-t.pendingRows; row < rows; row += most {
			batches = append(batches, rowRun{Location{t.index, int32(row)}, int32(min(most, rows-row))})
		}
	}
	return batches
}

// Do visits one batch, and checks what it wrote.
func (p *columnPass) Do(job int) {
	r := p.batches[job]
	b := Batch{rows: int(r.rows)}
	for i, s := range p.With[:len(p.writable)] {
		b.first[i] = s.row(r.Location)
	}
	p.VisitBatch(b)
	for i, writable := range p.writable {
		if writable && !p.With[i].Shape.AllStorable(b.first[i], b.rows) {
			p.notFinite.Store(true)
		}
	}
}

// passByRow is the pass over values that are not all in columns, on one thread.
func (f *Filter) passByRow(v Visitor) {
	slots := f.Match()
	defer func() {
		f.setInPass(false)
		f.storage.Recycle(slots)
	}()
	f.setInPass(true)
	for slot := range slots.All() {
		b := Batch{rows: 1}
		for i := range f.writable {
			b.first[i] = f.Term(i, slot)
		}
		v.VisitBatch(b)
	}
}

package storage

import (
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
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

// A Visitor is handed the batches of a column pass: some adjacent rows, and each fetched term's first.
// Those go in registers, since copying them as an array would wait for the last batch's writes.
type Visitor interface {
	VisitBatch(rows int, a, b, c, d unsafe.Pointer)
}

// A columnPass is a pass over tables, as jobs for workers.
type columnPass struct {
	*Filter
	Visitor
	batches   []rowRun
	terms     [maxTerms]passTerm // those past the last fetched one only fill the visitor's arguments
	notFinite atomic.Bool
}

// A passTerm has what each batch needs of a store, in one place: the rows that stream through
// the cache push all else out of it.
type passTerm struct {
	columns []unsafe.Pointer
	size    uintptr
	written *shape.Shape // nil if it is only read
}

func (f *Filter) passTerm(i int) passTerm {
	if i >= len(f.writable) {
		return passTerm{columns: f.With[0].Columns}
	}
	s := f.With[i]
	if !f.writable[i] {
		return passTerm{s.Columns, s.size, nil}
	}
	return passTerm{s.Columns, s.size, s.Shape}
}

func (t *passTerm) row(at Location) unsafe.Pointer {
	return unsafe.Add(t.columns[at.Table], uintptr(at.Row)*t.size)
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
	for i := range p.terms {
		p.terms[i] = f.passTerm(i)
	}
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
	at, rows := p.batches[job].Location, int(p.batches[job].rows)
	p.VisitBatch(rows, p.terms[0].row(at), p.terms[1].row(at), p.terms[2].row(at), p.terms[3].row(at))
	for i := range p.terms {
		if t := &p.terms[i]; t.written != nil && !t.written.AllStorable(t.row(at), rows) {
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
		var first [maxTerms]unsafe.Pointer
		for i := range f.writable {
			first[i] = f.term(i, slot)
		}
		v.VisitBatch(1, first[0], first[1], first[2], first[3])
	}
}

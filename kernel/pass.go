package kernel

import (
	"slices"
	"unsafe"
)

// passRows is how many rows a column pass hands out at a time: few enough that
// the finiteness check finds them in the cache.
const passRows = 256

const maxTerms = 4

// A batch is adjacent rows of the fetched terms.
type batch struct {
	first [maxTerms]unsafe.Pointer
	rows  int
}

func column[T any](b batch, term int) []T { return unsafe.Slice((*T)(b.first[term]), b.rows) }

func (w *World) mustBeUnsealed() {
	if w.rand.sealed {
		panic("a column pass may only work on its slices: no random draw, event or write elsewhere")
	}
}

// pass visits every match once, in no stated order, with the world sealed.
func (f *filter) pass(visit func(batch)) {
	w := f.world
	w.mustBeUnsealed()
	scattered := func(s *store) bool { return !s.flat || s.pool.used > 0 }
	if slices.ContainsFunc(f.with, scattered) || slices.ContainsFunc(f.without, scattered) {
		f.passByRow(visit)
		return
	}
	sound := false
	defer func() { // what was written before a panic stays
		w.rand.sealed = false
		f.stampColumns(sound)
	}()
	w.rand.sealed = true
	sound = f.passByTable(visit)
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

func (f *filter) passByTable(visit func(batch)) bool {
	w, sound := f.world, true
	for _, t := range w.tables {
		has := func(s *store) bool { return s.columns[t.index] != nil }
		lacks := func(s *store) bool { return !has(s) }
		if slices.ContainsFunc(f.with, lacks) || slices.ContainsFunc(f.without, has) {
			continue
		}
		for row := 0; row < len(t.slots); row += passRows {
			b := batch{rows: min(passRows, len(t.slots)-row)}
			for i := range f.writable {
				b.first[i] = unsafe.Add(f.with[i].columns[t.index], uintptr(row)*f.with[i].size)
			}
			visit(b)
			for i, writable := range f.writable {
				sound = sound && (!writable || f.with[i].shape.AllSound(b.first[i], b.rows))
			}
		}
	}
	return sound
}

func (f *filter) passByRow(visit func(batch)) {
	w := f.world
	slots := f.match()
	defer func() {
		w.rand.sealed = false
		w.recycle(slots)
	}()
	w.rand.sealed = true
	for slot := range slots.all() {
		b := batch{rows: 1}
		for i := range f.writable {
			b.first[i] = f.term(i, slot)
		}
		visit(b)
	}
}

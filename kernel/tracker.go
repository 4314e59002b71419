package kernel

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// A tracker is a [tooldata.Tracker].
type tracker struct {
	world             *World
	layout, numbering uint64
	slots             int
	queued            int // how many of the world's changes AppendQueued has seen
	nextEntity        int64
	entities          []seen
	names             map[ID]string // of the entities, since the world may forget them
	stores            []seenStore
	providers         map[*provider]value.Value
	spare             []seen
	bytes             []byte
}

// seen is one entity, or one of its components, as the tracker last saw it.
type seen struct {
	slot             int32
	id               ID
	revision, digest uint64
}

type seenStore struct {
	revision uint64
	rows     []seen
}

func newTracker(w *World) *tracker {
	t := &tracker{world: w, numbering: w.numbering, names: map[ID]string{}, providers: map[*provider]value.Value{}}
	t.look(nil)
	return t
}

func (t *tracker) AppendWrites(writes []tooldata.Write) []tooldata.Write {
	t.look(&writes)
	return writes
}

func (t *tracker) AppendQueued(writes []tooldata.Write) []tooldata.Write {
	w := t.world
	for _, c := range w.changes[min(t.queued, len(w.changes)):] {
		switch c.kind {
		case destruction:
			writes = append(writes, tooldata.Write{Entity: w.Name(c.id)})
		case removal:
			writes = append(writes, tooldata.Write{Entity: w.Name(c.id), Component: c.store.name})
		}
	}
	t.queued = len(w.changes)
	return writes
}

func (t *tracker) look(out *[]tooldata.Write) {
	w := t.world
	t.stores = grown(t.stores, len(w.stores))
	if t.numbering != w.numbering {
		t.renumber(t.entities)
		for _, s := range t.stores {
			t.renumber(s.rows)
		}
	}
	if t.layout != w.layout || t.slots != len(w.ids) {
		t.lookAtEntities(out)
	}
	t.layout, t.numbering, t.slots = w.layout, w.numbering, len(w.ids)
	for _, s := range w.storesByName() {
		if last := &t.stores[s.link-1]; last.revision == 0 || last.revision != s.revision() {
			t.lookAtStore(s, last, out)
		}
	}
	if t.nextEntity != w.nextEntity {
		note(out, tooldata.Write{Entity: "", Component: "nextEntitySeq", Value: value.Int(w.nextEntity)})
		t.nextEntity = w.nextEntity
	}
	for _, p := range w.providers {
		now := p.Save()
		if last := t.providers[p]; !value.Same(last, now) && !value.Identical(last, now) {
			note(out, tooldata.Write{Entity: "", Component: p.Name, Value: now})
		}
		t.providers[p] = now
	}
}

func note(out *[]tooldata.Write, write tooldata.Write) {
	if out != nil {
		*out = append(*out, write)
	}
}

func (t *tracker) renumber(rows []seen) {
	for i := range rows {
		rows[i].slot, rows[i].revision = t.world.slotOf(rows[i].id), 0
	}
	slices.SortStableFunc(rows, func(a, b seen) int { return cmp.Compare(a.slot, b.slot) })
}

func (t *tracker) alive(row seen) bool { return row.slot != noSlot && t.world.ids[row.slot] == row.id }

func (t *tracker) lookAtEntities(out *[]tooldata.Write) {
	w := t.world
	old := slices.DeleteFunc(t.entities, func(row seen) bool {
		if t.alive(row) {
			return false
		}
		note(out, tooldata.Write{Entity: t.names[row.id]})
		delete(t.names, row.id)
		return true
	})
	now, rest := t.spare[:0], old
	for slot, id := range w.ids {
		if id.IsZero() {
			continue
		}
		if len(rest) > 0 && rest[0].id == id {
			rest = rest[1:]
		} else {
			t.names[id] = w.Name(id)
			note(out, tooldata.Write{Entity: t.names[id], Component: "", Value: value.Object()})
		}
		now = append(now, seen{slot: int32(slot), id: id})
	}
	t.entities, t.spare = now, old
}

func (t *tracker) lookAtStore(s *store, last *seenStore, out *[]tooldata.Write) {
	w := t.world
	now, rest := t.spare[:0], last.rows
	lose := func(before int32) {
		for ; len(rest) > 0 && rest[0].slot < before; rest = rest[1:] {
			if t.alive(rest[0]) {
				note(out, tooldata.Write{Entity: t.names[rest[0].id], Component: s.name})
			}
		}
	}
	for slot := range s.present.all() {
		lose(slot)
		var old seen
		if len(rest) > 0 && rest[0].slot == slot {
			old, rest = rest[0], rest[1:]
		}
		row := seen{slot, w.ids[slot], s.rowRevision(slot), old.digest}
		if row.revision == 0 || row.revision != old.revision {
			t.bytes = s.shape.AppendExact(t.bytes[:0], s.at(slot), &w.names)
			row.digest = xxh3.Hash(t.bytes)
		}
		if out != nil && (row.id != old.id || row.digest != old.digest) {
			note(out, tooldata.Write{Entity: t.names[row.id], Component: s.name, Value: s.shape.Encode(s.at(slot), &w.names)})
		}
		now = append(now, row)
	}
	lose(int32(len(w.ids)))
	t.spare, last.rows, last.revision = last.rows, now, s.revision()
}

package kernel

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// A tracker is a [tooldata.Tracker].
type tracker struct {
	world             *World
	layout, numbering uint64
	slots             int
	queued            int // how many of the world's changes AppendQueued has seen
	nextEntity        int64
	entities          []trackedRow
	names             map[ID]string // of the entities, since the world may forget them
	stores            []trackedStore
	providers         map[*provider]value.Value
	spare             []trackedRow
	digester          storage.ValueDigester
}

// A trackedRow is one entity, or one of its components, as the tracker last saw it.
type trackedRow struct {
	slot             int32
	id               ID
	revision, digest uint64
}

type trackedStore struct {
	revision uint64
	rows     []trackedRow
}

func newTracker(w *World) *tracker {
	t := &tracker{world: w, numbering: w.storage.Numbering, names: map[ID]string{}, providers: map[*provider]value.Value{}}
	t.update(nil)
	return t
}

func (t *tracker) AppendWrites(writes []tooldata.Write) []tooldata.Write {
	t.update(&writes)
	return writes
}

func (t *tracker) AppendQueued(writes []tooldata.Write) []tooldata.Write {
	writes = t.appendDeletions(writes, t.queued)
	t.queued = len(t.world.storage.Changes)
	return writes
}

// appendDeletions appends those among the world's changes, from one of them on.
func (t *tracker) appendDeletions(writes []tooldata.Write, from int) []tooldata.Write {
	w := t.world
	for _, c := range w.storage.Changes[min(from, len(w.storage.Changes)):] {
		switch c.Kind {
		case storage.Destruction:
			writes = append(writes, tooldata.Write{Entity: w.storage.Names.Name(c.ID)})
		case storage.Removal:
			writes = append(writes, tooldata.Write{Entity: w.storage.Names.Name(c.ID), Component: c.Store.Name})
		}
	}
	return writes
}

func (t *tracker) update(out *[]tooldata.Write) {
	w := t.world
	t.stores = append(t.stores, make([]trackedStore, len(w.storage.Stores)-len(t.stores))...)
	if t.numbering != w.storage.Numbering {
		t.renumber(t.entities)
		for _, s := range t.stores {
			t.renumber(s.rows)
		}
	}
	if t.layout != w.storage.Layout || t.slots != len(w.storage.IDs) {
		t.compareEntities(out)
	}
	t.layout, t.numbering, t.slots = w.storage.Layout, w.storage.Numbering, len(w.storage.IDs)
	for _, s := range w.storage.SortedStores() {
		if last := &t.stores[s.Index]; last.revision == 0 || last.revision != s.Revision() {
			t.compareStore(s, last, out)
		}
	}
	if t.nextEntity != w.nextEntity {
		note(out, tooldata.Write{Entity: "", Component: "nextEntitySeq", Value: value.Int(w.nextEntity)})
		t.nextEntity = w.nextEntity
	}
	for _, p := range w.providers.list {
		if p.Unchecked {
			continue
		}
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

func (t *tracker) renumber(rows []trackedRow) {
	for i := range rows {
		rows[i].slot, rows[i].revision = t.world.storage.SlotOf(rows[i].id.bits), 0
	}
	slices.SortStableFunc(rows, func(a, b trackedRow) int { return cmp.Compare(a.slot, b.slot) })
}

func (t *tracker) alive(row trackedRow) bool {
	return row.slot != storage.NoSlot && t.world.storage.IDs[row.slot] == row.id.bits
}

func (t *tracker) compareEntities(out *[]tooldata.Write) {
	w := t.world
	old := slices.DeleteFunc(t.entities, func(row trackedRow) bool {
		if t.alive(row) {
			return false
		}
		note(out, tooldata.Write{Entity: t.names[row.id]})
		delete(t.names, row.id)
		return true
	})
	now, rest := t.spare[:0], old
	for slot, bits := range w.storage.IDs {
		id := ID{bits}
		if id.IsZero() {
			continue
		}
		if len(rest) > 0 && rest[0].id == id {
			rest = rest[1:]
		} else {
			t.names[id] = w.Name(id)
			note(out, tooldata.Write{Entity: t.names[id], Component: "", Value: value.Object()})
		}
		now = append(now, trackedRow{slot: int32(slot), id: id})
	}
	t.entities, t.spare = now, old
}

func (t *tracker) compareStore(s *storage.Store, last *trackedStore, out *[]tooldata.Write) {
	w := t.world
	now, rest := t.spare[:0], last.rows
	noteRemoved := func(before int32) {
		for ; len(rest) > 0 && rest[0].slot < before; rest = rest[1:] {
			if t.alive(rest[0]) {
				note(out, tooldata.Write{Entity: t.names[rest[0].id], Component: s.Name})
			}
		}
	}
	for slot := range s.Present.All() {
		noteRemoved(slot)
		var old trackedRow
		if len(rest) > 0 && rest[0].slot == slot {
			old, rest = rest[0], rest[1:]
		}
		row := trackedRow{slot, ID{w.storage.IDs[slot]}, s.RowRevision(slot), old.digest}
		if row.revision == 0 || row.revision != old.revision {
			row.digest = t.digester.Row(s, slot)
		}
		if out != nil && (row.id != old.id || row.digest != old.digest) {
			note(out, tooldata.Write{Entity: t.names[row.id], Component: s.Name, Value: s.Shape.Encode(s.At(slot), &w.storage.Names)})
		}
		now = append(now, row)
	}
	noteRemoved(int32(len(w.storage.IDs)))
	t.spare, last.rows, last.revision = last.rows, now, s.Revision()
}

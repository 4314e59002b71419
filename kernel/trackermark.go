package kernel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

func (t *tracker) Mark(values bool) tooldata.Mark {
	w := t.world
	mark := tooldata.Mark{Slots: len(w.storage.IDs), Queued: len(w.storage.Changes), Values: values}
	if !values {
		return mark
	}
	for _, s := range w.storage.Stores {
		mark.Revision = max(mark.Revision, s.Revision())
	}
	for _, p := range w.providers.list {
		mark.Providers = append(mark.Providers, saveUnlessScripts(p))
	}
	return mark
}

// saveUnlessScripts passes over what scripts keep, which no plugin's verb can change, and
// which cannot be saved while one runs.
func saveUnlessScripts(p *provider) value.Value {
	if strings.HasPrefix(p.Name, "$") {
		return value.Value{}
	}
	return p.Save()
}

func (t *tracker) AppendSince(writes []tooldata.Write, mark tooldata.Mark, noted func(entity, component string) bool) []tooldata.Write {
	w := t.world
	for _, bits := range w.storage.IDs[min(mark.Slots, len(w.storage.IDs)):] {
		if id := (ID{bits}); !id.IsZero() {
			writes = append(writes, tooldata.Write{Entity: w.Name(id), Value: value.Object()})
		}
	}
	writes = t.appendDeletions(writes, mark.Queued)
	if !mark.Values {
		return writes
	}
	for _, s := range w.storage.Stores {
		if revision := s.Revision(); revision == 0 || revision > mark.Revision {
			writes = t.appendRowsSince(writes, s, mark.Revision, noted)
		}
	}
	for i, before := range mark.Providers {
		p := w.providers.list[i]
		if now := saveUnlessScripts(p); !value.Same(before, now) && !value.Identical(before, now) {
			writes = append(writes, tooldata.Write{Component: p.Name, Value: now})
		}
	}
	return writes
}

// appendRowsSince compares digests too, since one stamp may stand for many rows.
func (t *tracker) appendRowsSince(writes []tooldata.Write, s *storage.Store, revision uint64, noted func(entity, component string) bool) []tooldata.Write {
	w := t.world
	var seen []trackedRow
	if int(s.Index) < len(t.stores) {
		seen = t.stores[s.Index].rows
	}
	for slot := range s.Present.All() {
		if stamp := s.RowRevision(slot); stamp != 0 && stamp <= revision {
			continue
		}
		i, found := slices.BinarySearchFunc(seen, slot, func(row trackedRow, slot int32) int { return cmp.Compare(row.slot, slot) })
		entity := w.Name(ID{w.storage.IDs[slot]})
		if !found || seen[i].digest != t.digester.Row(s, slot) || noted(entity, s.Name) {
			writes = append(writes, tooldata.Write{Entity: entity, Component: s.Name, Value: s.Shape.Encode(s.At(slot), &w.storage.Names)})
		}
	}
	return writes
}

// Package grouping finds the entities in which a component has some key, such as a tag's
// name, without a pass over all that have the component.
package grouping

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// An Index keeps, for each key, the entities that have had it. Those that have lost it
// since are dropped when the key is asked for. Make one for each world, and keep it.
type Index[K comparable] struct {
	world     *kernel.World
	component kernel.Component
	keyOf     func(kernel.ID) (_ K, has bool)

	journal *kernel.Journal // nil until it is first asked
	changes kernel.Changes
	groups  map[K][]kernel.ID
	room    int // entries that may be added before the groups are made anew
}

// fewChanges are followed however few entities there are.
const fewChanges = 64

// New returns an index. KeyOf reads the key of an entity, which may lack the component.
func New[K comparable](w *kernel.World, component kernel.Component, keyOf func(kernel.ID) (_ K, has bool)) *Index[K] {
	return &Index[K]{world: w, component: component, keyOf: keyOf, groups: map[K][]kernel.ID{}}
}

// Find returns the entities that exist and have the key, in creation order. The caller must
// not change the slice, which is good until the next call.
func (x *Index[K]) Find(key K) []kernel.ID {
	x.refresh()
	w := x.world
	ids, known := x.groups[key]
	if !known {
		return nil
	}
	ids = slices.DeleteFunc(ids, func(id kernel.ID) bool {
		own, has := x.keyOf(id)
		return !has || own != key || !w.Exists(id)
	})
	slices.SortFunc(ids, func(a, b kernel.ID) int { return cmp.Compare(w.Rank(a), w.Rank(b)) })
	x.groups[key] = slices.Compact(ids)
	return x.groups[key]
}

func (x *Index[K]) refresh() {
	if x.journal == nil {
		x.journal = x.world.NewJournal(x.component)
	}
	x.changes = kernel.Changes{IDs: x.changes.IDs[:0]}
	x.journal.Take(&x.changes)
	ids := x.changes.IDs
	x.room -= len(ids)
	if x.changes.Lost || x.room < 0 {
		clear(x.groups)
		ids = x.world.Select([]string{x.component.Name()}, nil)
		x.room = fewChanges + len(ids)
		x.journal.SetLimit(x.room)
	}
	for _, id := range ids {
		if key, has := x.keyOf(id); has {
			x.groups[key] = append(x.groups[key], id)
		}
	}
}

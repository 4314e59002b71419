package kernel

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// Save returns what [World.Save] gave when the snapshot was taken, without
// restoring the world. Only a [Provider] with a Copy takes part: it is handed its
// old copy to save, and then its present one again. Save fails inside a step.
func (s *Snapshot) Save() (*State, error) {
	w := s.world
	if w == nil {
		return nil, errors.New("the snapshot is empty")
	}
	w.mustBeUnsealed()
	if w.stepping {
		return nil, errStepping
	}
	entities, err := s.entities()
	if err != nil {
		return nil, err
	}
	state := &State{
		Tick: s.tick, NextEntity: s.nextEntity, Rand: s.rand, Entities: entities,
		Senders: slices.Clone(s.queue.senders), Late: s.queue.late,
	}
	for _, c := range s.queue.pending {
		state.Pending = append(state.Pending, c.Command)
	}
	var providers []value.Member
	for _, p := range w.providers {
		saved := s.providers[p]
		if old, copied := s.copies[p]; copied {
			present := p.Copy(nil)
			p.Restore(old)
			saved = p.Save()
			p.Restore(present)
		}
		providers = append(providers, value.M(p.Name, saved))
	}
	state.Providers = w.withCarried(providers, s.carried)
	return state, nil
}

func (s *Snapshot) entities() ([]Entity, error) {
	names := &nameTable{text: map[uint64]string{}} // the world may have forgotten some since
	for _, name := range s.names {
		if _, err := names.Intern(name); err != nil {
			return nil, err
		}
	}
	components := make([][]value.Member, len(s.roster.ids))
	for _, store := range slices.SortedFunc(slices.Values(s.world.stores[:len(s.stores)]), byStoreName) {
		s.eachValue(store, func(slot int32, p unsafe.Pointer) {
			components[slot] = append(components[slot], value.M(store.name, store.shape.Encode(p, names)))
		})
	}
	entities := make([]Entity, 0, s.roster.taken)
	for slot := range s.roster.published.all() {
		entities = append(entities, Entity{names.Name(s.roster.ids[slot].bits), value.Object(components[slot]...)})
	}
	return entities, nil
}

// eachValue visits the snapshot's values of one component. A pointer is good
// until visit returns.
func (s *Snapshot) eachValue(store *store, visit func(slot int32, p unsafe.Pointer)) {
	c := &s.stores[store.link-1]
	if !store.flat {
		for slot := range c.present.all() {
			visit(slot, c.pool.value(c.pool.cell(slot)))
		}
		return
	}
	aligned, rest := store.allocate(1), c.columns
	for table, slots := range s.tables {
		if store.columns[table] == nil {
			continue
		}
		for _, slot := range slots {
			rest = rest[copy(unsafe.Slice((*byte)(aligned), store.size), rest):]
			visit(slot, aligned)
		}
	}
}

package kernel

import (
	"encoding/binary"
	"slices"

	"github.com/molen-sim/molen/internal/state/packed"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

func (b tooling) SavePacked() (*State, *packed.Object, error) {
	s, err := b.w.saveHeader()
	if err != nil {
		return nil, nil, err
	}
	st, entities := &b.w.storage, &packed.Object{}
	latest := make([]value.Value, len(st.Stores)) // of each flat component, for the next to overwrite
	layouts := map[string]value.Value{}           // by the stores of an entity: the Index of each, by name
	var key []byte
	for slot := range st.Published.All() {
		stores := st.StoresAt(slot)
		key = key[:0]
		for _, store := range stores {
			key = binary.LittleEndian.AppendUint32(key, uint32(store.Index))
		}
		layout, known := layouts[string(key)]
		if !known {
			layout = layoutOf(stores)
			layouts[string(key)] = layout
		}
		entities.Add(st.Names.Name(st.IDs[slot]))
		entities.Open(layout)
		for i := range layout.Len() {
			index, _ := layout.At(i).Int()
			if store := st.Stores[index]; store.Flat {
				latest[index] = store.Refill(slot, latest[index])
				entities.Copy(latest[index])
			} else {
				entities.Keep(store.JSON(slot))
			}
		}
	}
	return s, entities, nil
}

// layoutOf returns an object with the keys that [World.Components] gives.
func layoutOf(stores []*storage.Store) value.Value {
	members := make([]value.Member, len(stores))
	for i, store := range stores {
		members[i] = value.M(store.Name, value.Int(int(store.Index)))
	}
	slices.SortFunc(members, func(a, b value.Member) int { return value.Compare(a.Key, b.Key) })
	return value.Object(members...)
}

func (b tooling) LoadPacked(s *State, entities *packed.Object, place func(i int) int) error {
	r := entities.Reader()
	return b.w.load(s, entityList{
		count: entities.Len(),
		at:    func(i int) Entity { return Entity{entities.Key(place(i)), r.Borrow(place(i))} },
		keep:  r.Keep,
	})
}

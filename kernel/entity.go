package kernel

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A Part is a component with its value, from [ComponentOf.With].
type Part struct {
	def *definition
	// value is a *T if flat, and otherwise a **T. Only the inner pointer then
	// reaches a call that the compiler cannot see into, so a flat T stays on the stack.
	value unsafe.Pointer
}

// Spawn makes an entity with the next free id of e0, e1, and so on. Inside a
// step its components can be read and written at once, but it exists, and
// queries see it, only after the flush.
func (w *World) Spawn(parts ...Part) (ID, error) { return w.SpawnAs(ID{}, parts...) }

// SpawnAs is [World.Spawn] with a chosen id, which must be free.
func (w *World) SpawnAs(id ID, parts ...Part) (ID, error) {
	w.mustBeUnsealed()
	stores := w.spawning[:0]
	for _, part := range parts {
		s := w.storeOf(part.def)
		if s.flat {
			s.copyFlat(s.scratch, part.value)
		} else {
			s.copy(s.scratch, *(*unsafe.Pointer)(part.value), 1)
			s.shape.Unshare(s.scratch)
		}
		if s.definition == Transforms.def {
			if t := (*Transform)(s.scratch); !t.Rot.Present() {
				t.Rot.value[3], t.Rot.present = 1, true // the identity, since absent is zero
			}
		}
		if err := s.checkScratch(); err != nil {
			return ID{}, value.Within(err, s.name)
		}
		stores = append(stores, s)
	}
	w.spawning = stores
	if check := w.entityCheck(stores); check != nil {
		members := make([]value.Member, len(stores))
		for i, s := range stores {
			members[i] = value.M(s.name, s.shape.Encode(s.scratch, &w.names))
		}
		if err := check(value.Object(members...)); err != nil {
			return ID{}, err
		}
	}
	return w.spawnScratch(id, stores)
}

// SpawnJSON is [World.SpawnAs] for an object of components by name. The zero
// id takes the next free one.
func (w *World) SpawnJSON(id ID, components value.Value) (ID, error) {
	w.mustBeUnsealed()
	if components.Kind() != value.KindObject {
		return ID{}, value.Mismatch("an object of components", components)
	}
	stores := w.spawning[:0]
	for name, data := range components.Members() {
		if name == Transforms.Name() {
			data = withTransformDefault(data)
		}
		s, err := w.decode(name, data, &w.names)
		if err == nil {
			err = s.checkScratch()
		}
		if err != nil {
			return ID{}, value.Within(err, name)
		}
		stores = append(stores, s)
	}
	w.spawning = stores
	if check := w.entityCheck(stores); check != nil {
		if err := check(components); err != nil {
			return ID{}, err
		}
	}
	return w.spawnScratch(id, stores)
}

// spawnScratch spawns the values that wait in the stores' scratch.
func (w *World) spawnScratch(id ID, stores []*store) (ID, error) {
	switch {
	case w.taken >= w.limits.Entities:
		return ID{}, fmt.Errorf("%w: a world holds at most %d entities", ErrLimit, w.limits.Entities)
	case id.IsZero():
		for id.IsZero() || id.bits <= w.highest && w.slotOf(id) != noSlot {
			if w.nextEntity >= value.MaxInteger {
				return ID{}, errors.New("the entity counter has run out")
			}
			id = ID{numbered | uint64(w.nextEntity)}
			w.nextEntity++
		}
	case w.slotOf(id) != noSlot:
		return ID{}, fmt.Errorf("entity %q already exists", w.Name(id))
	}
	for _, s := range stores { // after the id is taken, as in Molen JS
		if err := s.shape.Sound(s.scratch); err != nil {
			return ID{}, s.badData(id, err)
		}
		s.countWrite(true)
	}
	slot := w.reserve(id)
	w.place(slot, stores)
	if len(w.strays) > 0 {
		for _, s := range w.strays[id] {
			s.leaving.add(slot)
		}
	}
	w.request(change{kind: publication, slot: slot, id: id})
	return id, nil
}

// Destroy deletes an entity at the flush; until then it is as it was. Nothing
// cancels that. An id that names no entity is no error.
func (w *World) Destroy(id ID) { w.request(change{kind: destruction, id: id}) }

// Exists reports whether the entity has been published and not yet deleted.
func (w *World) Exists(id ID) bool { return w.published.has(w.slotOf(id)) }

// Taken reports whether the entity exists or is waiting for the flush to.
func (w *World) Taken(id ID) bool { return w.slotOf(id) != noSlot }

// Entities yields the entities that exist now, in creation order.
func (w *World) Entities() iter.Seq[ID] {
	ids := make([]ID, 0, w.taken)
	for slot := range w.published.all() {
		ids = append(ids, w.ids[slot])
	}
	return slices.Values(ids)
}

func (w *World) missingEntity(id ID, component string) error {
	return fmt.Errorf("cannot write %q: entity %q does not exist", component, w.Name(id))
}

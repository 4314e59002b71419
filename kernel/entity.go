package kernel

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// An ID is an entity's name in a form that components can hold. It outlives its
// entity, and means whichever has the name next. A name has the same ID in every
// world. The zero ID is the empty name, which no entity has.
type ID struct {
	bits uint64 // see storage.EncodeName
}

// IsZero reports whether id names nothing.
func (id ID) IsZero() bool { return id.bits == 0 }

// ID returns the id of a name. The world remembers the name for good if this is
// called outside a step, and otherwise while a component or a snapshot holds
// the id; so a [Provider] should keep names, not ids. It panics if two names
// have one id.
func (w *World) ID(name string) ID {
	w.storage.MustBeOutsidePass()
	bits, err := w.storage.Names.Intern(wtf8.Clean(name))
	if err != nil {
		panic(err)
	}
	if !w.storage.Deferring {
		w.storage.Names.Pin(bits)
	}
	return ID{bits}
}

// Find is [World.ID] for looking things up. It remembers nothing, and may
// return the zero ID for a name that neither an entity nor a component has.
func (w *World) Find(name string) ID { return ID{w.storage.Names.Find(name)} }

// Name returns the name of an id.
func (w *World) Name(id ID) string { return w.storage.Names.Name(id.bits) }

// A Part is a component with its value, from [ComponentOf.With].
type Part struct {
	def *storage.Definition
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
	w.storage.MustBeOutsidePass()
	stores := w.catalog.spawning[:0]
	for _, part := range parts {
		s := w.storage.StoreOf(part.def)
		if s.Flat {
			s.CopyFlat(s.Scratch, part.value)
		} else {
			s.Copy(s.Scratch, *(*unsafe.Pointer)(part.value), 1)
			s.Shape.Unshare(s.Scratch)
		}
		if s.Definition == Transforms.def {
			if t := (*Transform)(s.Scratch); !t.Rot.Present() {
				t.Rot.value[3], t.Rot.present = 1, true // the identity, since absent is zero
			}
		}
		if err := w.catalog.check(s); err != nil {
			return ID{}, value.Within(err, s.Name)
		}
		stores = append(stores, s)
	}
	w.catalog.spawning = stores
	if rules := w.catalog.rulesFor(stores); rules != nil {
		members := make([]value.Member, len(stores))
		for i, s := range stores {
			members[i] = value.M(s.Name, s.Shape.Encode(s.Scratch, &w.storage.Names))
		}
		if err := rules.check(value.Object(members...)); err != nil {
			return ID{}, err
		}
	}
	return w.spawnScratch(id, stores)
}

// SpawnJSON is [World.SpawnAs] for an object of components by name. The zero
// id takes the next free one.
func (w *World) SpawnJSON(id ID, components value.Value) (ID, error) {
	w.storage.MustBeOutsidePass()
	if components.Kind() != value.KindObject {
		return ID{}, value.Mismatch("an object of components", components)
	}
	stores := w.catalog.spawning[:0]
	for name, data := range components.Members() {
		if name == Transforms.Name() {
			data = value.Merge(transformDefault, data)
		}
		s, err := w.catalog.decodeChecked(name, data, &w.storage.Names)
		if err != nil {
			return ID{}, value.Within(err, name)
		}
		stores = append(stores, s)
	}
	w.catalog.spawning = stores
	if err := w.catalog.rulesFor(stores).check(components); err != nil {
		return ID{}, err
	}
	return w.spawnScratch(id, stores)
}

// spawnScratch spawns the values that wait in the stores' scratch.
func (w *World) spawnScratch(id ID, stores []*storage.Store) (ID, error) {
	switch {
	case w.storage.Taken >= w.config.Limits.Entities:
		return ID{}, w.config.Limits.tooManyEntities()
	case id.IsZero():
		for id.IsZero() || w.storage.IsTaken(id.bits) {
			if w.nextEntity >= value.MaxInteger {
				return ID{}, errors.New("the entity counter has run out")
			}
			id = ID{storage.Numbered | uint64(w.nextEntity)}
			w.nextEntity++
		}
	case w.Taken(id):
		return ID{}, fmt.Errorf("entity %q already exists", w.Name(id))
	}
	for _, s := range stores { // after the id is taken, as in Molen JS
		if err := s.Shape.CheckStorable(s.Scratch); err != nil {
			return ID{}, w.storage.BadData(id.bits, s.Name, err)
		}
		w.catalog.countWrite(s, id, storage.NoSlot)
	}
	w.storage.Spawn(id.bits, stores)
	return id, nil
}

// Destroy deletes an entity at the flush; until then it is as it was. Nothing
// cancels that. An id that names no entity is no error.
func (w *World) Destroy(id ID) { w.storage.Destroy(id.bits) }

// DestroyedInStep reports whether an earlier stage of the step under way deleted the entity.
// It tells an id that has just begun to dangle from a mistaken one. Between steps it is false.
func (w *World) DestroyedInStep(id ID) bool {
	return w.storage.Deferring && slices.Contains(w.storage.Destroyed, id.bits)
}

// Exists reports whether the entity has been published and not yet deleted.
func (w *World) Exists(id ID) bool { return w.storage.Published.Has(w.storage.SlotOf(id.bits)) }

// Taken reports whether the entity exists or is waiting for the flush to.
func (w *World) Taken(id ID) bool { return w.storage.IsTaken(id.bits) }

// Entities yields the entities that exist now, in creation order.
func (w *World) Entities() iter.Seq[ID] {
	ids := make([]ID, 0, w.storage.Taken)
	for slot := range w.storage.Published.All() {
		ids = append(ids, ID{w.storage.IDs[slot]})
	}
	return slices.Values(ids)
}

package kernel

import (
	"slices"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// Has reports whether the entity has the named component.
func (w *World) Has(id ID, component string) bool {
	s := w.storeAsked(component)
	return s != nil && s.find(id) != noSlot
}

// Get returns the named component as JSON, or undefined.
func (w *World) Get(id ID, component string) value.Value {
	if s := w.storeAsked(component); s != nil {
		if slot := s.find(id); slot != noSlot {
			s.mustBeStill()
			return s.shape.Encode(s.at(slot), &w.names)
		}
	}
	return value.Value{}
}

// Revision returns a number that changes whenever the entity's component does,
// and never comes back, and whether it has that component. While a writable
// pointer to it is out, the number is 0 and nothing may be cached.
func (w *World) Revision(id ID, component string) (revision uint64, ok bool) {
	if s := w.storeAsked(component); s != nil {
		if slot := s.find(id); slot != noSlot {
			return s.rowRevision(slot), true
		}
	}
	return 0, false
}

// Set validates data, and then adds or replaces the named component as
// [ComponentOf.Set] does. A name that no plugin defines holds any object, unless it
// looks like a typo.
func (w *World) Set(id ID, component string, data value.Value) error {
	return w.setJSON(id, component, data, true)
}

// SetUnchecked is [World.Set] without the component's rules, such as a "min" tag or a
// Validate method. It refuses only what the component cannot hold. It is for a
// system that may pass through invalid values, as a tween does.
func (w *World) SetUnchecked(id ID, component string, data value.Value) error {
	return w.setJSON(id, component, data, false)
}

func (w *World) setJSON(id ID, component string, data value.Value, validate bool) error {
	w.mustBeUnsealed()
	s, err := w.decode(component, data, &w.names)
	if err == nil && validate {
		err = s.checkScratch()
	}
	if err != nil {
		return w.badData(id, component, err)
	}
	return s.commit(id)
}

// Patch is [World.Set] of the component with some top-level members replaced.
// An undefined member is deleted. It is an error if the component is absent.
func (w *World) Patch(id ID, component string, members ...value.Member) error {
	w.mustBeUnsealed()
	s, slot := w.byName[component], int32(noSlot)
	if s != nil {
		slot = s.find(id)
	}
	if slot == noSlot {
		return w.missingComponent(id, component)
	}
	s.copy(s.scratch, s.at(slot), 1)
	err := s.shape.Patch(s.scratch, members, &w.names)
	if err == nil {
		err = s.checkScratch()
	}
	if err != nil {
		return s.badData(id, err)
	}
	return s.commit(id)
}

// Remove is [ComponentOf.Remove] by name.
func (w *World) Remove(id ID, component string) {
	s := w.byName[component]
	if s == nil && w.stepping { // a spawn could still bring the name before the flush
		s, _ = w.storeFor(component)
	}
	if s != nil {
		s.requestRemoval(id)
	}
}

// Components returns all of an entity's components as one object, in the order
// of their names, or undefined if the id is not taken.
func (w *World) Components(id ID) value.Value {
	slot := w.slotOf(id)
	if slot == noSlot {
		return value.Value{}
	}
	stores := w.appendSparse(nil, slot)
	for _, s := range w.flatStores {
		if s.present.has(slot) {
			stores = append(stores, s)
		}
	}
	slices.SortFunc(stores, byStoreName)
	members := make([]value.Member, len(stores))
	for i, s := range stores {
		s.mustBeStill()
		members[i] = value.M(s.name, s.shape.Encode(s.at(slot), &w.names))
	}
	return value.Object(members...)
}

// Select returns, in creation order, the entities that exist and have all the
// components named in with and none in without. With no name in with, none do.
func (w *World) Select(with, without []string) []ID {
	f := filter{world: w}
	for _, name := range with {
		if s := w.storeAsked(name); s != nil {
			f.with = append(f.with, s)
		}
	}
	for _, name := range without {
		if s := w.storeAsked(name); s != nil {
			f.without = append(f.without, s)
		}
	}
	if len(f.with) == 0 || len(f.with) < len(with) {
		return nil
	}
	return f.AppendIDs(nil)
}

// CheckStorable returns an error if state cannot hold v: if it has a NaN or an
// infinity, or is nested too deep. Call it on JSON that goes in through an [Amender].
func CheckStorable(v value.Value) error { return shape.SoundJSON(v) }

// Suggest returns the end of a message about a name that is not among the known ones:
// `; did you mean "x"?`, or a list of them if they are few, or "".
func Suggest(name string, known []string) string { return spell.Suffix(name, known) }

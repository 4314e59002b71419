package kernel

import (
	"strconv"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// Has reports whether the entity has the named component.
func (w *World) Has(id ID, component string) bool {
	s := w.catalog.lookup(component)
	return s != nil && s.Find(id.bits) != storage.NoSlot
}

// Get returns the named component as JSON, or undefined.
func (w *World) Get(id ID, component string) value.Value {
	if s := w.catalog.lookup(component); s != nil {
		if slot := s.Find(id.bits); slot != storage.NoSlot {
			return s.JSON(slot)
		}
	}
	return value.Value{}
}

// Revision returns a number that changes whenever the entity's component does,
// and never comes back, and whether it has that component. While a writable
// pointer to it is out, the number is 0 and nothing may be cached.
func (w *World) Revision(id ID, component string) (revision uint64, ok bool) {
	if s := w.catalog.lookup(component); s != nil {
		if slot := s.Find(id.bits); slot != storage.NoSlot {
			return s.RowRevision(slot), true
		}
	}
	return 0, false
}

// Set validates data, and then adds or replaces the named component as
// [ComponentOf.Set] does. A name that no plugin defines holds any object, unless it
// looks like a typo.
func (w *World) Set(id ID, component string, data value.Value) error {
	return w.catalog.setJSON(id, component, data, true)
}

// SetUnchecked is [World.Set] without the component's rules, such as a "min" tag or a
// Validate method. It refuses only what the component cannot hold. It is for a
// system that may pass through invalid values, as a tween does.
func (w *World) SetUnchecked(id ID, component string, data value.Value) error {
	return w.catalog.setJSON(id, component, data, false)
}

// Patch is [World.Set] of the component with some top-level members replaced.
// An undefined member is deleted. It is an error if the component is absent.
func (w *World) Patch(id ID, component string, members ...value.Member) error {
	s := w.storage.ByName[component]
	if s == nil {
		w.storage.MustBeOutsidePass()
		return w.catalog.missingComponent(id, component)
	}
	return (&column{w, s}).Patch(id, members)
}

// Remove is [ComponentOf.Remove] by name.
func (w *World) Remove(id ID, component string) {
	s := w.storage.ByName[component]
	if s == nil && w.storage.Deferring { // a spawn could still bring the name before the flush
		s, _ = w.catalog.storeFor(component)
	}
	if s != nil {
		s.Remove(id.bits)
	}
}

// Components returns all of an entity's components as one object, in the order
// of their names, or undefined if the id is not taken.
func (w *World) Components(id ID) value.Value {
	if slot := w.storage.SlotOf(id.bits); slot != storage.NoSlot {
		return w.storage.Components(slot)
	}
	return value.Value{}
}

// Select returns, in creation order, the entities that exist and have all the
// components named in with and none in without. With no name in with, none do.
func (w *World) Select(with, without []string) []ID {
	f := newFilter(w)
	for _, name := range with {
		if s := w.catalog.lookup(name); s != nil {
			f.match.With = append(f.match.With, s)
		}
	}
	for _, name := range without {
		if s := w.catalog.lookup(name); s != nil {
			f.match.Without = append(f.match.Without, s)
		}
	}
	if len(f.match.With) == 0 || len(f.match.With) < len(with) {
		return nil
	}
	return f.AppendIDs(nil)
}

// CheckStorable returns an error if state cannot hold v: if it has a NaN or an
// infinity, or is nested too deep. Call it on JSON that goes in through an [Amender].
func CheckStorable(v value.Value) error { return shape.CheckStorableJSON(v) }

// Suggest returns the end of a message about a name that is not among the known ones:
// `; did you mean "x"?`, or a list of them if they are few, or "".
func Suggest(name string, known []string) string { return spell.Suffix(name, known) }

// SetPart is [World.SetUnchecked] of a flat component with one part replaced, without
// the rest passing through JSON. The path is of keys and decimal indices. It reports
// false, and changes nothing, if the component is absent or not flat, if the path
// leads through something absent, or if the part cannot hold the data.
func (w *World) SetPart(id ID, component string, path []string, data value.Value) bool {
	w.storage.MustBeOutsidePass()
	s := w.storage.ByName[component]
	if s == nil || !s.Flat {
		return false
	}
	slot := s.Find(id.bits)
	if slot == storage.NoSlot {
		return false
	}
	s.Copy(s.Scratch, s.At(slot), 1)
	part, p := s.Shape, s.Scratch
	for _, key := range path {
		if part, p = partOf(part, p, key); part == nil {
			return false
		}
	}
	return part.Decode(p, data, &w.storage.Names) == nil && w.catalog.commit(s, id) == nil
}

// partOf returns the field or element of the value at p, or a nil shape.
func partOf(s *shape.Shape, p unsafe.Pointer, key string) (*shape.Shape, unsafe.Pointer) {
	switch s.Kind {
	case shape.Opt:
		if present := (*bool)(unsafe.Add(p, s.Elem.Size)); *present {
			return partOf(s.Elem, p, key)
		}
	case shape.Struct:
		if f := s.Field(key); f != nil {
			return f.Shape, unsafe.Add(p, f.Offset)
		}
	case shape.Array:
		if i, err := strconv.ParseUint(key, 10, 31); err == nil && int(i) < s.Len {
			return s.Elem, unsafe.Add(p, uintptr(i)*s.Elem.Size)
		}
	}
	return nil, nil
}

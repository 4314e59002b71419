package kernel

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/value"
)

// A Component is a [ComponentOf] of any Go type, as a [Plugin] lists it.
type Component interface {
	Name() string
	Schema() value.Value
	describe() *definition
}

const recentStores = 64

// A definition is what a world needs of a component, without its Go type.
type definition struct {
	name    string
	shape   *shape.Shape
	size    uintptr
	flat    bool
	bucket  uint8                   // in World.recent
	check   func(value.Value) error // of a JSON component; may be nil
	refusal error                   // of an unsupported one
	schema  value.Value             // if undefined, the shape's

	allocate func(n int) unsafe.Pointer
	copy     func(dst, src unsafe.Pointer, n int)
	clear    func(p unsafe.Pointer)
}

// A ComponentOf is a named component whose data is a T.
type ComponentOf[T any] struct{ def *definition }

// Define describes a component. T is a struct of exported fields, named by
// their json tags, of these types:
//
//   - float64, bool, string, [ID], value.Value (absent when undefined);
//   - sized integers; those of 64 bits appear in JSON as strings;
//   - a uint8 type with a method Names() []string, which appears as its name;
//   - [Opt], arrays, slices and structs of these.
//
// A molen tag limits what documents, spawns and scripts may write, as in
// `molen:"min=0,max=1"`. The rules are min, max, integer, positive, nonempty
// and oneof=a|b. A value.Value tagged `molen:"rest"` takes the members that no
// field names. A method Validate() error can check the whole.
//
// A component with no string, slice or value.Value is flat: it lives in columns,
// and is the fast kind. Define panics if state cannot hold a T.
func Define[T any](name string) *ComponentOf[T] {
	s := mustDescribe[T]("component", name)
	if s.Kind != shape.Struct {
		panic(fmt.Sprintf("component %q: %v is not a struct", name, s.Type))
	}
	return define[T](name, s)
}

// DefineJSON describes a component that is any JSON object. If check is not
// nil, it judges what documents, spawns and scripts write.
func DefineJSON(name string, check func(data value.Value) error) *ComponentOf[value.Value] {
	t := define[value.Value](name, jsonShape)
	t.def.check = check
	return t
}

// Unsupported reserves a name, so that every attempt to write that component,
// also from a keyframe, fails with the reason.
func Unsupported(name string, reason error) Component {
	t := DefineJSON(name, nil)
	t.def.refusal = reason
	return t
}

var jsonShape = mustDescribe[value.Value]("type", "JSON")

func describe(t reflect.Type) (*shape.Shape, error) {
	return shape.Compile(t, shape.Special{ID: reflect.TypeFor[ID](), IsOpt: isOpt})
}

func mustDescribe[T any](what, name string) *shape.Shape {
	s, err := describe(reflect.TypeFor[T]())
	if err != nil {
		panic(fmt.Sprintf("%s %q: %v", what, name, err))
	}
	return s
}

func define[T any](name string, s *shape.Shape) *ComponentOf[T] {
	return &ComponentOf[T]{&definition{
		name: name, shape: s, size: s.Size, flat: s.Flat, bucket: uint8(xxh3.HashString(name) % recentStores),
		allocate: func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) },
		copy:     func(dst, src unsafe.Pointer, n int) { copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n)) },
		clear:    func(p unsafe.Pointer) { clear(unsafe.Slice((*T)(p), 1)) },
	}}
}

// Name returns the name that documents and scripts use.
func (t *ComponentOf[T]) Name() string { return t.def.name }

func (t *ComponentOf[T]) describe() *definition { return t.def }

// With returns the component with a value, for [World.Spawn].
func (t *ComponentOf[T]) With(data T) Part {
	if t.def.flat {
		return Part{t.def, unsafe.Pointer(&data)}
	}
	boxed := new(data)
	return Part{t.def, unsafe.Pointer(&boxed)}
}

// Has reports whether the entity has the component.
func (t *ComponentOf[T]) Has(w *World, id ID) bool { return w.storeOf(t.def).find(id) != noSlot }

// Count returns how many entities have the component.
func (t *ComponentOf[T]) Count(w *World) int { return w.storeOf(t.def).count }

// Get returns a copy of the entity's component, and whether it has one.
func (t *ComponentOf[T]) Get(w *World, id ID) (data T, ok bool) {
	p := t.View(w, id)
	if p == nil {
		return data, false
	}
	if t.def.shape.Shares() {
		own := *p
		t.def.shape.Unshare(unsafe.Pointer(&own))
		return own, true
	}
	return *p, true
}

// View returns the entity's component without copying it, or nil. The caller
// must not write through the pointer, which lives as one from [ComponentOf.Edit] does.
func (t *ComponentOf[T]) View(w *World, id ID) *T {
	s := w.storeOf(t.def)
	if slot := s.find(id); slot != noSlot {
		return (*T)(s.at(slot))
	}
	return nil
}

// Edit returns a pointer to the entity's component, or nil. It is good until
// the running system returns; outside a step, until the next call that changes
// or saves the world. Writes through it are live and cancel no queued removal.
// A NaN or infinity left there faults the world.
func (t *ComponentOf[T]) Edit(w *World, id ID) *T {
	w.mustBeUnsealed()
	s := w.storeOf(t.def)
	slot := s.find(id)
	if slot == noSlot {
		return nil
	}
	s.hold(slot)
	return (*T)(s.own(slot))
}

// Set adds or replaces the entity's component with a copy of data, and cancels
// a queued removal of it. It refuses NaN and infinities, and applies no rules.
func (t *ComponentOf[T]) Set(w *World, id ID, data T) error {
	w.mustBeUnsealed()
	s := w.storeOf(t.def)
	*(*T)(s.scratch) = data
	s.shape.Unshare(s.scratch)
	return s.commit(id)
}

// Patch is [ComponentOf.Set] of what change makes of a copy of the component. It is an
// error if the entity has none.
func (t *ComponentOf[T]) Patch(w *World, id ID, change func(data *T)) error {
	data, ok := t.Get(w, id)
	if !ok {
		return w.missingComponent(id, t.def.name)
	}
	change(&data)
	return t.Set(w, id, data)
}

// Remove deletes the entity's component at the flush; until then it stays.
func (t *ComponentOf[T]) Remove(w *World, id ID) { w.storeOf(t.def).requestRemoval(id) }

// Keep cancels a queued removal, as a Set does. A system that writes through
// pointers calls it to act as if it had patched.
func (t *ComponentOf[T]) Keep(w *World, id ID) {
	if w.mustBeUnsealed(); len(w.changes) > 0 {
		w.storeOf(t.def).leaving.drop(w.slotOf(id))
	}
}

// Revision returns a number that changes whenever the component changes on any
// entity, so that a cache can tell whether it is current. It is 0 while a
// writable pointer is out, when no cache is. It must never decide a result.
func (t *ComponentOf[T]) Revision(w *World) uint64 { return w.storeOf(t.def).revision() }

// commit stores the scratch value as a set does.
func (s *store) commit(id ID) error {
	w := s.world
	slot := w.slotOf(id)
	if slot == noSlot {
		return w.missingEntity(id, s.name)
	}
	if err := s.sound(s.scratch); err != nil {
		return s.badData(id, err)
	}
	s.countWrite(!s.present.has(slot))
	s.put(slot)
	s.leaving.drop(slot)
	w.flushIfIdle()
	return nil
}

// sound refuses a value that could be saved but not loaded again.
func (s *store) sound(p unsafe.Pointer) error {
	if s.shape == jsonShape && (*value.Value)(p).Kind() != value.KindObject {
		return value.Mismatch("an object", *(*value.Value)(p))
	}
	return s.shape.Sound(p)
}

func (w *World) missingComponent(id ID, name string) error {
	if !w.Taken(id) {
		return w.missingEntity(id, name)
	}
	return fmt.Errorf("cannot patch %q: entity %q has no such component", name, w.Name(id))
}

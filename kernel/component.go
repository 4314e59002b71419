package kernel

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// A Component is a [ComponentOf] of any Go type, as a [Plugin] lists it.
type Component interface {
	Name() string
	Schema() value.Value
	describe() *storage.Definition
}

// A ComponentOf is a named component whose data is a T.
type ComponentOf[T any] struct{ def *storage.Definition }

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
// field names. An Opt tagged `molen:"added"` is in the checksum only when it is
// present, so a component can gain one and old recordings still match. A method
// Validate() error can check the whole.
//
// A component with no string, slice or value.Value is flat: it lives in columns,
// and is the fast kind. Define panics if state cannot hold a T.
func Define[T any](name string) *ComponentOf[T] {
	s := mustDescribe[T]("component", name)
	if s.Kind != shape.Struct {
		panic(fmt.Sprintf("component %q: %v is not a struct", name, s.Type))
	}
	return &ComponentOf[T]{storage.Define[T](name, s)}
}

// DefineJSON describes a component that is any JSON object. If check is not
// nil, it judges what documents, spawns and scripts write.
func DefineJSON(name string, check func(data value.Value) error) *ComponentOf[value.Value] {
	t := &ComponentOf[value.Value]{storage.Define[value.Value](name, jsonShape)}
	t.def.Check = check
	return t
}

// Unsupported reserves a name, so that every attempt to write that component,
// also from a keyframe, fails with the reason.
func Unsupported(name string, reason error) Component {
	t := DefineJSON(name, nil)
	t.def.Refusal = reason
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

// Name returns the name that documents and scripts use.
func (t *ComponentOf[T]) Name() string { return t.def.Name }

func (t *ComponentOf[T]) describe() *storage.Definition { return t.def }

// With returns the component with a value, for [World.Spawn].
func (t *ComponentOf[T]) With(data T) Part {
	if t.def.Flat {
		return Part{t.def, unsafe.Pointer(&data)}
	}
	boxed := new(data)
	return Part{t.def, unsafe.Pointer(&boxed)}
}

// Has reports whether the entity has the component.
func (t *ComponentOf[T]) Has(w *World, id ID) bool {
	return w.storage.StoreOf(t.def).Find(id.bits) != storage.NoSlot
}

// Count returns how many entities have the component.
func (t *ComponentOf[T]) Count(w *World) int { return w.storage.StoreOf(t.def).Count }

// Get returns a copy of the entity's component, and whether it has one.
func (t *ComponentOf[T]) Get(w *World, id ID) (data T, ok bool) {
	p := t.View(w, id)
	if p == nil {
		return data, false
	}
	if t.def.Shape.Shares() {
		own := *p
		t.def.Shape.Unshare(unsafe.Pointer(&own))
		return own, true
	}
	return *p, true
}

// View returns the entity's component without copying it, or nil. The caller
// must not write through the pointer, which lives as one from [ComponentOf.Edit] does.
func (t *ComponentOf[T]) View(w *World, id ID) *T {
	s := w.storage.StoreOf(t.def)
	if slot := s.Find(id.bits); slot != storage.NoSlot {
		return (*T)(s.At(slot))
	}
	return nil
}

// Edit returns a pointer to the entity's component, or nil. It is good until
// the running system returns; outside a step, until the next call that changes
// or saves the world. Writes through it are live and cancel no queued removal.
// A NaN or infinity left there faults the world.
func (t *ComponentOf[T]) Edit(w *World, id ID) *T {
	w.storage.MustBeOutsidePass()
	s := w.storage.StoreOf(t.def)
	slot := s.Find(id.bits)
	if slot == storage.NoSlot {
		return nil
	}
	return (*T)(s.Borrow(slot))
}

// Set adds or replaces the entity's component with a copy of data, and cancels
// a queued removal of it. It refuses NaN and infinities, and applies no rules.
func (t *ComponentOf[T]) Set(w *World, id ID, data T) error {
	w.storage.MustBeOutsidePass()
	s := w.storage.StoreOf(t.def)
	*(*T)(s.Scratch) = data
	s.Shape.Unshare(s.Scratch)
	return w.catalog.commit(s, id)
}

// Patch is [ComponentOf.Set] of what change makes of a copy of the component. It is an
// error if the entity has none.
func (t *ComponentOf[T]) Patch(w *World, id ID, change func(data *T)) error {
	data, ok := t.Get(w, id)
	if !ok {
		return w.catalog.missingComponent(id, t.def.Name)
	}
	change(&data)
	return t.Set(w, id, data)
}

// Remove deletes the entity's component at the flush; until then it stays.
func (t *ComponentOf[T]) Remove(w *World, id ID) { w.storage.StoreOf(t.def).Remove(id.bits) }

// Keep cancels a queued removal, as a Set does. A system that writes through
// pointers calls it to act as if it had patched.
func (t *ComponentOf[T]) Keep(w *World, id ID) {
	w.storage.MustBeOutsidePass()
	if len(w.storage.Changes) > 0 {
		w.storage.StoreOf(t.def).CancelRemoval(id.bits)
	}
}

// Revision returns a number that changes whenever the component changes on any
// entity, so that a cache can tell whether it is current. It is 0 while a
// writable pointer is out, when no cache is. It must never decide a result.
func (t *ComponentOf[T]) Revision(w *World) uint64 { return w.storage.StoreOf(t.def).Revision() }

// Schema returns the component's JSON Schema: the one given, or else that of T.
// It is false for an [Unsupported] one.
func (t *ComponentOf[T]) Schema() value.Value {
	switch {
	case t.def.Refusal != nil:
		return value.Bool(false)
	case t.def.Schema.Defined():
		return t.def.Schema
	case t.def.Shape == jsonShape:
		return value.Object(value.M("type", value.String("object")))
	}
	return t.def.Shape.Schema()
}

// WithSchema returns a component to use in place of t, with a JSON Schema that
// tells tools what its check accepts. The schema itself judges no data.
func (t *ComponentOf[T]) WithSchema(schema value.Value) *ComponentOf[T] {
	described := *t.def
	described.Schema = schema
	return &ComponentOf[T]{&described}
}

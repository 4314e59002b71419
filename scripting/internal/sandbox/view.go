package sandbox

import (
	"reflect"
	"strconv"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// A view shows an immutable value to scripts as a deeply frozen object or
// array. Making one copies nothing, and neither does passing one to a verb.
type view struct {
	realm      *realm
	of         value.Value
	object     *goja.Object  // that shows it
	parent     *view         // nil unless it is a part
	parts      []goja.Value  // those read so far, so that a.pos === a.pos and a number is boxed once
	few        [3]goja.Value // room for the parts of a small value
	frozenCopy goja.Value    // made for reflection; see guardViews
}

type (
	arrayView  struct{ view }
	objectView struct {
		view
		byKey map[string]goja.Value // in place of parts, above scanLimit
	}
)

var (
	objectViewType = reflect.TypeFor[*objectView]()
	arrayViewType  = reflect.TypeFor[*arrayView]()
)

func (r *realm) View(v value.Value) goja.Value { return r.viewIn(nil, v) }

func (r *realm) viewIn(parent *view, v value.Value) goja.Value {
	switch v.Kind() {
	case value.KindArray:
		shown := &arrayView{view{realm: r, of: v, parent: parent}}
		shown.object = r.vm.NewDynamicArray(shown)
		return shown.object
	case value.KindObject:
		for i := range v.Len() {
			if mayHoldSurrogate(v.Key(i)) {
				return r.frozenCopy(v) // goja passes a view its keys as UTF-8
			}
		}
		shown := &objectView{view: view{realm: r, of: v, parent: parent}}
		shown.object = r.vm.NewDynamicObject(shown)
		must.Do(shown.object.SetPrototype(nil))
		return shown.object
	}
	return r.primitive(v)
}

// viewOf returns the view behind o, or nil.
func viewOf(o *goja.Object) *view {
	switch o.ExportType() {
	case objectViewType:
		return &o.Export().(*objectView).view
	case arrayViewType:
		return &o.Export().(*arrayView).view
	}
	return nil
}

func (v *view) part(i int) goja.Value {
	if v.parts == nil {
		if v.parts = v.few[:]; v.of.Len() > len(v.few) {
			v.parts = make([]goja.Value, v.of.Len())
		}
	}
	if v.parts[i] == nil {
		v.parts[i] = v.realm.viewIn(v, v.of.At(i))
	}
	return v.parts[i]
}

func (v *view) refuse(key string) bool { panic(v.realm.vm.NewTypeError(engine.FrozenMessage, key)) }

// scanLimit is the size up to which an object's keys are searched one by one.
const scanLimit = 16

func (v *objectView) Get(key string) goja.Value {
	n := v.of.Len()
	if n > scanLimit {
		return v.getFromLarge(key)
	}
	for i := range n {
		if v.of.Key(i) == key {
			return v.part(i)
		}
	}
	return nil
}

func (v *objectView) getFromLarge(key string) goja.Value {
	part := v.of.Get(key)
	switch {
	case !part.Defined():
		return nil
	case part.Kind() < value.KindArray:
		return v.realm.primitive(part)
	case v.byKey == nil:
		v.byKey = map[string]goja.Value{}
	}
	if v.byKey[key] == nil {
		v.byKey[key] = v.realm.viewIn(&v.view, part)
	}
	return v.byKey[key]
}

func (v *objectView) Has(key string) bool               { return v.of.Get(key).Defined() }
func (v *objectView) Set(key string, _ goja.Value) bool { return v.refuse(key) }
func (v *objectView) Delete(key string) bool            { return !v.Has(key) || v.refuse(key) }

func (v *objectView) Keys() []string {
	keys := make([]string, v.of.Len())
	for i := range keys {
		keys[i] = v.of.Key(i)
	}
	return keys
}

func (v *arrayView) Len() int                     { return v.of.Len() }
func (v *arrayView) Set(i int, _ goja.Value) bool { return v.refuse(strconv.Itoa(i)) }
func (v *arrayView) SetLen(int) bool              { return v.refuse("length") }

func (v *arrayView) Get(i int) goja.Value {
	if i < 0 || i >= v.of.Len() {
		return nil
	}
	return v.part(i)
}

// guardViews makes reflection treat a view as the frozen object it stands
// for. To goja it is one that is writable and cannot be frozen.
func (r *realm) guardViews() {
	for _, owner := range []string{"Object", "Reflect"} {
		o := r.lookUp(owner)
		for _, name := range []string{
			"freeze", "seal", "preventExtensions", "isFrozen", "isSealed", "isExtensible", "setPrototypeOf",
			"defineProperty", "defineProperties", "getOwnPropertyDescriptor", "getOwnPropertyDescriptors",
			"set", "deleteProperty",
		} {
			if original := o.Get(name); original != nil {
				must.Do(o.Set(name, r.function(name, r.onFrozenCopy(original.Export().(native)))))
			}
		}
	}
}

// onFrozenCopy calls f with a really frozen copy in place of a view.
func (r *realm) onFrozenCopy(f native) native {
	return func(c goja.FunctionCall) goja.Value {
		o, ok := c.Argument(0).(*goja.Object)
		if !ok || viewOf(o) == nil {
			return f(c)
		}
		v := viewOf(o)
		if v.frozenCopy == nil {
			v.frozenCopy = invoke(r.freeze, r.build(v.of, nil, func(i int) goja.Value {
				if v.of.Kind() == value.KindObject {
					return o.Get(v.of.Key(i))
				}
				return v.part(i)
			}))
		}
		if result := invoke(f, append([]goja.Value{v.frozenCopy}, c.Arguments[1:]...)...); result != v.frozenCopy {
			return result
		}
		return o
	}
}

// quickMap maps a view straight into a new array. For anything but its own
// arrays, goja defines the results one by one, through descriptors.
func (r *realm) quickMap(prototype *goja.Object) guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		list, ok := c.This.(*goja.Object)
		if !ok || list.ExportType() != arrayViewType || list.Prototype() != prototype {
			return next(c)
		}
		callback, ok := goja.AssertFunction(c.Argument(0))
		if !ok {
			return next(c)
		}
		v, this := viewOf(list), c.Argument(1)
		r.descend() // the steps of the Symbol.species getter, and of new Array(n)
		r.ascend()
		r.Charge(1 + int64(v.of.Len()/engine.ItemsPerStep))

		var few [4]any
		results, arguments := few[:0], []goja.Value{nil, nil, list}
		for i := range v.of.Len() {
			arguments[0], arguments[1] = v.part(i), r.vm.ToValue(i)
			results = append(results, must.Get(callback(this, arguments...)))
		}
		return r.vm.NewArray(results...)
	}
}

// IsHeld is always true, since goja does not tell. So Review is never called.
func (r *realm) IsHeld(goja.Value) bool { return true }

func (r *realm) Review(goja.Value, value.Value) { panic("a view that may be held cannot change") }

package scripting

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

// A guard stands in for a built-in, which it is given as next.
type guard func(c goja.FunctionCall, next native) goja.Value

type constructor = func(arguments []goja.Value, newTarget *goja.Object) *goja.Object

// intercept changes what a built-in function does, called or constructed; under
// new, This is new.target. goja has no hook for that, and swapping the property
// would leave the original within reach: on an arguments object, as a default
// species, in goja's own calls. So it writes private fields, and panics if a
// goja lacks them.
func intercept(f *goja.Object, wrap func(next native) native) {
	inside := implementation(f)
	call := private[native](inside, "f")
	*call = wrap(*call)
	construct := private[constructor](inside, "construct")
	if original := *construct; original != nil {
		wrapped := wrap(func(c goja.FunctionCall) goja.Value { return original(c.Arguments, c.This.(*goja.Object)) })
		*construct = func(arguments []goja.Value, newTarget *goja.Object) *goja.Object {
			return wrapped(goja.FunctionCall{This: newTarget, Arguments: arguments}).(*goja.Object)
		}
	}
}

func implementation(o *goja.Object) reflect.Value {
	return reflect.ValueOf(o).Elem().FieldByName("self").Elem().Elem()
}

func private[T any](owner reflect.Value, name string) *T {
	field := owner.FieldByName(name)
	if field.Type() != reflect.TypeFor[T]() {
		panic("goja's field " + name + " has another type")
	}
	return (*T)(unsafe.Pointer(field.UnsafeAddr()))
}

func (g guard) wrap(next native) native {
	return func(c goja.FunctionCall) goja.Value { return g(c, next) }
}

// protect puts g before the named methods of owner. The guard added last runs first.
func protect(owner *goja.Object, names string, g guard) {
	for name := range strings.FieldsSeq(names) {
		intercept(owner.Get(name).(*goja.Object), g.wrap)
	}
}

// before makes a guard that only looks at the call.
func before(check func(c goja.FunctionCall)) guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		check(c)
		return next(c)
	}
}

// gate counts a call of a built-in as a step and a level, and measures a string
// that it returns. Every built-in passes through it, since any that converts a
// value can be led back to itself without a call that goja would count.
func (r *realm) gate(next native) native {
	return func(c goja.FunctionCall) goja.Value {
		r.descend()
		defer r.ascend()
		result := next(c)
		if s, ok := result.(goja.String); ok {
			r.checkString(int64(s.Length()))
		}
		return result
	}
}

func (r *realm) descend() {
	r.charge(1)
	r.checkNesting("built-ins and generators", r.nesting+1)
	r.nesting++
}

func (r *realm) ascend() { r.nesting-- }

// An advance is goja's shortcut past a call of a built-in iterator's next.
type advance = func(sent goja.Value) (v goja.Value, more bool)

// gateShortcut gates the advance of f, if it has one.
func (r *realm) gateShortcut(f *goja.Object) {
	inside := implementation(f)
	if inside.Type().Name() != "iteratorNextFunction" {
		return
	}
	field := private[func(iterator *goja.Object) advance](inside, "getNextResult")
	shortcut := *field
	*field = func(iterator *goja.Object) advance {
		next := shortcut(iterator)
		if next == nil {
			return nil
		}
		return func(sent goja.Value) (goja.Value, bool) {
			r.descend()
			defer r.ascend()
			return next(sent)
		}
	}
}

// with returns the call with another argument i. The old list may be an array's own.
func with(c goja.FunctionCall, i int, v goja.Value) goja.FunctionCall {
	c.Arguments = slices.Clone(c.Arguments)
	for len(c.Arguments) <= i {
		c.Arguments = append(c.Arguments, goja.Undefined())
	}
	c.Arguments[i] = v
	return c
}

// filtered returns the callback f with its results passed through filter. What
// cannot be called stays, for the built-in to refuse.
func (r *realm) filtered(f goja.Value, filter func(goja.Value) goja.Value) goja.Value {
	call, ok := goja.AssertFunction(f)
	if !ok {
		return f
	}
	return r.function("", func(c goja.FunctionCall) goja.Value {
		result, err := call(c.This, c.Arguments...)
		must.Do(err)
		return filter(result)
	})
}

// accessor returns the "get" or "set" function of a built-in property.
func (r *realm) accessor(owner *goja.Object, name, part string) *goja.Object {
	return invoke(r.describe, owner, r.vm.ToValue(name)).(*goja.Object).Get(part).(*goja.Object)
}

func (r *realm) refusing(message string) guard {
	return func(goja.FunctionCall, native) goja.Value { panic(r.vm.NewTypeError("%s", message)) }
}

func nullish(v goja.Value) bool { return v == nil || goja.IsUndefined(v) || goja.IsNull(v) }

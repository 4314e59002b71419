package sandbox

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/gojafields"
)

// A guard stands in for a built-in, which it is given as next.
type guard func(c goja.FunctionCall, next native) goja.Value

func (g guard) wrap(next native) native {
	return func(c goja.FunctionCall) goja.Value { return g(c, next) }
}

// protect puts g before the named methods of owner. The guard added last runs first.
func (r *realm) protect(owner *goja.Object, names string, g guard) {
	for name := range strings.FieldsSeq(names) {
		r.fields.Intercept(owner.Get(name).(*goja.Object), g.wrap)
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
			r.CheckString(int64(s.Length()))
		}
		return result
	}
}

func (r *realm) descend() {
	r.Charge(1)
	r.CheckNesting("built-ins and generators", r.nesting+1)
	r.nesting++
}

func (r *realm) ascend() { r.nesting-- }

// gateAdvance is gate for goja's shortcut past a call of a built-in iterator's next.
func (r *realm) gateAdvance(next gojafields.Advance) gojafields.Advance {
	return func(sent goja.Value) (goja.Value, bool) {
		r.descend()
		defer r.ascend()
		return next(sent)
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
		return filter(must.Get(call(c.This, c.Arguments...)))
	})
}

// callable returns a way to call f that throws what f throws, and adds no level of calls.
func callable(f goja.Value) (native, bool) {
	call, ok := goja.AssertFunction(f)
	if !ok {
		return nil, false
	}
	if direct, ok := f.Export().(native); ok {
		return direct, true
	}
	return func(c goja.FunctionCall) goja.Value { return must.Get(call(c.This, c.Arguments...)) }, true
}

// withThis is what rewritten code calls with an object and its member. What cannot be
// called stays, for goja to refuse.
func (r *realm) withThis(c goja.FunctionCall) goja.Value {
	this := c.Argument(0)
	method, ok := callable(c.Argument(1))
	if !ok {
		return c.Argument(1)
	}
	return r.vm.ToValue(func(c goja.FunctionCall) goja.Value {
		return method(goja.FunctionCall{This: this, Arguments: c.Arguments})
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

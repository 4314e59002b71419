package sandbox

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/gojafields"
)

// guardObjects bounds the chains that goja follows by recursion: bound
// functions, prototypes and proxies.
func (r *realm) guardObjects(generatorFunction *goja.Object) {
	for _, compiler := range []*goja.Object{r.lookUp("Function"), generatorFunction} {
		r.fields.Intercept(compiler, r.refusing("scripts cannot make code from strings").wrap)
	}
	r.protect(r.lookUp("Function", "prototype"), "bind", func(c goja.FunctionCall, next native) goja.Value {
		bound := next(c).(*goja.Object)
		r.Charge(int64(r.toString(bound.Get("name")).Length() / engine.ItemsPerStep))
		r.fields.Intercept(bound, r.gate)
		gojafields.Attach(bound, c.Arguments...)
		return bound
	})

	prototypeAt := func(i int) guard {
		return before(func(c goja.FunctionCall) {
			o, _ := c.Argument(i).(*goja.Object)
			for depth := 1; o != nil && o.ExportType() != proxyType; depth++ {
				r.CheckNesting("prototypes", depth)
				o = o.Prototype()
			}
		})
	}
	r.protect(r.lookUp("Object"), "create", prototypeAt(0))
	r.protect(r.lookUp("Object"), "setPrototypeOf", prototypeAt(1))
	r.protect(r.lookUp("Reflect"), "setPrototypeOf", prototypeAt(1))
	r.fields.Intercept(r.accessor(r.objectPrototype, "__proto__", "set"), prototypeAt(0).wrap)

	proxying := r.proxying()
	r.protect(r.vm.GlobalObject(), "Proxy", proxying)
	r.protect(r.lookUp("Proxy"), "revocable", proxying)
}

const trapNames = `apply construct defineProperty deleteProperty get getOwnPropertyDescriptor getPrototypeOf
	has isExtensible ownKeys preventExtensions set setPrototypeOf`

// proxying gives each proxy a handler with every trap, so that no operation
// reaches the target without passing the gate.
func (r *realm) proxying() guard {
	traps := r.vm.CreateObject(nil)
	for name := range strings.FieldsSeq(trapNames) {
		forward := r.builtin("Reflect", name)
		must.Do(traps.Set(name, r.function(name, r.gate(func(c goja.FunctionCall) goja.Value {
			handler := c.This.(*goja.Object).Get("handler").(*goja.Object)
			own := handler.Get(name)
			if nullish(own) {
				return forward(c)
			}
			trap, ok := goja.AssertFunction(own)
			if !ok {
				panic(r.vm.NewTypeError("the proxy's %s trap is not a function", name))
			}
			result := must.Get(trap(handler, c.Arguments...))
			if name == "ownKeys" {
				r.chargeList(result)
			}
			return result
		}))))
	}
	return func(c goja.FunctionCall, next native) goja.Value {
		target, _ := c.Argument(0).(*goja.Object)
		for depth := 2; target != nil && target.ExportType() == proxyType; depth++ {
			r.CheckNesting("proxies", depth)
			target = target.Export().(goja.Proxy).Target()
		}
		if own, ok := c.Argument(1).(*goja.Object); ok {
			handler := r.vm.CreateObject(traps)
			must.Do(handler.Set("handler", own))
			c = with(c, 1, handler)
		}
		return next(c)
	}
}

// guardSets stands between the methods that take another set and that set. goja
// narrows its size to an int, and reads Infinity as 0.
func (r *realm) guardSets() {
	const methods = "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union"
	r.protect(r.lookUp("Set", "prototype"), methods, func(c goja.FunctionCall, next native) goja.Value {
		other, ok := c.Argument(0).(*goja.Object)
		if !ok {
			return next(c)
		}
		size := other.Get("size")
		if size == nil {
			size = goja.Undefined()
		}
		size = r.number(max(-farIndex, min(size.ToNumber().ToFloat(), farIndex)))
		return next(with(c, 0, r.object(member{"size", size}, r.boundMethod(other, "has"), r.boundMethod(other, "keys"))))
	})
}

// boundMethod is undefined if o has no such method, for the built-in to refuse.
func (r *realm) boundMethod(o *goja.Object, name string) member {
	call, ok := goja.AssertFunction(o.Get(name))
	if !ok {
		return member{name, goja.Undefined()}
	}
	return r.method(name, func(c goja.FunctionCall) goja.Value {
		return must.Get(call(o, c.Arguments...))
	})
}

package scripting

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

// guardObjects bounds the chains that goja follows by recursion: bound
// functions, prototypes and proxies.
func (r *realm) guardObjects(generatorFunction *goja.Object) {
	for _, compiler := range []*goja.Object{r.lookUp("Function"), generatorFunction} {
		intercept(compiler, r.refusing("scripts cannot make code from strings").wrap)
	}
	protect(r.lookUp("Function", "prototype"), "bind", func(c goja.FunctionCall, next native) goja.Value {
		bound := next(c).(*goja.Object)
		r.charge(int64(r.toString(bound.Get("name")).Length() / itemsPerStep))
		intercept(bound, r.gate)
		return bound
	})

	prototypeAt := func(i int) guard {
		return before(func(c goja.FunctionCall) {
			o, _ := c.Argument(i).(*goja.Object)
			for depth := 1; o != nil && o.ExportType() != proxyType; depth++ {
				r.checkNesting("prototypes", depth)
				o = o.Prototype()
			}
		})
	}
	protect(r.lookUp("Object"), "create", prototypeAt(0))
	protect(r.lookUp("Object"), "setPrototypeOf", prototypeAt(1))
	protect(r.lookUp("Reflect"), "setPrototypeOf", prototypeAt(1))
	intercept(r.accessor(r.objectPrototype, "__proto__", "set"), prototypeAt(0).wrap)

	proxying := r.proxying()
	protect(r.vm.GlobalObject(), "Proxy", proxying)
	protect(r.lookUp("Proxy"), "revocable", proxying)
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
			result, err := trap(handler, c.Arguments...)
			must.Do(err)
			if name == "ownKeys" {
				r.chargeList(result)
			}
			return result
		}))))
	}
	return func(c goja.FunctionCall, next native) goja.Value {
		target, _ := c.Argument(0).(*goja.Object)
		for depth := 2; target != nil && target.ExportType() == proxyType; depth++ {
			r.checkNesting("proxies", depth)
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

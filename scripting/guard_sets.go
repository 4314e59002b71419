package scripting

import (
	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

// guardSets stands between the methods that take another set and that set. goja
// narrows its size to an int, and reads Infinity as 0.
func (r *realm) guardSets() {
	const methods = "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union"
	protect(r.lookUp("Set", "prototype"), methods, func(c goja.FunctionCall, next native) goja.Value {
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
		result, err := call(o, c.Arguments...)
		must.Do(err)
		return result
	})
}

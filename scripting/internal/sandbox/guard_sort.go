package sandbox

import "github.com/dop251/goja"

// keepingTies guards a sort. goja takes -0 from a comparator for "less".
func (r *realm) keepingTies(c goja.FunctionCall, next native) goja.Value {
	compare, ok := callable(c.Argument(0))
	if !ok {
		return next(c)
	}
	zero := r.number(0)
	return next(with(c, 0, r.vm.ToValue(func(pair goja.FunctionCall) goja.Value {
		if order := orUndefined(compare(pair)).ToNumber(); order.ToFloat() != 0 {
			return order
		}
		return zero
	})))
}

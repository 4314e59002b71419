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

// sortingACopy makes goja sort a copy and write it back, as the language says. In place, it
// panics if the comparator shortens the array, and leaves it half sorted if that throws.
func (r *realm) sortingACopy(c goja.FunctionCall, next native) goja.Value {
	r.fields.Uncount(c.This)
	defer r.fields.Recount(c.This)
	return next(c)
}

package sandbox

import "github.com/dop251/goja"

// guardHoles comes before the built-ins that would take a hole for an element, in an array
// that has shrunk and then grown past its end.
func (r *realm) guardHoles() {
	prototype := r.lookUp("Array", "prototype")
	at := func(i int) guard { return before(func(c goja.FunctionCall) { r.fields.Recount(c.Argument(i)) }) }
	r.protect(prototype, "toReversed toSorted toSpliced with", before(func(c goja.FunctionCall) { r.fields.Recount(c.This) }))
	r.protect(prototype, "map slice splice", func(c goja.FunctionCall, next native) goja.Value {
		made := next(c) // goja counts its holes as elements
		r.fields.Recount(made)
		return made
	})
	r.protect(prototype, "includes", before(func(c goja.FunctionCall) {
		if goja.IsUndefined(c.Argument(0)) {
			r.fields.Recount(c.This)
		}
	}))
	r.protect(prototype, "shift", func(c goja.FunctionCall, next native) goja.Value { return orUndefined(next(c)) })
	r.protect(r.vm.GlobalObject(), "Set WeakSet", at(0))
	r.protect(r.lookUp("Array"), "from", at(0))
	r.protect(r.lookUp("Function", "prototype"), "apply", at(1))
	r.protect(r.lookUp("Reflect"), "construct", at(1))
	r.protect(r.lookUp("Reflect"), "apply", at(2))
}

// withoutShortcut makes goja treat an array as the language says, and not work on its storage.
// There, sort panics if the comparator shortens the array, and leaves it half sorted if that
// throws; and splice grows an array that may not grow.
func (r *realm) withoutShortcut(c goja.FunctionCall, next native) goja.Value {
	r.fields.Uncount(c.This)
	defer r.fields.Recount(c.This)
	return next(c)
}

// beforeForIn is what rewritten code calls on the object of a for-in loop. goja visits a hole
// that is filled before its turn if it had room for it at the start, which depends on the array's past.
func (r *realm) beforeForIn(c goja.FunctionCall) goja.Value {
	r.fields.DropLastHoles(c.Argument(0))
	return c.Argument(0)
}

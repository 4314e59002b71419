package sandbox

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// listLength returns the length of anything that a built-in takes as a list,
// which must be within the limit.
func (r *realm) listLength(list goja.Value) int64 {
	var n int64
	switch list := list.(type) {
	case *goja.Object:
		n = int64(dmath.ClampInt(lengthOf(list), 0, farIndex))
	case goja.String:
		n = int64(list.Length())
	}
	r.CheckArray(n)
	return n
}

func (r *realm) chargeList(list goja.Value) { r.Charge(r.listLength(list) / engine.ItemsPerStep) }

// listing guards a built-in that returns a new list.
func (r *realm) listing(c goja.FunctionCall, next native) goja.Value {
	list := next(c)
	r.Charge(r.listLength(list))
	return list
}

func (r *realm) guardArrays() {
	prototype := r.lookUp("Array", "prototype")
	r.protect(prototype, "shift", r.quickShift(prototype))
	r.protect(prototype, "map", r.quickMap(prototype))
	r.protect(prototype, "sort", r.withoutShortcut)
	isExtensible := r.builtin("Object", "isExtensible")
	r.protect(prototype, "splice", func(c goja.FunctionCall, next native) goja.Value {
		if len(c.Arguments) > 2 && !invoke(isExtensible, c.This).ToBoolean() {
			return r.withoutShortcut(c, next)
		}
		return next(c)
	})
	r.protect(prototype, "flat", func(c goja.FunctionCall, next native) goja.Value {
		levels := int64(1)
		if !goja.IsUndefined(c.Argument(0)) {
			levels = count(c.Argument(0))
		}
		r.checkFlat(c.This.ToObject(r.vm), levels, 1, new(int64))
		return next(c)
	})
	r.protect(prototype, "flatMap", func(c goja.FunctionCall, next native) goja.Value {
		return next(with(c, 0, r.filtered(c.Argument(0), r.tallyLists())))
	})
	r.protect(prototype, "concat", before(func(c goja.FunctionCall) {
		add := r.tallyLists()
		add(c.This)
		for _, list := range c.Arguments {
			add(list)
		}
	}))
	r.protect(prototype, "push unshift", before(func(c goja.FunctionCall) { r.CheckArray(r.listLength(c.This) + int64(len(c.Arguments))) }))
	r.protect(prototype, "flatMap shift unshift splice toSpliced", before(func(c goja.FunctionCall) { r.chargeList(c.This) }))
	r.protect(prototype, "pop", before(func(c goja.FunctionCall) { r.listLength(c.This) }))
	r.protect(prototype, "flat", r.integers(0))
	r.protect(prototype, "splice toSpliced", r.integers(0, 1))
	r.guardListMethods(prototype)

	r.protect(r.vm.GlobalObject(), "Array", func(c goja.FunctionCall, next native) goja.Value {
		if len(c.Arguments) == 1 && goja.IsNumber(c.Arguments[0]) {
			r.CheckArray(count(c.Arguments[0]))
			r.Charge(count(c.Arguments[0]) / engine.ItemsPerStep)
		}
		return next(c)
	})
	listAt := func(i int) guard { return before(func(c goja.FunctionCall) { r.chargeList(c.Argument(i)) }) }
	r.protect(r.vm.GlobalObject(), "Set WeakSet", listAt(0))
	r.protect(r.lookUp("Array"), "from", listAt(0))
	r.protect(r.lookUp("Function", "prototype"), "apply", listAt(1))
	r.protect(r.lookUp("Reflect"), "construct", listAt(1))
	r.protect(r.lookUp("Reflect"), "apply", listAt(2))
	r.protect(r.lookUp("Reflect"), "ownKeys", r.listing)
	r.protect(r.lookUp("Object"), "keys values entries getOwnPropertyNames", r.listing)
	r.protect(r.lookUp("Object"), "isFrozen", before(func(c goja.FunctionCall) {
		if list, ok := c.Argument(0).(*goja.Object); ok && list.ClassName() == "Array" {
			list.Get("length") // goja overlooks a writable length that has never been read
		}
	}))
	r.protect(r.lookUp("Iterator", "prototype"), "take drop", r.integers(0))
}

// quickShift takes the head off a long array with splice, which moves the rest
// in one copy. goja's shift moves them one by one, which makes a queue crawl.
func (r *realm) quickShift(prototype *goja.Object) guard {
	splice := prototype.Get("splice").Export().(native)
	head := []goja.Value{r.vm.ToValue(0), r.vm.ToValue(1)}
	return func(c goja.FunctionCall, next native) goja.Value {
		list, ok := c.This.(*goja.Object)
		if !ok || list.ExportType() != reflect.TypeFor[[]any]() || list.Prototype() != prototype || lengthOf(list) < engine.ItemsPerStep {
			return next(c)
		}
		if first := splice(goja.FunctionCall{This: list, Arguments: head}).(*goja.Object).GetIdx(0); first != nil {
			return first
		}
		return goja.Undefined()
	}
}

// guardListMethods guards what arrays and typed arrays have in common.
func (r *realm) guardListMethods(prototype *goja.Object) {
	r.protect(prototype, "join", r.join())
	r.protect(prototype, "toLocaleString", r.refusing("scripts have no locales; use join"))
	r.protect(prototype, "at keys values entries", before(func(c goja.FunctionCall) { r.listLength(c.This) }))
	r.protect(prototype, `copyWithin every fill filter find findIndex findLast findLastIndex forEach includes
		lastIndexOf map reduce reduceRight reverse some toReversed with`, before(func(c goja.FunctionCall) { r.chargeList(c.This) }))
	r.protect(prototype, "slice", func(c goja.FunctionCall, next native) goja.Value {
		r.listLength(c.This)
		part := next(c)
		r.chargeList(part)
		return part
	})
	r.protect(prototype, "indexOf", func(c goja.FunctionCall, next native) goja.Value {
		scanned, found := r.listLength(c.This), next(c)
		if i := found.ToInteger(); i >= 0 {
			scanned = i
		}
		r.Charge(scanned / engine.ItemsPerStep)
		return found
	})
	r.protect(prototype, "sort toSorted", r.keepingTies)
	r.protect(prototype, "sort toSorted", before(func(c goja.FunctionCall) {
		r.Require(r.CheckSort) // a comparator, and even a toString, can see the order
		r.Charge(r.listLength(c.This))
	}))
	r.protect(prototype, "at with", r.integers(0))
	r.protect(prototype, "includes indexOf lastIndexOf", r.integers(1))
	r.protect(prototype, "slice", r.integers(0, 1))
	r.protect(prototype, "fill", r.integers(1, 2))
	r.protect(prototype, "copyWithin", r.integers(0, 1, 2))
}

// tallyLists returns a filter that bounds the sum of the lists it sees.
func (r *realm) tallyLists() func(goja.Value) goja.Value {
	var total int64
	return func(v goja.Value) goja.Value {
		n := int64(1)
		if o, ok := v.(*goja.Object); ok && (invoke(r.isArray, o).ToBoolean() || o.GetSymbol(goja.SymIsConcatSpreadable) != nil) {
			n = r.listLength(o)
		}
		total += n
		r.CheckArray(total)
		r.Charge(n / engine.ItemsPerStep)
		return v
	}
}

// checkFlat walks what flat is about to.
func (r *realm) checkFlat(list *goja.Object, levels int64, depth int, total *int64) {
	r.CheckNesting("arrays", depth)
	n := r.listLength(list)
	*total += n
	r.CheckArray(*total)
	r.Charge(1 + n/engine.ItemsPerStep)
	for i := int64(0); i < n && levels > 0; i++ {
		if inner, ok := list.GetIdx(i).(*goja.Object); ok && invoke(r.isArray, inner).ToBoolean() {
			r.checkFlat(inner, levels-1, depth+1, total)
		}
	}
}

// join replaces the built-in, so as to measure the string while it grows.
func (r *realm) join() guard {
	var open []*goja.Object
	return func(c goja.FunctionCall, _ native) goja.Value {
		list := c.This.ToObject(r.vm)
		var joined goja.StringBuilder
		if slices.Contains(open, list) {
			return joined.String()
		}
		open = append(open, list)
		defer func() { open = open[:len(open)-1] }()
		n, separator, add := r.listLength(list), r.vm.ToValue(","), r.tally()
		if !goja.IsUndefined(c.Argument(0)) {
			separator = r.toString(c.Argument(0))
		}
		r.Charge(n)
		for i := range n {
			if i > 0 {
				joined.WriteString(add(separator).(goja.String))
			}
			if element := list.GetIdx(i); !nullish(element) {
				joined.WriteString(add(element).(goja.String))
			}
		}
		return joined.String()
	}
}

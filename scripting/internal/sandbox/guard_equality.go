package sandbox

import (
	"math"
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

// goja keeps a whole number as an integer, and some built-ins take it that it always does.
// But ++, -- and negation can leave one a float: '1'++, -0 + 1 by ++, -(-0). So can any sum
// that rounds to 2**53. Correcting those operators would slow every loop, so the built-ins
// that can tell the difference get their numbers in the usual form.

var floatType = reflect.TypeOf(goja.NaN())

// canonical returns a number as arithmetic gives it, and any other value as it is.
func (r *realm) canonical(v goja.Value) goja.Value {
	if reflect.TypeOf(v) != floatType {
		return v
	}
	if x := v.ToFloat(); x == math.Trunc(x) || math.IsNaN(x) {
		return r.number(x)
	}
	return v
}

func (r *realm) isStrayFloat(v goja.Value) bool {
	return reflect.TypeOf(v) == floatType && (goja.IsNaN(v) || reflect.TypeOf(r.canonical(v)) != floatType)
}

func (r *realm) canonicalAt(i int) guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		if r.isStrayFloat(c.Argument(i)) {
			c = with(c, i, r.canonical(c.Arguments[i]))
		}
		return next(c)
	}
}

// guardEquality goes on before the other guards, so that it finds indexOf without them.
func (r *realm) guardEquality() {
	r.protect(r.lookUp("Map", "prototype"), "get set has delete getOrInsert getOrInsertComputed", r.canonicalAt(0))
	r.protect(r.lookUp("Set", "prototype"), "add has delete", r.canonicalAt(0))
	r.protect(r.lookUp("Number"), "isSafeInteger", r.canonicalAt(0))
	r.protect(r.lookUp("Object"), "is", r.canonicalAt(0))
	r.protect(r.lookUp("Object"), "is", r.canonicalAt(1))
	r.protect(r.lookUp("Map"), "groupBy", func(c goja.FunctionCall, next native) goja.Value {
		return next(with(c, 1, r.filtered(c.Argument(1), r.canonical)))
	})
	r.protect(r.vm.GlobalObject(), "Map", r.newMap())
	r.protect(r.vm.GlobalObject(), "Set", r.newSet())

	indexOf := r.builtin("Array", "prototype", "indexOf")
	r.protect(r.lookUp("Array", "prototype"), "includes", func(c goja.FunctionCall, next native) goja.Value {
		if sought := c.Argument(0); goja.IsNumber(sought) && !goja.IsNaN(sought) {
			return r.vm.ToValue(indexOf(c).ToInteger() >= 0) // which compares numbers by value
		}
		return next(c)
	})
}

// newMap fills the map itself where goja would go past the guard of set.
func (r *realm) newMap() guard {
	set := r.lookUp("Map", "prototype", "set")
	return func(c goja.FunctionCall, next native) goja.Value {
		made := next(goja.FunctionCall{This: c.This}).(*goja.Object)
		if nullish(c.Argument(0)) {
			return made
		}
		if made.Get("set") != goja.Value(set) {
			return next(c)
		}
		pair := make([]goja.Value, 2)
		r.vm.ForOf(c.Argument(0), func(item goja.Value) bool {
			entry, ok := item.(*goja.Object)
			if !ok {
				r.ThrowTypeError("Value is not an object: " + orUndefined(item).String())
			}
			pair[0], pair[1] = r.canonical(orUndefined(entry.GetIdx(0))), orUndefined(entry.GetIdx(1))
			r.maps.add(goja.FunctionCall{This: made, Arguments: pair})
			return true
		})
		return made
	}
}

// newSet fills the set again if goja, going past the guard of add, has put in a stray float.
func (r *realm) newSet() guard {
	empty := r.builtin("Set", "prototype", "clear")
	return func(c goja.FunctionCall, next native) goja.Value {
		made := next(c).(*goja.Object)
		if nullish(c.Argument(0)) || r.fields.IsDenseWithout(c.Argument(0), r.isStrayFloat) {
			return made
		}
		pairs := r.contents(r.sets, made)
		if slices.ContainsFunc(pairs, func(pair [2]goja.Value) bool { return r.isStrayFloat(pair[0]) }) {
			empty(goja.FunctionCall{This: made})
			for _, pair := range pairs {
				r.sets.add(goja.FunctionCall{This: made, Arguments: []goja.Value{r.canonical(pair[0])}})
			}
		}
		return made
	}
}

func orUndefined(v goja.Value) goja.Value {
	if v == nil {
		return goja.Undefined()
	}
	return v
}

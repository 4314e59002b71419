package sandbox

import (
	"reflect"

	"github.com/dop251/goja"
)

// A collection has the built-ins of Map or of Set, without their guards.
type collection struct {
	name                      string
	constructor               *goja.Object
	size, forEach, clear, add native // add takes a key and, in a Map, a value
}

func (r *realm) newCollection(name, add string) *collection {
	return &collection{
		name: name, constructor: r.lookUp(name),
		size:    r.accessor(r.lookUp(name, "prototype"), "size", "get").Export().(native),
		forEach: r.builtin(name, "prototype", "forEach"),
		clear:   r.builtin(name, "prototype", "clear"),
		add:     r.builtin(name, "prototype", add),
	}
}

// collectionOf returns the kind of o if it is a Map or a Set, also of a subclass, or nil.
func (r *realm) collectionOf(o *goja.Object) *collection {
	switch t := o.ExportType(); {
	case t == reflect.TypeFor[[][2]any]():
		return r.maps
	case t == reflect.TypeFor[[]any]() && o.ClassName() != "Array" && o.ClassName() != "Arguments":
		return r.sets
	}
	return nil
}

// contents returns the keys and values that o has now. A Set's values are its keys.
func (r *realm) contents(kind *collection, o *goja.Object) (pairs [][2]goja.Value) {
	pairs = make([][2]goja.Value, 0, kind.size(goja.FunctionCall{This: o}).ToInteger())
	kind.forEach(goja.FunctionCall{This: o, Arguments: []goja.Value{r.vm.ToValue(func(c goja.FunctionCall) goja.Value {
		pairs = append(pairs, [2]goja.Value{c.Argument(1), c.Argument(0)})
		return goja.Undefined()
	})}})
	return pairs
}

package sandbox

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// clonedErrors are the kinds of error that a clone keeps. Any other becomes an Error.
var clonedErrors = []string{"EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"}

// A cloner is one call of structuredClone, which follows the HTML standard's algorithm.
type cloner struct {
	*realm
	builtins *goja.Object // goja's own global object
	copies   map[*goja.Object]*goja.Object
	parts    engine.PartCount
}

func (r *realm) structuredClone() member {
	builtins := r.vm.GlobalObject()
	return r.method("structuredClone", func(call goja.FunctionCall) goja.Value {
		if len(call.Arguments) == 0 {
			r.ThrowTypeError(engine.CloneNoArgument)
		}
		c := cloner{realm: r, builtins: builtins, copies: map[*goja.Object]*goja.Object{}}
		return c.clone(call.Arguments[0])
	})
}

func (c *cloner) clone(v goja.Value) goja.Value {
	c.Charge(1)
	c.parts.Add(c.Budget, 1)
	switch v := v.(type) {
	case *goja.Symbol:
		c.refuse("a symbol")
	case *goja.Object:
		if c.copies[v] == nil {
			c.cloneObject(v)
		}
		return c.copies[v]
	}
	return v
}

// cloneObject notes the copy before it fills it, so that a cycle finds it.
func (c *cloner) cloneObject(o *goja.Object) {
	c.CheckNesting(engine.CloneNesting, c.nesting+1)
	c.nesting++
	defer c.ascend()
	switch kind := c.collectionOf(o); {
	case o.ClassName() == "Array":
		c.copies[o] = c.vm.NewArray()
		length := c.listLength(o)
		c.Charge(length / engine.ItemsPerStep)
		c.cloneMembers(o)
		must.Do(c.copies[o].Set("length", length))
	case c.fields.IsOrdinary(o) && o.ClassName() == "Object" || viewOf(o) != nil:
		c.copies[o] = c.vm.NewObject()
		c.cloneMembers(o)
	case kind != nil:
		c.copies[o] = must.Get(c.vm.New(kind.constructor))
		for _, pair := range c.contents(kind, o) {
			arguments := []goja.Value{c.clone(pair[0])}
			if kind == c.maps {
				arguments = append(arguments, c.clone(pair[1]))
			}
			kind.add(goja.FunctionCall{This: c.copies[o], Arguments: arguments})
		}
	case o.ClassName() == "Error":
		c.cloneError(o)
	default:
		c.copies[o] = c.cloneLeaf(o)
	}
}

func (c *cloner) cloneMembers(o *goja.Object) {
	keys := o.Keys()
	if slices.ContainsFunc(keys, mayHaveLostSurrogate) {
		entries, keys := c.exactKeys(o)
		for i, key := range keys {
			c.Put(c.copies[o], key, c.clone(entries.GetIdx(int64(i)).(*goja.Object).GetIdx(1)))
		}
		return
	}
	for _, key := range keys {
		if v := o.Get(key); v != nil { // a getter may have deleted it
			c.Put(c.copies[o], key, c.clone(v))
		}
	}
}

func (c *cloner) cloneError(o *goja.Object) {
	name, _ := c.Text(o.Get("name"))
	if !slices.Contains(clonedErrors, name) {
		name = "Error"
	}
	own, message := o.GetOwnPropertyNames(), goja.Undefined()
	if slices.Contains(own, "message") {
		message = c.toString(o.Get("message"))
	}
	c.copies[o] = c.construct(name, message)
	if slices.Contains(own, "cause") {
		must.Do(c.copies[o].DefineDataProperty("cause", c.clone(o.Get("cause")), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

// cloneLeaf copies an object whose members are not copied. The built-ins that it calls
// have their guards, and so charge for the work.
func (c *cloner) cloneLeaf(o *goja.Object) *goja.Object {
	if _, ok := goja.AssertFunction(o); ok {
		c.refuse("a function")
	}
	switch t, class := o.ExportType(), o.ClassName(); {
	case t == proxyType:
		c.refuse("a proxy")
	case class == "RegExp":
		return c.construct(class, o)
	case class == "Number" || class == "String" || class == "Boolean":
		return c.apply(class, "valueOf", o).ToObject(c.vm)
	case t == reflect.TypeFor[*big.Int]():
		return c.apply("BigInt", "valueOf", o).ToObject(c.vm)
	case t == reflect.TypeFor[goja.ArrayBuffer]():
		return c.apply("ArrayBuffer", "slice", o).ToObject(c.vm)
	}
	class := className(o)
	switch {
	case class == "DataView":
		return c.construct(class, c.clone(o.Get("buffer")), o.Get("byteOffset"), o.Get("byteLength"))
	case isTypedArray(o) && slices.Contains(strings.Fields(byteArrays), class):
		return c.construct(class, c.clone(o.Get("buffer")), o.Get("byteOffset"), o.Get("length"))
	case isTypedArray(o) && slices.Contains(strings.Fields(wideArrays), class): // it has no buffer to share
		return c.construct(class, o)
	}
	c.refuse("an object of type " + class)
	return nil
}

func (c *cloner) construct(class string, arguments ...goja.Value) *goja.Object {
	return must.Get(c.vm.New(c.builtins.Get(class), arguments...))
}

// apply calls a method of a built-in class, whatever o itself has under that name.
func (c *cloner) apply(class, method string, o *goja.Object) goja.Value {
	f, _ := goja.AssertFunction(c.builtins.Get(class).(*goja.Object).Get("prototype").(*goja.Object).Get(method))
	return must.Get(f(o))
}

func (c *cloner) refuse(found string) {
	thrown := c.construct("Error", c.String(fmt.Sprintf(engine.CloneErrorMessage, found)))
	must.Do(thrown.DefineDataProperty("name", c.String(engine.CloneErrorName), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	panic(thrown)
}

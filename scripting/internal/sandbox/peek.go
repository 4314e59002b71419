package sandbox

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

type peeked = engine.Peeked[Value]

func (r *realm) Peek(v Value, limit int) peeked {
	o, isObject := v.(*goja.Object)
	if !isObject {
		return r.peekPrimitive(v)
	}
	_, callable := goja.AssertFunction(o)
	switch {
	case isProxy(o):
		return peeked{Form: engine.FormOpaque, Label: "[Proxy]"}
	case viewOf(o) != nil:
		return peeked{Data: viewOf(o).of}
	case callable:
		return peeked{Form: engine.FormFunction}
	case r.collectionOf(o) != nil:
		return r.peekCollection(o, limit)
	case o.ClassName() == "Array":
		p := peeked{Form: engine.FormList, Len: dmath.ClampInt(lengthOf(o), 0, 1<<31-1)}
		for i := range min(p.Len, limit) {
			p.Parts = append(p.Parts, r.ownPart(o, strconv.Itoa(i)))
		}
		return p
	case o.ClassName() != "Error" && !r.fields.IsOrdinary(o):
		return peeked{Form: engine.FormOpaque, Label: "[" + r.constructorName(o) + "]"}
	}
	keys := o.Keys()
	if o.ClassName() == "Error" && !slices.Contains(keys, "message") {
		keys = slices.Insert(keys, 0, "message")
	}
	p := peeked{Form: engine.FormObject, Len: len(keys)}
	if name := r.constructorName(o); name != "Object" {
		p.Label = name
	}
	for _, key := range keys[:min(len(keys), limit)] {
		p.Parts = append(p.Parts, r.ownPart(o, key))
	}
	return p
}

func (r *realm) peekPrimitive(v Value) peeked {
	if symbol, ok := v.(*goja.Symbol); ok {
		return peeked{Form: engine.FormOpaque, Label: "Symbol(" + symbol.String() + ")"}
	}
	switch text, isText := r.Text(v); {
	case isText:
		return peeked{Data: value.String(text)}
	case v == nil || goja.IsUndefined(v):
		return peeked{}
	case goja.IsNull(v):
		return peeked{Data: value.Null()}
	case goja.IsNumber(v):
		return peeked{Data: value.Number(v.ToFloat())}
	case goja.IsBigInt(v):
		return peeked{Form: engine.FormOpaque, Label: v.String() + "n"}
	}
	return peeked{Data: value.Bool(v.ToBoolean())}
}

func (r *realm) peekCollection(o *goja.Object, limit int) peeked {
	kind := r.collectionOf(o)
	pairs := r.contents(kind, o)
	p := peeked{Form: engine.FormMap, Label: kind.name, Len: len(pairs)}
	for _, pair := range pairs[:min(len(pairs), limit)] {
		p.Parts = append(p.Parts, engine.Part[Value]{Value: pair[0]})
		if kind == r.maps {
			p.Parts = append(p.Parts, engine.Part[Value]{Value: pair[1]})
		}
	}
	if kind == r.sets {
		p.Form = engine.FormList
	}
	return p
}

func isProxy(o *goja.Object) bool { return o.ExportType() == reflect.TypeFor[goja.Proxy]() }

// ownPart reads a member through its descriptor, so that no getter runs. O is no proxy.
func (r *realm) ownPart(o *goja.Object, key string) engine.Part[Value] {
	part := engine.Part[Value]{Key: key}
	if descriptor, ok := invoke(r.describe, o, r.String(key)).(*goja.Object); ok {
		part.Value = descriptor.Get("value")
		part.Accessor = part.Value == nil
	}
	return part
}

// constructorName returns the name of the class that made o, or else "Object".
func (r *realm) constructorName(o *goja.Object) string {
	prototype := o.Prototype()
	if prototype == nil || isProxy(prototype) {
		return "Object"
	}
	if builtin := r.builtinName(prototype); builtin != "" {
		return builtin
	}
	if constructor, ok := r.ownPart(prototype, "constructor").Value.(*goja.Object); ok && !isProxy(constructor) {
		if name, _ := r.Text(r.ownPart(constructor, "name").Value); name != "" {
			return name
		}
	}
	return "Object"
}

// builtinName returns the global whose prototype o is, or "". Some of those have an
// accessor as their constructor, which lets scripts assign to that name.
func (r *realm) builtinName(prototype *goja.Object) string {
	for _, global := range r.globals {
		if constructor, ok := global.value.(*goja.Object); ok && r.ownPart(constructor, "prototype").Value == Value(prototype) {
			return global.name
		}
	}
	return ""
}

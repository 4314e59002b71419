package compiled

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// This file converts what goja gives back; see [bridge].

func (b *bridge) fromGoja(v goja.Value) Value {
	if s, ok := v.(goja.String); ok && b.longTwin != nil && s.Length() > shortString/3 && s.SameAs(b.longTwin) {
		return b.long // as the input of each match is
	}
	if s, ok := b.Text(v); ok {
		b.m.noteUnpaidBytes(len(s))
		return text(strings.Clone(s)) // it may be a part of a long string, and keep all of that alive
	}
	switch o, isObject := v.(*goja.Object); {
	case isObject:
		return b.objectFromGoja(o)
	case v == nil || goja.IsUndefined(v):
		return undefined
	case goja.IsNull(v):
		return null
	case goja.IsNumber(v):
		return importedNumber(v.ToFloat())
	}
	return boolean(v.ToBoolean())
}

// originalOf returns the value that o stands for, or empty if it is goja's own.
func (b *bridge) originalOf(o *goja.Object) Value {
	switch o.ExportType() {
	case reflect.TypeFor[standIn]():
		return o.Export().(standIn).v
	case reflect.TypeFor[listStandIn]():
		return o.Export().(listStandIn).v
	}
	if proto, ok := b.prototypes[o]; ok {
		return proto
	}
	if link, ok := o.GetSymbol(b.original).(*goja.Object); ok {
		return b.originalOf(link)
	}
	return empty
}

func (b *bridge) objectFromGoja(o *goja.Object) Value {
	m := b.m
	if original := b.originalOf(o); !original.isEmpty() {
		return original
	}
	if pairs, isMap, ok := b.Contents(o); ok {
		made := m.newCollection(classSet, m.setProto)
		if isMap {
			made = m.newCollection(classMap, m.mapProto)
		}
		for _, pair := range pairs {
			m.putEntry(made, b.fromGoja(pair[0]), b.fromGoja(pair[1]))
		}
		return made.value()
	}
	if _, ok := goja.AssertFunction(o); ok {
		name, _ := b.Text(o.Get("name"))
		return m.newNative(&native{name: name, twin: o}).value()
	}
	switch class := b.ClassName(o); {
	case class == "Array":
		return b.arrayFromGoja(o)
	case class == "Error":
		return b.errorFromGoja(o)
	case class == "RegExp":
		source, flags := b.Pattern(o)
		re := m.newRegExp(source, flags)
		re.twin = b.leadingBack(o, re.value())
		return re.value()
	case b.IsPlain(o):
		made := m.newPlain()
		if o.Prototype() == nil {
			made.proto = nil
		}
		b.EachMember(o, func(key string, member goja.Value) { m.define(made, key, b.fromGoja(member), 0) })
		return made.value()
	default:
		proto := m.iteratorProto
		if constructor, ok := m.globals[class]; ok && constructor.isFunction() {
			proto = m.prototypeFor(constructor)
		} else if o.GetSymbol(goja.SymIterator) == nil {
			proto = nil
		}
		wrapper := &foreign{object: m.header(classForeign, proto), twin: o}
		if proto != nil {
			b.leadingBack(o, wrapper.value())
		}
		return wrapper.value()
	}
}

func (b *bridge) arrayFromGoja(o *goja.Object) Value {
	a := b.m.newArray(int(o.Get("length").ToInteger()))
	b.m.noteUnpaidBytes(len(a.elements) * engine.BytesPerValue)
	for i := range a.elements {
		if element := o.GetIdx(int64(i)); element == nil {
			a.elements[i] = empty
		} else {
			a.elements[i] = b.fromGoja(element)
		}
	}
	if o.Get("input") != nil { // of the result of a match
		for _, key := range o.Keys() {
			if _, isIndex := arrayIndex(key); !isIndex {
				b.m.add(&a.object, key, b.fromGoja(o.Get(key)), 0)
			}
		}
	}
	return a.value()
}

func (b *bridge) errorFromGoja(o *goja.Object) Value {
	var class, name string
	b.m.Unpaid(func() { // these may be getters
		class, _ = b.Text(o.Prototype().Get("name"))
		name, _ = b.Text(o.Get("name"))
	})
	if !slices.Contains(engine.ErrorClasses, class) {
		class = "Error"
	}
	made := b.m.newError(b.m.prototypeFor(b.m.globals[class]), b.fromGoja(o.Get("message")))
	if name != class {
		b.m.add(made, "name", text(name), hidden)
	}
	return made.value()
}

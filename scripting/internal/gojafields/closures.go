package gojafields

import (
	"slices"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// slotMask leaves the index in an entry of a stash's names; the other bits say how the
// variable was declared.
const slotMask = 1<<29 - 1

// Source returns goja's own string of the text of a Function, a Method or a Constructor.
func Source(function *goja.Object) string { return inside[baseJsFuncObject](function).src }

// Variable returns where a function finds a variable, or nil. It looks only in the scopes
// whose names goja has kept. The place holds nil until the declaration has run.
func Variable(function *goja.Object, name string) *goja.Value {
	if name == "this" {
		name = " this"
	}
	key := unistring.NewFromString(name)
	for s := inside[baseJsFuncObject](function).stash; s != nil; s = s.outer {
		if slot, ok := s.names[key]; ok {
			return &s.values[slot&slotMask]
		}
	}
	return nil
}

// Variables returns all the variables around a function, up to those that top, a function
// of the top level, has around it.
func Variables(function, top *goja.Object) (all []*goja.Value) {
	end := inside[baseJsFuncObject](top).stash
	for s := inside[baseJsFuncObject](function).stash; s != nil && s != end; s = s.outer {
		for i := range s.values {
			all = append(all, &s.values[i])
		}
	}
	return all
}

// SkipScopes keeps the walk out of the scopes around a function.
func (w *Walker) SkipScopes(function *goja.Object) {
	for s := inside[baseJsFuncObject](function).stash; s != nil; s = s.outer {
		w.seen[unsafe.Pointer(s)] = struct{}{}
	}
}

// Hidden returns the objects that a function reaches other than through variables: the home
// of a method that uses super, and the private methods of a class.
func (h *Heap) Hidden(function *goja.Object) (objects []*goja.Object) {
	var methods []goja.Value
	switch h.ClassOf(function) {
	case Method:
		objects = append(objects, inside[methodFuncObject](function).homeObject)
	case Constructor:
		class := inside[classFuncObject](function)
		methods = class.privateMethods
		if class.privateEnvType != nil && class.privateElements[class.privEnv.staticType] != nil {
			methods = slices.Concat(methods, class.privateElements[class.privEnv.staticType].methods)
		}
	}
	for _, method := range methods {
		p := h.unpack(method)
		body, _ := p.Value.(*goja.Object)
		objects = append(objects, body, p.Getter, p.Setter)
	}
	return slices.DeleteFunc(objects, func(o *goja.Object) bool { return o == nil })
}

// A PrivateField is a field such as #x.
type PrivateField struct {
	Class *goja.Object
	Index int // among those of the class that are static, or those that are not
	Value goja.Value
}

// privateType returns the type of the private fields that a class gives o, or nil.
func (h *Heap) privateType(class, o *goja.Object) *privateEnvType {
	if h.ClassOf(class) != Constructor || inside[classFuncObject](class).privateEnvType == nil {
		return nil
	}
	if class == o {
		return inside[classFuncObject](class).privEnv.staticType
	}
	return inside[classFuncObject](class).privateEnvType
}

// classesOf returns the classes that o is an instance of, the base first, or o if it is a class.
func (h *Heap) classesOf(o *goja.Object) (classes []*goja.Object) {
	if h.ClassOf(o) == Constructor {
		return []*goja.Object{o}
	}
	for p := base(o).prototype; p != nil && h.ClassOf(p) == Plain; p = base(p).prototype {
		if class, ok := h.unpack(base(p).values["constructor"]).Value.(*goja.Object); ok && h.privateType(class, o) != nil {
			classes = append(classes, class)
		}
	}
	slices.Reverse(classes)
	return classes
}

// PrivateFields returns an object's private fields. It returns false if some are of a class
// that its prototypes do not lead to.
func (h *Heap) PrivateFields(o *goja.Object) (fields []PrivateField, ok bool) {
	byType := base(o).privateElements
	if len(byType) == 0 {
		return nil, true
	}
	found := 0
	for _, class := range h.classesOf(o) {
		elements := byType[h.privateType(class, o)]
		if elements == nil {
			continue
		}
		found++
		for i, v := range elements.fields {
			if v != nil {
				fields = append(fields, PrivateField{class, i, v})
			}
		}
	}
	return fields, found == len(byType)
}

// SetPrivateFields writes fields that their classes declare.
func (h *Heap) SetPrivateFields(o *goja.Object, fields []PrivateField) {
	for _, field := range fields {
		h.brand(field.Class, o).fields[field.Index] = field.Value
	}
}

// BrandAsInstance gives an object that no constructor has made the private methods of those
// of its classes that have no private fields.
func (h *Heap) BrandAsInstance(o *goja.Object) {
	for _, class := range h.classesOf(o) {
		if typ := h.privateType(class, o); typ != nil && typ.numFields == 0 {
			h.brand(class, o)
		}
	}
}

func (h *Heap) brand(class, o *goja.Object) *privateElements {
	typ := h.privateType(class, o)
	elements := privateElementsOf(o, typ)
	if elements.fields == nil && class != o {
		elements.methods, elements.fields = inside[classFuncObject](class).privateMethods, make([]goja.Value, typ.numFields)
	}
	return elements
}

package gojafields

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A Property is a member of an object. Its key is Symbol, unless that is nil.
type Property struct {
	Name                                         unistring.String
	Symbol                                       *goja.Symbol
	Value                                        goja.Value
	Getter, Setter                               *goja.Object
	Writable, Enumerable, Configurable, Accessor bool
}

func (h *Heap) asProperty(v goja.Value) *valueProperty {
	if w := words(&v); w.methods == words(&h.property).methods {
		return (*valueProperty)(w.data)
	}
	return nil
}

func (h *Heap) unpack(v goja.Value) Property {
	if p := h.asProperty(v); p != nil {
		return Property{Value: p.value, Getter: p.getterFunc, Setter: p.setterFunc,
			Writable: p.writable, Enumerable: p.enumerable, Configurable: p.configurable, Accessor: p.accessor}
	}
	return Property{Value: v, Writable: true, Enumerable: true, Configurable: true}
}

func (h *Heap) pack(p Property) goja.Value {
	if p.Writable && p.Enumerable && p.Configurable && !p.Accessor {
		return p.Value
	}
	v := h.property
	words(&v).data = unsafe.Pointer(&valueProperty{p.Value, p.Writable, p.Configurable, p.Enumerable, p.Accessor, p.Getter, p.Setter})
	return v
}

// Index returns the array index that a name spells, or a number above all of them.
func Index(name unistring.String) uint64 {
	if name == "" || name[0] > '9' || name[0] == '0' && name != "0" {
		return math.MaxUint32
	}
	if n, err := strconv.ParseUint(string(name), 10, 32); err == nil {
		return n
	}
	return math.MaxUint32
}

// Properties returns an object's members in the order of Reflect.ownKeys, without the
// elements of an array.
func (h *Heap) Properties(o *goja.Object) (properties []Property, extensible bool) {
	b := base(o)
	for _, name := range b.propNames {
		p := h.unpack(b.values[name])
		p.Name = name
		properties = append(properties, p)
	}
	slices.SortStableFunc(properties, func(a, b Property) int { return cmp.Compare(Index(a.Name), Index(b.Name)) })
	if b.symValues != nil {
		for e := b.symValues.iterFirst; e != nil; e = e.iterNext {
			p := h.unpack(e.value)
			p.Symbol = e.key.(*goja.Symbol)
			properties = append(properties, p)
		}
	}
	return properties, b.extensible
}

// Rewrite replaces the prototype and all members but those that keep accepts, even of a
// frozen object.
func (h *Heap) Rewrite(o, prototype *goja.Object, properties []Property, extensible bool, keep func(Property) bool) {
	old, _ := h.Properties(o)
	b := base(o)
	values := make(memberMap, len(properties))
	var names []unistring.String
	for _, p := range old {
		if keep(p) {
			values[p.Name], names = b.values[p.Name], append(names, p.Name)
		}
	}
	b.symValues, b.extensible = nil, true
	for _, p := range properties {
		if p.Symbol == nil {
			if values[p.Name] == nil {
				names = append(names, p.Name)
			}
			values[p.Name] = h.pack(p)
			continue
		}
		_ = o.DefineDataPropertySymbol(p.Symbol, goja.Undefined(), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE) // it is extensible
		for e := b.symValues.iterFirst; e != nil; e = e.iterNext {
			if e.key == p.Symbol {
				e.value = h.pack(p)
			}
		}
	}
	b.prototype, b.values, b.propNames, b.extensible = prototype, values, names, extensible
	b.lastSortedPropLen, b.idxPropCount = 0, 0
}

// Length returns the length of an array.
func (h *Heap) Length(array *goja.Object) uint32 { return inside[arrayObject](array).length }

// EachElement visits what is no hole in an array.
func (h *Heap) EachElement(array *goja.Object, visit func(i int, p Property)) {
	if h.classes[implementationOf(array).methods] == sparseArray {
		for _, item := range inside[sparseArrayObject](array).items {
			visit(int(item.idx), h.unpack(item.value))
		}
		return
	}
	for i, v := range inside[arrayObject](array).values {
		if v != nil {
			visit(i, h.unpack(v))
		}
	}
}

// Fill gives an empty array its elements, of which nil is a hole.
func (h *Heap) Fill(array *goja.Object, elements []goja.Value, writable, configurable bool) {
	a := inside[arrayObject](array)
	for i, v := range elements {
		if v == nil {
			continue
		}
		a.objCount++
		if !writable || !configurable {
			elements[i] = h.pack(Property{Value: v, Writable: writable, Enumerable: true, Configurable: configurable})
			a.propValueCount++
		}
	}
	a.values, a.length, a.lengthProp.writable = elements, uint32(len(elements)), writable
}

// Become gives o the insides of another object, which must not be used again.
func Become(o, other *goja.Object) {
	*(*implementation)(unsafe.Pointer(o)) = implementationOf(other)
	base(o).val = o
}

// EachEntry visits the entries of a Map or a Set, in order.
func EachEntry(o *goja.Object, visit func(key, v goja.Value)) {
	for e := inside[mapObject](o).m.iterFirst; e != nil; e = e.iterNext {
		visit(e.key, e.value)
	}
}

// Bytes returns the storage of a buffer, or false if it has been transferred.
func Bytes(buffer *goja.Object) ([]byte, bool) {
	b := inside[arrayBufferObject](buffer)
	return b.data, !b.detached
}

// Window returns the part of a buffer that a typed array or a DataView shows. The constructor
// is nil for the latter.
func (h *Heap) Window(o *goja.Object) (constructor, buffer *goja.Object, byteOffset, length, width int) {
	if h.ClassOf(o) == DataView {
		d := inside[dataViewObject](o)
		return nil, d.viewedArrayBuf.val, d.byteOffset, d.byteLen, 1
	}
	t := inside[typedArrayObject](o)
	return t.defaultCtor, t.viewedArrayBuf.val, t.offset * t.elemSize, t.length, t.elemSize
}

// attached is the key under which [Attach] keeps values among an object's private fields.
var attached = &privateEnvType{}

// Attach adds values to an object where no script sees them, and a [Walker] does. It is for
// what goja keeps out of reach, such as the arguments of a bound function.
func Attach(o *goja.Object, values ...goja.Value) {
	elements := privateElementsOf(o, attached)
	elements.fields = append(elements.fields, values...)
}

func privateElementsOf(o *goja.Object, typ *privateEnvType) *privateElements {
	b := base(o)
	if b.privateElements == nil {
		b.privateElements = map[*privateEnvType]*privateElements{}
	}
	if b.privateElements[typ] == nil {
		b.privateElements[typ] = &privateElements{}
	}
	return b.privateElements[typ]
}

// Extensible reports whether members can be added to an object that is no Dynamic or Other.
func Extensible(o *goja.Object) bool { return base(o).extensible }

// CanResize reports whether an array's length is writable.
func (h *Heap) CanResize(array *goja.Object) bool {
	return h.unpack(base(array).values["length"]).Writable
}

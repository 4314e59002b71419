package sandbox

import (
	"cmp"
	"encoding/base64"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/scripting/internal/gojafields"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// A kind is how a class of goja's objects is saved.
type kind struct {
	saved       variables.Kind
	constructor string // whose prototype is the usual one
}

var kinds = map[gojafields.Class]kind{
	gojafields.Plain: {variables.Object, "Object"}, gojafields.Array: {variables.Array, "Array"},
	gojafields.Map: {variables.Map, "Map"}, gojafields.Set: {variables.Set, "Set"},
	gojafields.Error: {variables.Error, "Error"}, gojafields.RegExp: {variables.RegExp, "RegExp"},
	gojafields.Function: {variables.Function, "Function"}, gojafields.Method: {variables.Function, "Function"},
	gojafields.Constructor: {variables.Function, "Function"}, gojafields.Buffer: {variables.Buffer, "ArrayBuffer"},
	gojafields.TypedArray: {variables.TypedArray, "DataView"}, gojafields.DataView: {variables.TypedArray, "DataView"},
}

// opaqueNames are what messages call the classes that are not saved.
var opaqueNames = map[gojafields.Class]string{
	gojafields.Other: "an iterator", gojafields.Iterator: "an iterator", gojafields.Generator: "a running generator",
	gojafields.Proxy: "a proxy", gojafields.Weak: "a WeakMap or a WeakSet", gojafields.Wrapper: "a boxed primitive or arguments",
	gojafields.Bound: "a bound function", gojafields.Native: "a function of the engine", gojafields.Dynamic: "the rows of a query",
}

func (r *realm) globalNamed(name string) *goja.Object {
	for _, m := range r.globals {
		if m.name == name {
			o, _ := m.value.(*goja.Object)
			return o
		}
	}
	return nil
}

func (r *realm) usualPrototype(k kind) *goja.Object {
	if r.usualPrototypes[k.constructor] == nil {
		r.usualPrototypes[k.constructor] = r.globalNamed(k.constructor).Get("prototype").(*goja.Object)
	}
	return r.usualPrototypes[k.constructor]
}

func (h *heap) Read(n variables.Node) variables.Contents {
	switch n := n.(type) {
	case *goja.Value:
		return variables.Contents{Kind: variables.Variable, Elements: []variables.Value{h.variable(n, false)}}
	case bigInt:
		return variables.Contents{Kind: variables.BigInt, Label: string(n)}
	case wideBuffer:
		c := variables.Contents{Kind: variables.Buffer}
		readBytes(n.object, n.width, &c)
		return c
	case *goja.Symbol:
		return h.readSymbol(n)
	}
	o := n.(*goja.Object)
	class := h.raw.ClassOf(o)
	if c, ok := h.readShared(o, class); ok {
		return c
	}
	k, ok := kinds[class]
	if !ok {
		return h.opaque(o, opaqueNames[class])
	}
	c := variables.Contents{Kind: k.saved}
	if prototype := o.Prototype(); prototype == nil {
		c.Prototype.Primitive = value.Null()
	} else if prototype != h.usualPrototype(k) {
		c.Prototype.Node = prototype
	}
	if !h.readMembers(o, &c) {
		return h.opaque(o, "an object with the private fields of a class that it is no instance of")
	}
	switch k.saved {
	case variables.Array:
		if !h.readElements(o, &c) {
			return h.opaque(o, "an array that is too long, or whose elements differ in their attributes")
		}
	case variables.Map, variables.Set:
		gojafields.EachEntry(o, func(key, v goja.Value) {
			if c.Elements = append(c.Elements, h.Held(key)); k.saved == variables.Map {
				c.Elements = append(c.Elements, h.Held(v))
			}
		})
	case variables.RegExp:
		c.Label = h.regExpLabel(o)
	case variables.Function:
		h.readFunction(o, &c)
	case variables.Buffer:
		if !readBytes(o, 1, &c) {
			return h.opaque(o, "a buffer that has been transferred")
		}
	case variables.TypedArray:
		h.readWindow(o, &c)
	}
	return c
}

// readShared reads what the script did not make: a built-in, a view or a function of the host.
func (h *heap) readShared(o *goja.Object, class gojafields.Class) (c variables.Contents, ok bool) {
	if h.builtins[o] {
		if path := h.builtinPaths()[o]; path != nil {
			return variables.Contents{Kind: variables.Builtin, Path: path}, true
		}
		return variables.Contents{Kind: variables.Opaque, Label: "a built-in that has no name"}, true
	}
	if copied, ok := h.frozenCopies[o]; ok {
		return copied, true
	}
	switch {
	case class == gojafields.Dynamic && viewOf(o) != nil:
		return viewOf(o).contents(), true
	case class == gojafields.Dynamic && o.ExportType() == queryType:
		return variables.Contents{Kind: variables.Native, Query: o.Export().(*query).Query}, true
	case class == gojafields.Native && !gojafields.Extensible(o):
		return variables.Contents{Kind: variables.Native, Label: o.Get("name").String()}, true
	}
	return c, false
}

func (h *heap) readSymbol(s *goja.Symbol) variables.Contents {
	if path := h.builtinPaths()[s]; path != nil {
		return variables.Contents{Kind: variables.Builtin, Path: path}
	}
	c := variables.Contents{Kind: variables.Symbol}
	_ = h.quietly(func() { // these built-ins cannot fail
		if key, ok := h.Text(h.callMethod(h.globalNamed("Symbol"), "keyFor", s)); ok {
			c.Label = "for " + key
		} else if description, ok := h.Text(s.ToObject(h.vm).Get("description")); ok {
			c.Label = "new " + description
		}
	})
	return c
}

func (r *realm) callMethod(o *goja.Object, name string, arguments ...goja.Value) goja.Value {
	method, _ := goja.AssertFunction(o.Get(name))
	return r.call(method, arguments...)
}

// regExpLabel asks the prototype's own getters, which no member of o can hide.
func (h *heap) regExpLabel(o *goja.Object) (label string) {
	_ = h.quietly(func() { // these built-ins cannot fail
		read := func(name string) goja.Value {
			getter := h.accessor(h.usualPrototype(kinds[gojafields.RegExp]), name, "get")
			return getter.Export().(native)(goja.FunctionCall{This: o})
		}
		for _, flag := range [...][2]string{{"g", "global"}, {"i", "ignoreCase"}, {"m", "multiline"}, {"s", "dotAll"}, {"u", "unicode"}, {"y", "sticky"}} {
			if read(flag[1]).ToBoolean() {
				label += flag[0]
			}
		}
		label += "/" + goText(read("source").(goja.String))
	})
	return label
}

// opaque reads an object of a kind that is not saved, so that any change to it shows.
func (h *heap) opaque(o *goja.Object, what string) variables.Contents {
	objects, state := h.newWalker(nil).Fingerprint(o)
	if !h.asLoaded && h.hidesState(o) {
		state = nil
	}
	c := variables.Contents{Kind: variables.Opaque, Label: what, Data: value.String(base64.StdEncoding.EncodeToString(state))}
	for _, held := range objects {
		c.Elements = append(c.Elements, h.Held(held))
	}
	return c
}

// hidesState reports whether o may differ from its copy in a way that no walk can see.
func (h *heap) hidesState(o *goja.Object) bool {
	switch h.raw.ClassOf(o) {
	case gojafields.Other:
		return true
	case gojafields.Weak:
		changed, known := h.weakChanged[o]
		return changed || !known
	}
	return false
}

// isImplied reports whether a member comes with the object's kind, and so is not saved.
func isImplied(kind variables.Kind, p gojafields.Property) bool {
	switch {
	case p.Symbol != nil:
		return false
	case kind == variables.Function:
		return (p.Name == "name" || p.Name == "length") && !p.Writable && !p.Accessor
	}
	return kind == variables.Array && p.Name == "length" || kind == variables.Error && p.Name == "stack"
}

func (h *heap) readMembers(o *goja.Object, c *variables.Contents) bool {
	properties, extensible := h.raw.Properties(o)
	c.Closed = !extensible
	for _, p := range properties {
		if isImplied(c.Kind, p) || h.isGivenGlobal(o, p) {
			continue
		}
		m := variables.Member{Key: goName(p.Name), Value: h.Held(p.Value), Flags: flagsOf(p)}
		if p.Symbol != nil {
			m.Owner = p.Symbol
		}
		if p.Accessor {
			m.Value, m.Setter = h.Held(p.Getter), h.Held(p.Setter)
		}
		c.Members = append(c.Members, m)
	}
	fields, ok := h.raw.PrivateFields(o)
	for _, field := range fields {
		names := h.privateNames(field.Class, o)
		if field.Index >= len(names) { // the class is of a script that has been reloaded
			return false
		}
		c.Members = append(c.Members, variables.Member{Key: names[field.Index], Owner: field.Class, Value: h.Held(field.Value)})
	}
	return ok
}

// privateNames returns those of the private fields that a class gives o.
func (h *heap) privateNames(class, o *goja.Object) []string {
	if h.raw.ClassOf(class) != gojafields.Constructor {
		return nil
	}
	closure := closureIn(h.scope, class)
	if closure == nil { // it has come in a payload
		h.eachScope(func(s *scope, _ []goja.Value) { closure = cmp.Or(closure, closureIn(s, class)) })
	}
	switch {
	case closure == nil:
		return nil
	case class == o:
		return closure.StaticFields
	}
	return closure.Fields
}

// closureIn returns the code of a function, if it is in one of a script's files.
func closureIn(s *scope, function *goja.Object) *source.Closure {
	for _, file := range s.code.Files() {
		if closure := file.Closure(gojafields.Source(function)); closure != nil {
			return closure
		}
	}
	return nil
}

// isGivenGlobal reports whether p is one of the globals that every script starts with.
func (h *heap) isGivenGlobal(o *goja.Object, p gojafields.Property) bool {
	return o == h.global && p.Symbol == nil && h.givenGlobals[p.Name]
}

func flagsOf(p gojafields.Property) (flags variables.Flags) {
	if p.Accessor {
		flags = variables.Accessor
	} else if !p.Writable {
		flags = variables.ReadOnly
	}
	if !p.Enumerable {
		flags |= variables.Hidden
	}
	if !p.Configurable {
		flags |= variables.Fixed
	}
	return flags
}

func goName(name unistring.String) string {
	if units := name.AsUtf16(); units != nil {
		return wtf8.FromUTF16(units[1:]) // after a byte order mark
	}
	return string(name)
}

// readElements reports whether the elements all have the same attributes.
func (h *heap) readElements(array *goja.Object, c *variables.Contents) (uniform bool) {
	length := h.raw.Length(array)
	if int64(length) > int64(h.Limits.ArrayLength) {
		return false
	}
	c.Elements = make([]variables.Value, length)
	for i := range c.Elements {
		c.Elements[i].Absent = true
	}
	if !h.raw.CanResize(array) {
		c.ElementFlags = variables.ReadOnly | variables.Fixed
	}
	uniform, first := true, true
	h.raw.EachElement(array, func(i int, p gojafields.Property) {
		if first && flagsOf(p) == variables.Fixed {
			c.ElementFlags |= variables.Fixed
		}
		c.Elements[i], uniform, first = h.Held(p.Value), uniform && flagsOf(p) == c.ElementFlags, false
	})
	return uniform
}

func (h *heap) readFunction(f *goja.Object, c *variables.Contents) {
	for i, file := range h.code.Files() {
		closure := file.Closure(gojafields.Source(f))
		if closure == nil {
			continue
		}
		c.Label = variables.FunctionLabel(i, closure.At)
		named := closure.Named
		for _, v := range closure.Free {
			if place := gojafields.Variable(f, v.Name); place != nil {
				c.Captured = append(c.Captured, variables.Member{Key: v.Name, Value: h.variable(place, v.Assigned)})
			} else if v.Name != "arguments" {
				named = false
			}
		}
		if !named {
			for k, place := range gojafields.Variables(f, h.tops[i]) {
				c.Captured = append(c.Captured, variables.Member{Key: "%" + strconv.Itoa(k), Value: h.variable(place, true)})
			}
		}
	}
	for k, o := range h.raw.Hidden(f) {
		c.Captured = append(c.Captured, variables.Member{Key: "%hidden " + strconv.Itoa(k), Value: h.Held(o)})
	}
}

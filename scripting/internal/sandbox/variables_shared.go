package sandbox

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/variables"
	"github.com/molen-sim/molen/value"
)

// This file names what scripts hold but did not make: views and built-ins.

// contents returns a view as saving sees it.
func (v *view) contents() variables.Contents {
	if v.parent == nil {
		return variables.Contents{Kind: variables.View, Data: v.of}
	}
	var path []string
	for ; v.parent != nil; v = v.parent {
		path = append(path, v.parent.keyOf(v.object))
	}
	slices.Reverse(path)
	return variables.Contents{Kind: variables.View, Whole: v.object, Path: path}
}

func (v *view) keyOf(part *goja.Object) string {
	if i := slices.IndexFunc(v.parts, func(other goja.Value) bool { return other == goja.Value(part) }); i >= 0 {
		return keyAt(v.of, i)
	}
	for key, other := range v.object.Export().(*objectView).byKey { //dmath:allow only one key has the part
		if other == goja.Value(part) {
			return key
		}
	}
	panic("a view does not hold its part")
}

func keyAt(data value.Value, i int) string {
	if data.Kind() == value.KindArray {
		return strconv.Itoa(i)
	}
	return data.Key(i)
}

func (h *heap) Part(whole variables.Node, key string) (variables.Node, bool) {
	part := h.ownObject(whole.(*goja.Object), key)
	return part, part != nil
}

// ownObject returns an object that a view or a frozen copy holds, or nil.
func (r *realm) ownObject(o *goja.Object, key string) *goja.Object {
	descriptor, ok := invoke(r.describe, o, r.String(key)).(*goja.Object)
	if !ok {
		return nil
	}
	part, _ := descriptor.Get("value").(*goja.Object)
	return part
}

// A frozenCopy is a result of FrozenCopy, which is saved as a view is.
type frozenCopy struct {
	object *goja.Object
	of     value.Value
}

func (r *realm) indexFrozenCopies() {
	var index func(whole, o *goja.Object, data value.Value, path []string)
	index = func(whole, o *goja.Object, data value.Value, path []string) {
		r.frozenCopies[o] = variables.Contents{Kind: variables.View, Whole: whole, Path: path}
		for i := range data.Len() {
			if part := data.At(i); part.Kind() >= value.KindArray {
				key := keyAt(data, i)
				index(whole, r.ownObject(o, key), part, append(slices.Clip(path), key))
			}
		}
	}
	for _, c := range r.unindexedCopies {
		index(c.object, c.object, c.of, nil)
		r.frozenCopies[c.object] = variables.Contents{Kind: variables.View, Data: c.of}
	}
	r.unindexedCopies = nil
}

// builtinPaths returns the shortest path from a global to each built-in that has one.
func (h *heap) builtinPaths() map[goja.Value][]string {
	if h.pathsOfBuiltins != nil {
		return h.pathsOfBuiltins
	}
	h.pathsOfBuiltins = map[goja.Value][]string{}
	var waiting []*goja.Object
	add := func(v goja.Value, path []string) {
		if h.isBuiltin(v) && h.pathsOfBuiltins[v] == nil {
			h.pathsOfBuiltins[v] = path
			if o, ok := v.(*goja.Object); ok {
				waiting = append(waiting, o)
			}
		}
	}
	for _, m := range h.globals {
		add(m.value, []string{m.name})
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		for _, name := range waiting[0].GetOwnPropertyNames() {
			add(h.memberOfBuiltin(waiting[0], name), append(slices.Clip(h.pathsOfBuiltins[waiting[0]]), name))
		}
	}
	return h.pathsOfBuiltins
}

func (r *realm) isBuiltin(v goja.Value) bool {
	o, _ := v.(*goja.Object)
	_, symbol := v.(*goja.Symbol)
	return symbol || r.builtins[o]
}

// memberOfBuiltin returns nil for a getter that throws, such as Map.prototype.size.
func (h *heap) memberOfBuiltin(o *goja.Object, name string) (member goja.Value) {
	if name != "__proto__" {
		_ = h.quietly(func() { _ = h.vm.Try(func() { member = o.Get(name) }) })
	}
	return member
}

// findBuiltin returns nil if a path leads to none.
func (h *heap) findBuiltin(path []string) (found goja.Value) {
	for i, name := range path {
		if i == 0 {
			found = h.globalNamed(name)
		} else if o, ok := found.(*goja.Object); ok {
			found = h.memberOfBuiltin(o, name)
		} else {
			return nil
		}
		if !h.isBuiltin(found) {
			return nil
		}
	}
	return found
}

package sandbox

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

func (r *realm) Inspect(v goja.Value, brief bool) string {
	if brief {
		return r.inspect(v, engine.InspectDepth-1)
	}
	return r.inspect(v, 0)
}

// inspect shows any value, also one that JSON would hide or refuse. A string is
// quoted unless depth is 0.
func (r *realm) inspect(v goja.Value, depth int) string {
	r.Charge(1)
	switch v := v.(type) {
	case nil:
		return "undefined"
	case *goja.Object:
		return r.inspectObject(v, depth)
	case *goja.Symbol:
		return "Symbol(" + v.String() + ")"
	case goja.String:
		r.Charge(int64(v.Length() / engine.ItemsPerStep))
		if depth > 0 {
			return strconv.Quote(v.String())
		}
	}
	return v.String()
}

func (r *realm) inspectObject(o *goja.Object, depth int) string {
	class, kind := className(o), r.collectionOf(o)
	switch {
	case depth >= engine.InspectDepth:
		return "[" + class + "]"
	case class == "Error":
		part := func(key string) string {
			if text, ok := o.Get(key).(goja.String); ok {
				return text.String()
			}
			return r.inspect(o.Get(key), depth+1)
		}
		return strings.TrimSuffix(part("name")+": "+part("message"), ": ")
	case kind != nil:
		pairs := r.contents(kind, o)
		r.Charge(int64(len(pairs) / engine.ItemsPerStep))
		return kind.name + "(" + strconv.Itoa(len(pairs)) + ") {" + engine.InspectList(len(pairs), func(i int) string {
			if kind == r.sets {
				return r.inspect(pairs[i][0], depth+1)
			}
			return r.inspect(pairs[i][0], depth+1) + " => " + r.inspect(pairs[i][1], depth+1)
		}) + "}"
	case class == "Array":
		n := dmath.ClampInt(lengthOf(o), 0, farIndex)
		return "[" + engine.InspectList(n, func(i int) string { return r.inspect(o.GetIdx(int64(i)), depth+1) }) + "]"
	case class == "Object":
		keys := o.Keys()
		member := func(i int) goja.Value { return o.Get(keys[i]) }
		if slices.ContainsFunc(keys, mayHaveLostSurrogate) {
			entries, _ := r.exactKeys(o)
			member = func(i int) goja.Value { return entries.GetIdx(int64(i)).(*goja.Object).GetIdx(1) }
		}
		return "{" + engine.InspectList(len(keys), func(i int) string { return keys[i] + ": " + r.inspect(member(i), depth+1) }) + "}"
	}
	return "[" + class + "]"
}

// className tells a Map and its like from an object, which goja does not.
func className(o *goja.Object) string {
	if tag, ok := o.GetSymbol(goja.SymToStringTag).(goja.String); ok {
		return tag.String()
	}
	return o.ClassName()
}

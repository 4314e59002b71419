package sandbox

import (
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
)

// A freezer freezes everything that can be reached from the objects it is given,
// and puts the gate before each function among them.
type freezer struct {
	*realm
	ownKeys           native
	functionPrototype *goja.Object
	proxy             *goja.Object // the one constructor without a prototype
	behindGetters     []goja.Value // no descriptor leads to these
	seen              map[*goja.Object]bool
}

func (r *realm) newFreezer() *freezer {
	return &freezer{
		realm:             r,
		ownKeys:           r.builtin("Reflect", "ownKeys"),
		functionPrototype: r.lookUp("Function", "prototype"),
		proxy:             r.lookUp("Proxy"),
		seen:              make(map[*goja.Object]bool, 1024),
	}
}

// freezeUngated freezes the members of Math without the gate. They are called most, and
// ignore This, so only a bound function, which has a gate, leads back to them.
func (f *freezer) freezeUngated(maths *goja.Object) {
	for _, name := range maths.Keys() {
		if o, ok := maths.Get(name).(*goja.Object); ok {
			f.seen[f.frozen(o)] = true
		}
	}
}

func (f *freezer) freeze(v goja.Value) {
	o, ok := v.(*goja.Object)
	if !ok || o == nil || f.seen[o] {
		return
	}
	f.seen[o] = true
	f.frozen(o)
	if _, ok := goja.AssertFunction(o); ok && o != f.functionPrototype {
		f.fields.Intercept(o, f.gate)
		f.fields.InterceptAdvance(o, f.gateAdvance)
	}
	if o.Prototype() == f.functionPrototype && o.Get("prototype") == nil && o != f.proxy {
		return // a method has only a name and a length, and most built-ins are methods
	}
	f.freeze(o.Prototype())
	keys := invoke(f.ownKeys, o).(*goja.Object)
	members := f.fields.Members(o)
	for i := range keys.Get("length").ToInteger() {
		key := keys.GetIdx(i)
		if name, ok := key.(goja.String); ok {
			if v := f.fields.FixedValue(members[unistring.NewFromString(name.String())]); v != nil {
				f.freeze(v) // most are such, and a descriptor costs more than freezing them
				continue
			}
		}
		descriptor := invoke(f.describe, o, key).(*goja.Object)
		for _, part := range [...]string{"value", "get", "set"} {
			f.freeze(descriptor.Get(part))
		}
	}
}

// allowOverrides keeps err.name = … and counts.constructor = … working. An
// inherited read-only property forbids such an assignment; a setter need not.
func (f *freezer) allowOverrides() {
	for _, name := range f.objectPrototype.GetOwnPropertyNames() {
		if name != "__proto__" {
			f.allowOverride(f.objectPrototype, name)
		}
	}
	for _, name := range []string{"constructor", "toString", "apply", "bind", "call"} {
		f.allowOverride(f.lookUp("Function", "prototype"), name)
	}
	for _, global := range f.globals {
		if strings.HasSuffix(global.name, "Error") {
			prototype := f.lookUp(global.name, "prototype")
			for _, name := range prototype.GetOwnPropertyNames() {
				f.allowOverride(prototype, name)
			}
		}
	}
}

func (f *freezer) allowOverride(prototype *goja.Object, name string) {
	inherited := prototype.Get(name)
	f.behindGetters = append(f.behindGetters, inherited)
	get := f.function(name, func(goja.FunctionCall) goja.Value { return inherited })
	set := f.function(name, func(c goja.FunctionCall) goja.Value {
		must.Do(c.This.ToObject(f.vm).DefineDataProperty(name, c.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		return goja.Undefined()
	})
	must.Do(prototype.DefineAccessorProperty(name, get, set, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

package scripting

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

func (r *realm) number(f float64) goja.Value { return r.vm.ToValue(f) }

func (r *realm) text(s string) goja.Value {
	if mayHoldSurrogate(s) {
		return goja.StringFromUTF16(wtf8.UTF16(s))
	}
	return r.vm.ToValue(s)
}

// mayHoldSurrogate looks for the byte that starts an unpaired surrogate, which
// goja would replace when it reads a Go string.
func mayHoldSurrogate(s string) bool { return strings.IndexByte(s, 0xED) >= 0 }

// mutable returns a deep copy of v that a script may change.
func (r *realm) mutable(v value.Value) goja.Value {
	return r.build(v, nil, func(i int) goja.Value { return r.mutable(v.At(i)) })
}

// ordinary is mutable, but its objects have the usual prototype.
func (r *realm) ordinary(v value.Value) goja.Value {
	return r.build(v, r.objectPrototype, func(i int) goja.Value { return r.ordinary(v.At(i)) })
}

// solid returns a deeply frozen copy of v. It costs more to make than a view
// and less to read.
func (r *realm) solid(v value.Value) goja.Value {
	return invoke(r.freeze, r.build(v, nil, func(i int) goja.Value { return r.solid(v.At(i)) }))
}

// build converts the top level of v, and asks part for what it holds.
func (r *realm) build(v value.Value, prototype *goja.Object, part func(i int) goja.Value) goja.Value {
	switch v.Kind() {
	case value.KindArray:
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = part(i)
		}
		return r.vm.NewArray(elements...)
	case value.KindObject:
		o := r.vm.CreateObject(prototype)
		for i := range v.Len() {
			r.put(o, v.Key(i), part(i))
		}
		return o
	}
	return r.primitive(v)
}

func (r *realm) primitive(v value.Value) goja.Value {
	switch v.Kind() {
	case value.KindNull:
		return goja.Null()
	case value.KindBool:
		return r.vm.ToValue(v.Bool())
	case value.KindNumber:
		return r.number(v.Float())
	case value.KindString:
		return r.text(v.Text())
	}
	return goja.Undefined()
}

// put adds an ordinary member, whatever its key.
func (r *realm) put(o *goja.Object, key string, v goja.Value) {
	if !mayHoldSurrogate(key) {
		must.Do(o.DefineDataProperty(key, v, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		return
	}
	yes := r.vm.ToValue(true)
	invoke(r.defineProperty, o, r.text(key),
		r.object(member{"value", v}, member{"writable", yes}, member{"enumerable", yes}, member{"configurable", yes}))
}

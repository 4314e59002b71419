package sandbox

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

func (r *realm) number(f float64) goja.Value { return r.vm.ToValue(f) }

func (r *realm) String(s string) goja.Value {
	if mayHoldSurrogate(s) {
		return goja.StringFromUTF16(wtf8.UTF16(s))
	}
	return r.vm.ToValue(s)
}

// mayHoldSurrogate looks for the byte that starts an unpaired surrogate, which
// goja would replace when it reads a Go string.
func mayHoldSurrogate(s string) bool { return strings.IndexByte(s, 0xED) >= 0 }

func (r *realm) BareCopy(v value.Value) goja.Value {
	return r.build(v, nil, func(i int) goja.Value { return r.BareCopy(v.At(i)) })
}

func (r *realm) Copy(v value.Value) goja.Value {
	return r.build(v, r.objectPrototype, func(i int) goja.Value { return r.Copy(v.At(i)) })
}

func (r *realm) FrozenCopy(v value.Value) goja.Value {
	copied := r.frozenCopy(v)
	if o, ok := copied.(*goja.Object); ok {
		r.unindexedCopies = append(r.unindexedCopies, frozenCopy{o, v})
	}
	return copied
}

func (r *realm) frozenCopy(v value.Value) goja.Value {
	return invoke(r.freeze, r.build(v, nil, func(i int) goja.Value { return r.frozenCopy(v.At(i)) }))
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
			r.Put(o, v.Key(i), part(i))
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
		return r.String(v.Text())
	}
	return goja.Undefined()
}

func (r *realm) Put(object goja.Value, key string, v goja.Value) {
	o := object.(*goja.Object)
	if !mayHoldSurrogate(key) {
		must.Do(o.DefineDataProperty(key, v, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		return
	}
	yes := r.vm.ToValue(true)
	invoke(r.defineProperty, o, r.String(key),
		r.object(member{"value", v}, member{"writable", yes}, member{"enumerable", yes}, member{"configurable", yes}))
}

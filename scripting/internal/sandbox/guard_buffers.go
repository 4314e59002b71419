package sandbox

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

const (
	byteArrays  = "Int8Array Uint8Array Uint8ClampedArray"
	wideArrays  = "Int16Array Uint16Array Int32Array Uint32Array BigInt64Array BigUint64Array " + floatArrays
	floatArrays = "Float32Array Float64Array" // only a setup module has these
	// goja leaves it to the CPU what these make of a number beyond 2⁶³.
	narrowArrays = "Int8Array Uint8Array Int16Array"

	byteOrderMessage = "the bytes of an array of wider elements depend on the CPU; use a DataView"
)

func isNarrow(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	if !ok || o == nil || o.ClassName() == "Array" {
		return false
	}
	switch o.ExportType() {
	case reflect.TypeFor[[]int8](), reflect.TypeFor[[]int16]():
		return true
	case reflect.TypeFor[[]uint8]():
		return className(o) != "Uint8ClampedArray"
	}
	return false
}

func isBuffer(v goja.Value) bool { return v.ExportType() == reflect.TypeFor[goja.ArrayBuffer]() }

// wrapped returns v modulo 2³², which every CPU narrows alike.
func (r *realm) wrapped(v goja.Value) goja.Value {
	return r.vm.ToValue(dmath.Int32(v.ToNumber().ToFloat()))
}

func (r *realm) guardBuffers() {
	global, typed := r.vm.GlobalObject(), r.lookUp("Int8Array").Prototype()
	prototype := typed.Get("prototype").(*goja.Object)
	r.guardElementDescriptors()
	r.guardNarrowStores(typed, prototype)
	r.guardByteOrder(prototype)
	r.guardEncodings()
	r.guardListMethods(prototype)
	r.protect(prototype, "subarray", r.integers(0, 1))
	r.protect(prototype, "set", r.integers(1))
	r.protect(prototype, "set", before(func(c goja.FunctionCall) { r.chargeList(c.Argument(0)) }))
	r.protect(typed, "from", before(func(c goja.FunctionCall) { r.chargeList(c.Argument(0)) }))

	sized := before(func(c goja.FunctionCall) {
		r.CheckArray(count(c.Argument(0)))
		r.Charge(count(c.Argument(0)) / engine.ItemsPerStep)
	})
	first := r.integers(0)
	r.protect(global, byteArrays+" "+wideArrays, func(c goja.FunctionCall, next native) goja.Value {
		if source, ok := c.Argument(0).(*goja.Object); ok {
			r.chargeList(source)
			return next(c)
		}
		return first(c, sized.wrap(next))
	})
	r.protect(global, byteArrays+" "+wideArrays+" DataView", r.integers(1, 2))
	buffer, view := r.lookUp("ArrayBuffer", "prototype"), r.lookUp("DataView", "prototype")
	for _, g := range []guard{sized, first} {
		r.protect(global, "ArrayBuffer", g)
		r.protect(buffer, "transfer transferToFixedLength", g)
	}
	r.protect(buffer, "slice", r.integers(0, 1))
	for _, name := range view.GetOwnPropertyNames() {
		if strings.HasPrefix(name, "get") || strings.HasPrefix(name, "set") {
			r.protect(view, name, first)
		}
	}
}

// guardElementDescriptors gives an element's value to a descriptor that has none. goja
// would panic.
func (r *realm) guardElementDescriptors() {
	completed := func(array, key, descriptor goja.Value) goja.Value {
		given, ok := descriptor.(*goja.Object)
		i, err := strconv.ParseInt(key.String(), 10, 32)
		if _, symbol := key.(*goja.Symbol); !ok || symbol || err != nil || given.Get("value") != nil {
			return descriptor
		}
		full := r.vm.CreateObject(given)
		r.Put(full, "value", orUndefined(array.(*goja.Object).GetIdx(i)))
		return full
	}
	for _, owner := range []string{"Object", "Reflect"} {
		r.protect(r.lookUp(owner), "defineProperty", func(c goja.FunctionCall, next native) goja.Value {
			if isTypedArray(c.Argument(0)) {
				key := c.Argument(1).ToString()
				c = with(with(c, 1, key), 2, completed(c.Argument(0), key, c.Argument(2)))
			}
			return next(c)
		})
	}
	assign := r.builtin("Object", "assign")
	r.protect(r.lookUp("Object"), "defineProperties", func(c goja.FunctionCall, next native) goja.Value {
		if isTypedArray(c.Argument(0)) && !nullish(c.Argument(1)) {
			all := invoke(assign, r.vm.CreateObject(nil), c.Argument(1)).(*goja.Object)
			for _, key := range all.Keys() {
				r.Put(all, key, completed(c.Argument(0), r.String(key), all.Get(key)))
			}
			c = with(c, 1, all)
		}
		return next(c)
	})
}

// guardEncodings counts the work of hex and base64.
func (r *realm) guardEncodings() {
	bytes, prototype := r.lookUp("Uint8Array"), r.lookUp("Uint8Array", "prototype")
	r.protect(bytes, "fromBase64 fromHex", func(c goja.FunctionCall, next native) goja.Value {
		r.chargeText(c)
		decoded := next(c)
		r.listLength(decoded)
		return decoded
	})
	r.protect(prototype, "setFromBase64 setFromHex", before(r.chargeText))
	r.protect(prototype, "toBase64 toHex", before(func(c goja.FunctionCall) { r.chargeList(c.This) }))
}

// guardByteOrder keeps the buffer of a wide array out of scripts' hands.
func (r *realm) guardByteOrder(prototype *goja.Object) {
	r.protect(prototype, "subarray", func(c goja.FunctionCall, next native) goja.Value {
		r.sharingBuffer = true
		defer func() { r.sharingBuffer = false }()
		return next(c)
	})
	r.protect(r.vm.GlobalObject(), wideArrays, before(func(c goja.FunctionCall) {
		if isBuffer(c.Argument(0)) && !r.sharingBuffer {
			panic(r.vm.NewTypeError(byteOrderMessage))
		}
	}))
	r.fields.Intercept(r.accessor(prototype, "buffer", "get"), before(func(c goja.FunctionCall) {
		if t := c.This.ExportType(); t != nil && t.Kind() == reflect.Slice && t.Elem().Size() > 1 {
			panic(r.vm.NewTypeError(byteOrderMessage))
		}
	}).wrap)
}

// guardNarrowStores wraps each number that a built-in stores in a narrow array.
func (r *realm) guardNarrowStores(typed, prototype *goja.Object) {
	from, int32Array := typed.Get("from").Export().(native), r.lookUp("Int32Array")
	widened := func(arguments ...goja.Value) goja.Value {
		return from(goja.FunctionCall{This: int32Array, Arguments: arguments})
	}
	narrowly := func(i int, convert func(goja.Value) goja.Value) guard {
		return func(c goja.FunctionCall, next native) goja.Value {
			if isNarrow(c.This) {
				c = with(c, i, convert(c.Argument(i)))
			}
			return next(c)
		}
	}
	r.protect(prototype, "fill", narrowly(0, r.wrapped))
	r.protect(prototype, "with", narrowly(1, r.wrapped))
	r.protect(prototype, "set", narrowly(0, func(v goja.Value) goja.Value { return widened(v) }))
	r.protect(prototype, "map", narrowly(0, func(f goja.Value) goja.Value { return r.filtered(f, r.wrapped) }))
	r.protect(r.lookUp("DataView", "prototype"), "setInt8 setUint8 setInt16", func(c goja.FunctionCall, next native) goja.Value {
		return next(with(c, 1, r.wrapped(c.Argument(1))))
	})
	r.protect(r.vm.GlobalObject(), narrowArrays, func(c goja.FunctionCall, next native) goja.Value {
		if source, ok := c.Argument(0).(*goja.Object); ok && !isBuffer(source) {
			c = with(c, 0, widened(source))
		}
		return next(c)
	})
	makesNarrow := func(class goja.Value) bool {
		return isNarrow(must.Get(r.vm.New(class, r.vm.ToValue(0))))
	}
	r.protect(typed, "from", func(c goja.FunctionCall, next native) goja.Value {
		if makesNarrow(c.This) {
			c.Arguments = []goja.Value{widened(c.Arguments...)}
		}
		return next(c)
	})
	r.protect(typed, "of", func(c goja.FunctionCall, next native) goja.Value {
		if makesNarrow(c.This) {
			c.Arguments = slices.Clone(c.Arguments)
			for i, v := range c.Arguments {
				c.Arguments[i] = r.wrapped(v)
			}
		}
		return next(c)
	})
	byReflection := before(func(c goja.FunctionCall) {
		if isNarrow(c.Argument(0)) {
			panic(r.vm.NewTypeError("write to this typed array by index, or with its own methods"))
		}
	})
	r.protect(r.lookUp("Object"), "assign defineProperty defineProperties", byReflection)
	r.protect(r.lookUp("Reflect"), "set defineProperty", byReflection)
}

// storeTarget returns what rewritten code assigns to in o[key] = v: o itself or,
// for a narrow array, a proxy that wraps the number.
func (r *realm) storeTarget() native {
	var latest, proxy goja.Value
	traps := &goja.ProxyTrapConfig{
		SetIdx: func(array *goja.Object, i int, v, _ goja.Value) bool {
			must.Do(array.Set(strconv.Itoa(i), r.wrapped(v)))
			return true
		},
		Set: func(array *goja.Object, key string, v, _ goja.Value) bool {
			if isFarIndex(key) { // with a 64-bit int, that goes to SetIdx
				v = r.wrapped(v)
			}
			must.Do(array.Set(key, v))
			return true
		},
	}
	return func(c goja.FunctionCall) goja.Value {
		o := c.Argument(0)
		if !isNarrow(o) {
			return o
		}
		if o != latest {
			latest, proxy = o, r.vm.ToValue(r.vm.NewProxy(o.(*goja.Object), traps))
		}
		return proxy
	}
}

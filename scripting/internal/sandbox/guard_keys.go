package sandbox

import (
	"math"
	"reflect"
	"strconv"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

// goja puts a whole number that is used as a key into an int. Where that has 32 bits,
// a far key, one that does not fit, wraps round in a string and is a RangeError in
// a view. So a far key goes to goja as text, which means the same in the language.

func isFarKey(key goja.Value) bool {
	if goja.IsNumber(key) {
		return math.Abs(key.ToFloat()) > math.MaxInt32
	}
	text, ok := key.(goja.String)
	return ok && text.Length() >= 10 && text.CharAt(0) <= '9' && isFarIndex(text.String())
}

func mayBeFarKey(key goja.Value) bool {
	_, converts := key.(*goja.Object)
	return converts || isFarKey(key)
}

func isFarIndex(text string) bool {
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && (n > math.MaxInt32 || n < -math.MaxInt32) && strconv.FormatInt(n, 10) == text
}

func isTypedArray(v goja.Value) bool {
	o, ok := v.(*goja.Object)
	if !ok || o.ClassName() == "Array" {
		return false
	}
	t := o.ExportType()
	return t != nil && t.Kind() == reflect.Slice
}

// portableKey returns a key with the same meaning for the target, which may be nil.
func (r *realm) portableKey(target, key goja.Value) goja.Value {
	if o, ok := key.(*goja.Object); ok { // its conversion must still happen when goja asks
		delayed := r.vm.CreateObject(nil)
		must.Do(delayed.SetSymbol(goja.SymToPrimitive, func(goja.FunctionCall) goja.Value { return r.portableKey(target, o.ToString()) }))
		return delayed
	}
	switch {
	case !isFarKey(key):
		return key
	case isTypedArray(target): // as text it would skip the conversion of what is stored
		return r.vm.ToValue(farIndex)
	}
	return r.toString(key)
}

// bracketKey is what rewritten code calls with a key, after the target if it knows that.
func (r *realm) bracketKey(c goja.FunctionCall) goja.Value {
	if len(c.Arguments) == 1 {
		return r.portableKey(nil, c.Arguments[0])
	}
	return r.portableKey(c.Arguments[0], c.Arguments[1])
}

// guardKeys covers the built-ins that take a key.
func (r *realm) guardKeys() {
	second := func(c goja.FunctionCall, next native) goja.Value {
		if key := c.Argument(1); mayBeFarKey(key) {
			c = with(c, 1, r.portableKey(c.Argument(0), key))
		}
		return next(c)
	}
	r.protect(r.lookUp("Object"), "hasOwn defineProperty getOwnPropertyDescriptor", second)
	r.protect(r.lookUp("Reflect"), "get set has deleteProperty defineProperty getOwnPropertyDescriptor", second)
	r.protect(r.lookUp("Reflect"), "set", func(c goja.FunctionCall, next native) goja.Value {
		receiver, ok := c.Argument(3).(*goja.Object)
		if !ok || receiver.ExportType() != arrayViewType {
			return next(c)
		}
		key := c.Argument(1).ToString()
		if isFarKey(key) { // with a 32-bit int, goja would not ask the view
			viewOf(receiver).refuse(key.String())
		}
		return next(with(c, 1, key))
	})
	r.protect(r.objectPrototype, "hasOwnProperty propertyIsEnumerable", func(c goja.FunctionCall, next native) goja.Value {
		if key := c.Argument(0); mayBeFarKey(key) {
			c = with(c, 0, r.portableKey(c.This, key))
		}
		return next(c)
	})
}

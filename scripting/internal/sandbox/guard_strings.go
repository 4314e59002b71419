package sandbox

import (
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/toolchain"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// toString is the language's ToString, which refuses a symbol.
func (r *realm) toString(v goja.Value) goja.String {
	if s, ok := v.(goja.String); ok {
		return s
	}
	return r.concat(goja.FunctionCall{This: r.vm.ToValue(""), Arguments: []goja.Value{v}}).(goja.String)
}

func (r *realm) chargeText(c goja.FunctionCall) {
	if s, ok := c.Argument(0).(goja.String); ok {
		r.Charge(int64(s.Length() / engine.ItemsPerStep))
	}
}

// filledTemplate passes on the result of a template literal, which unlike + copies its parts.
func (r *realm) filledTemplate(c goja.FunctionCall) goja.Value {
	s := r.toString(c.Argument(0))
	r.CheckString(int64(s.Length()))
	r.Charge(int64(s.Length() / engine.ItemsPerStep))
	return s
}

// onText converts This once, and gives it to g.
func (r *realm) onText(g func(s goja.String, c goja.FunctionCall, next native) goja.Value) guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		if nullish(c.This) {
			return next(c)
		}
		s := r.toString(c.This)
		c.This = s
		return g(s, c, next)
	}
}

// tally returns a filter that converts the pieces of a string, and bounds their sum.
func (r *realm) tally() func(goja.Value) goja.Value {
	var total int64
	return func(v goja.Value) goja.Value {
		s := r.toString(v)
		total += int64(s.Length())
		r.CheckString(total)
		r.Charge(int64(s.Length() / engine.ItemsPerStep))
		return s
	}
}

func (r *realm) tallyArguments(c goja.FunctionCall, from int) goja.FunctionCall {
	add, pieces := r.tally(), make([]goja.Value, len(c.Arguments))
	for i, v := range c.Arguments {
		if pieces[i] = v; i >= from {
			pieces[i] = add(v)
		}
	}
	return goja.FunctionCall{This: c.This, Arguments: pieces}
}

func (r *realm) guardStrings() {
	prototype := r.lookUp("String", "prototype")
	making := func(length int64) {
		r.CheckString(length)
		r.Charge(length / engine.ItemsPerStep)
	}
	r.protect(prototype, "repeat", r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
		making(int64(s.Length()) * count(c.Argument(0)))
		return next(c)
	}))
	r.protect(prototype, "padStart padEnd", before(func(c goja.FunctionCall) { making(count(c.Argument(0))) }))
	r.protect(prototype, "concat", func(c goja.FunctionCall, next native) goja.Value { return next(r.tallyArguments(c, 0)) })
	r.protect(r.lookUp("String"), "raw", func(c goja.FunctionCall, next native) goja.Value {
		r.chargeList(c.Argument(0).ToObject(r.vm).Get("raw"))
		return next(r.tallyArguments(c, 1))
	})
	r.protect(prototype, "replace replaceAll", r.onText(r.replaceText))
	r.protect(prototype, "split", r.listing)
	r.protect(prototype, `includes indexOf lastIndexOf split replace replaceAll trim trimStart trimEnd isWellFormed toWellFormed
		toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize localeCompare`,
		r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
			r.Charge(int64(s.Length() / engine.ItemsPerStep))
			return next(c)
		}))
	r.protect(prototype, "at charAt charCodeAt codePointAt repeat padStart padEnd", r.integers(0))
	r.protect(prototype, "includes indexOf lastIndexOf startsWith endsWith", r.integers(1))
	r.protect(prototype, "slice substring substr", r.integers(0, 1))
	r.protect(prototype, "split", func(c goja.FunctionCall, next native) goja.Value {
		if !goja.IsUndefined(c.Argument(1)) {
			c = with(c, 1, r.vm.ToValue(min(dmath.Uint32(float(c, 1)), farIndex)))
		}
		return next(c)
	})
	r.guardLocales(prototype)
}

// replaceText bounds what replacing a plain string makes; see also [realm.guardRegExps].
func (r *realm) replaceText(s goja.String, c goja.FunctionCall, next native) goja.Value {
	if _, ok := c.Argument(0).(*goja.Object); ok {
		return next(c)
	}
	if _, ok := goja.AssertFunction(c.Argument(1)); ok {
		return next(with(c, 1, r.filtered(c.Argument(1), r.tally())))
	}
	sought, template := r.toString(c.Argument(0)), r.toString(c.Argument(1))
	r.CheckString(int64(strings.Count(s.String(), sought.String())) * expansion(template, s.Length(), sought.Length()))
	return next(with(c, 1, template))
}

// expansion bounds the length of a replacement once its $ patterns are filled in.
func expansion(template goja.String, text, match int) int64 {
	t := template.String()
	return int64(template.Length()) + int64(strings.Count(t, "$"))*int64(match) +
		int64(strings.Count(t, "$`")+strings.Count(t, "$'"))*int64(text)
}

func (r *realm) guardLocales(prototype *goja.Object) {
	only := func(s goja.String, allowed func(rune) bool) {
		for _, c := range s.String() {
			if !allowed(c) {
				panic(r.vm.NewTypeError("the result for %U would depend on the version of Unicode", c))
			}
		}
	}
	noLocale := func(locale ...goja.Value) {
		if !nullish(locale[0]) || !nullish(locale[1]) {
			panic(r.vm.NewTypeError("scripts have no locales; leave out the locale and the options"))
		}
	}
	r.protect(prototype, "toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize",
		r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
			only(s, func(c rune) bool { return !toolchain.DependsOnUnicode(c) })
			return next(c)
		}))
	r.protect(prototype, "toLocaleLowerCase toLocaleUpperCase", before(func(c goja.FunctionCall) { noLocale(c.Argument(0), nil) }))
	r.protect(prototype, "localeCompare", r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
		noLocale(c.Argument(1), c.Argument(2))
		other, ascii := r.toString(c.Argument(0)), func(c rune) bool { return c < utf8.RuneSelf }
		only(s, ascii)
		only(other, ascii)
		return next(with(c, 0, other))
	}))
	for _, owner := range []string{"Number", "BigInt"} {
		r.protect(r.lookUp(owner, "prototype"), "toLocaleString", r.refusing("scripts have no locales; use toString or toFixed"))
	}
}

package scripting

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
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
		r.charge(int64(s.Length() / itemsPerStep))
	}
}

// filledTemplate passes on the result of a template literal, which unlike + copies its parts.
func (r *realm) filledTemplate(c goja.FunctionCall) goja.Value {
	s := r.toString(c.Argument(0))
	r.checkString(int64(s.Length()))
	r.charge(int64(s.Length() / itemsPerStep))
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
		r.checkString(total)
		r.charge(int64(s.Length() / itemsPerStep))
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
		r.checkString(length)
		r.charge(length / itemsPerStep)
	}
	protect(prototype, "repeat", r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
		making(int64(s.Length()) * count(c.Argument(0)))
		return next(c)
	}))
	protect(prototype, "padStart padEnd", before(func(c goja.FunctionCall) { making(count(c.Argument(0))) }))
	protect(prototype, "concat", func(c goja.FunctionCall, next native) goja.Value { return next(r.tallyArguments(c, 0)) })
	protect(r.lookUp("String"), "raw", func(c goja.FunctionCall, next native) goja.Value {
		r.chargeList(c.Argument(0).ToObject(r.vm).Get("raw"))
		return next(r.tallyArguments(c, 1))
	})
	protect(prototype, "replace replaceAll", r.onText(r.replaceText))
	protect(prototype, "split", r.listing)
	protect(prototype, `includes indexOf lastIndexOf split replace replaceAll trim trimStart trimEnd isWellFormed toWellFormed
		toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize localeCompare`,
		r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
			r.charge(int64(s.Length() / itemsPerStep))
			return next(c)
		}))
	protect(prototype, "at charAt charCodeAt codePointAt repeat padStart padEnd", r.integers(0))
	protect(prototype, "includes indexOf lastIndexOf startsWith endsWith", r.integers(1))
	protect(prototype, "slice substring substr", r.integers(0, 1))
	protect(prototype, "split", func(c goja.FunctionCall, next native) goja.Value {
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
	r.checkString(int64(strings.Count(s.String(), sought.String())) * expansion(template, s.Length(), sought.Length()))
	return next(with(c, 1, template))
}

// expansion bounds the length of a replacement once its $ patterns are filled in.
func expansion(template goja.String, text, match int) int64 {
	t := template.String()
	return int64(template.Length()) + int64(strings.Count(t, "$"))*int64(match) +
		int64(strings.Count(t, "$`")+strings.Count(t, "$'"))*int64(text)
}

// settled lists characters whose cases and normal forms are the same in every
// version of Unicode that Go has shipped.
var settled = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x017f, Stride: 1}, // Latin
		{Lo: 0x01a0, Hi: 0x021b, Stride: 1}, // Vietnamese, Pinyin, Romanian
		{Lo: 0x0300, Hi: 0x034e, Stride: 1}, // accents
		{Lo: 0x0386, Hi: 0x03ce, Stride: 1}, // Greek
		{Lo: 0x0400, Hi: 0x045f, Stride: 1}, // Cyrillic
		{Lo: 0x0490, Hi: 0x04ff, Stride: 1}, // more Cyrillic
		{Lo: 0x05d0, Hi: 0x05ea, Stride: 1}, // Hebrew
		{Lo: 0x0620, Hi: 0x06ff, Stride: 1}, // Arabic
		{Lo: 0x0900, Hi: 0x097f, Stride: 1}, // Devanagari
		{Lo: 0x0e01, Hi: 0x0e3a, Stride: 1}, // Thai
		{Lo: 0x0e3f, Hi: 0x0e5b, Stride: 1},
		{Lo: 0x1e00, Hi: 0x1eff, Stride: 1}, // more Latin
		{Lo: 0x2000, Hi: 0x205f, Stride: 1}, // punctuation
		{Lo: 0x20a0, Hi: 0x20bf, Stride: 1}, // currencies
		{Lo: 0x2100, Hi: 0x23ff, Stride: 1}, // letterlike signs, arrows, mathematics
		{Lo: 0x2500, Hi: 0x27bf, Stride: 1}, // boxes, shapes, dingbats
		{Lo: 0x3000, Hi: 0x30ff, Stride: 1}, // kana
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, // ideographs
		{Lo: 0xac00, Hi: 0xd7a3, Stride: 1}, // Hangul
		{Lo: 0xfb00, Hi: 0xfb06, Stride: 1}, // ligatures
		{Lo: 0xfe0e, Hi: 0xfe0f, Stride: 1}, // emoji selectors
		{Lo: 0xff01, Hi: 0xff9f, Stride: 1}, // full and half widths
	},
	R32: []unicode.Range32{
		{Lo: 0x1f1e6, Hi: 0x1f1ff, Stride: 1}, // flags
		{Lo: 0x1f300, Hi: 0x1faff, Stride: 1}, // emoji
	},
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
	protect(prototype, "toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize",
		r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
			only(s, func(c rune) bool { return unicode.Is(settled, c) })
			return next(c)
		}))
	protect(prototype, "toLocaleLowerCase toLocaleUpperCase", before(func(c goja.FunctionCall) { noLocale(c.Argument(0), nil) }))
	protect(prototype, "localeCompare", r.onText(func(s goja.String, c goja.FunctionCall, next native) goja.Value {
		noLocale(c.Argument(1), c.Argument(2))
		other, ascii := r.toString(c.Argument(0)), func(c rune) bool { return c < utf8.RuneSelf }
		only(s, ascii)
		only(other, ascii)
		return next(with(c, 0, other))
	}))
	for _, owner := range []string{"Number", "BigInt"} {
		protect(r.lookUp(owner, "prototype"), "toLocaleString", r.refusing("scripts have no locales; use toString or toFixed"))
	}
}

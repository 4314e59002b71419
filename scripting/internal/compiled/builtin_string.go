package compiled

import (
	"github.com/dop251/goja"

	"math"
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/wtf8"
)

func (m *machine) installString() {
	m.stringProto = m.newPlain()
	statics, methods := m.class("String", m.stringProto, func(_ Value, args arguments) Value {
		if len(args) == 0 {
			return text("")
		}
		return m.toStringValue(args[0])
	}, nil)
	statics.method("fromCharCode", func(_ Value, args arguments) Value {
		units := make([]uint16, len(args))
		for i, v := range args {
			units[i] = uint16(dmath.Uint32(m.toNumber(v)))
		}
		return m.madeString(wtf8.FromUTF16(units))
	})
	statics.forward("fromCodePoint raw")
	methods.constant("length", integer(0))
	m.installStringParts(methods)
	m.installStringSearches(methods)
	methods.forward(`anchor at big blink bold codePointAt concat fixed fontcolor fontsize isWellFormed italics lastIndexOf link
		localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search small strike sub substr sup
		toLocaleLowerCase toLocaleUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart`)
	m.installRegExp()
}

// onString adds a method for a string whose arguments are primitives.
func (ns namespace) onString(name string, call nativeFunc) {
	ns.method(name, func(this Value, args arguments) Value {
		if !this.isString() || slices.ContainsFunc(args, func(v Value) bool { return !v.isPrimitive() }) {
			return empty
		}
		return call(this, args)
	})
}

func (m *machine) installStringParts(methods namespace) {
	itself := func(s Value, _ arguments) Value { return s }
	methods.onString("toString", itself)
	methods.onString("valueOf", itself)
	methods.onString("charAt", func(s Value, args arguments) Value {
		if i := m.toInteger(args.At(0)); i >= 0 && i < m.length(s) {
			return m.substring(s, i, i+1)
		}
		return text("")
	})
	methods.onString("charCodeAt", func(s Value, args arguments) Value {
		i := m.toInteger(args.At(0))
		if i < 0 || i >= m.length(s) {
			return number(math.NaN())
		}
		if units := m.units(s.text()); units != nil {
			return integer(int(units[i]))
		}
		return integer(int(s.text()[i]))
	})
	methods.onString("slice", func(s Value, args arguments) Value {
		n := m.length(s)
		start := within(m.toInteger(args.At(0)), n)
		return m.substring(s, start, max(within(m.integerOr(args.At(1), n), n), start))
	})
	methods.onString("substring", func(s Value, args arguments) Value {
		n := m.length(s)
		start, end := min(max(m.toInteger(args.At(0)), 0), n), min(max(m.integerOr(args.At(1), n), 0), n)
		return m.substring(s, min(start, end), max(start, end))
	})
	for i, name := range [...]string{"toLowerCase", "toUpperCase"} {
		change := [...]func(string) string{strings.ToLower, strings.ToUpper}[i]
		methods.onString(name, func(v Value, _ arguments) Value {
			s, ok := m.ascii(v)
			if !ok {
				return empty
			}
			m.chargeItems(len(s))
			return text(change(s))
		})
	}
}

// installStringSearches adds the methods that look for one ASCII string in the whole of another.
func (m *machine) installStringSearches(methods namespace) {
	search := func(name string, scans bool, call func(s, sought string) Value) {
		methods.onString(name, func(this Value, args arguments) Value {
			s, ok := m.ascii(this)
			sought, soughtOK := m.ascii(args.At(0))
			if !ok || !soughtOK || len(args) > 1 {
				return empty
			}
			if scans {
				m.chargeItems(len(s))
			}
			return call(s, sought)
		})
	}
	search("indexOf", true, func(s, sought string) Value { return integer(strings.Index(s, sought)) })
	search("includes", true, func(s, sought string) Value { return boolean(strings.Contains(s, sought)) })
	search("startsWith", false, func(s, sought string) Value { return boolean(strings.HasPrefix(s, sought)) })
	search("endsWith", false, func(s, sought string) Value { return boolean(strings.HasSuffix(s, sought)) })
	search("split", true, func(s, separator string) Value {
		a := m.newArray(0)
		for part := range strings.SplitSeq(s, separator) {
			if len(s) > shortString {
				part = strings.Clone(part)
			}
			a.elements = append(a.elements, text(part))
			m.CheckArray(int64(len(a.elements)))
		}
		m.Charge(int64(len(a.elements)))
		return a.value()
	})
}

func (m *machine) installRegExp() {
	m.regExpProto, m.regExpShape = m.newPlain(), m.extended(m.noKeys, "lastIndex", hidden|permanent)
	statics, methods := m.class("RegExp", m.regExpProto, nil, nil)
	statics.forward("escape")
	methods.forward("exec test toString")
	var compile *native
	compile = methods.method("compile", func(this Value, args arguments) Value {
		b := m.bridge()
		b.do(func() goja.Value {
			b.call(compile, this, args) // which refuses anything but a regular expression
			re := this.object().regExp()
			source, flags := b.Pattern(re.twin)
			m.barrier(&re.object, text(source))
			re.source, re.flags = source, flags
			return nil
		})
		return this
	})
	compile.free = true // goja counts it
	for name := range strings.FieldsSeq("dotAll flags global ignoreCase multiline source sticky unicode") {
		methods.getter(name, nil, nil)
	}
}

func (m *machine) newRegExp(source, flags string) *regExp {
	return &regExp{
		object: object{class: classRegExp, shape: m.regExpShape, proto: m.regExpProto, values: []Value{integer(0)}},
		source: source, flags: flags,
	}
}

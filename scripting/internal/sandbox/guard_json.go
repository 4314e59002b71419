package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/toolchain"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

func (r *realm) guardJSON(prelude *goja.Object) {
	// A reviver can deepen the value as it goes, so the walk is JavaScript, whose calls count.
	revive, _ := goja.AssertFunction(prelude.Get("revive"))
	r.protect(r.lookUp("JSON"), "parse", r.rewordingSyntaxErrors())
	r.protect(r.lookUp("JSON"), "rawJSON", func(c goja.FunctionCall, next native) goja.Value {
		text := r.toString(c.Argument(0))
		r.checkJSON(text.String())
		return invoke(next, text)
	})
	r.protect(r.lookUp("JSON"), "parse", func(c goja.FunctionCall, next native) goja.Value {
		text := r.toString(c.Argument(0))
		r.checkJSON(text.String())
		parsed := invoke(next, text)
		if exact, _ := r.Text(text); mayParseToSurrogate(exact) {
			r.Unpaid(func() { parsed = r.parseExactly(exact) })
		}
		if _, ok := goja.AssertFunction(c.Argument(1)); ok {
			return r.call(revive, parsed, c.Argument(1))
		}
		return parsed
	})
	r.protect(r.lookUp("JSON"), "stringify", func(c goja.FunctionCall, next native) goja.Value {
		indent := c.Argument(2)
		if o, ok := indent.(*goja.Object); goja.IsNumber(indent) || ok && o.ClassName() == "Number" {
			indent = r.vm.ToValue(min(count(indent), 10))
		}
		return invoke(next, c.Argument(0), r.function("", r.countingReplacer(c.Argument(1))), indent)
	})
}

// rewordingSyntaxErrors replaces the errors of goja's parser, whose words are those of
// the Go release. It is given only a string, so no script runs meanwhile.
func (r *realm) rewordingSyntaxErrors() guard {
	return func(c goja.FunctionCall, next native) goja.Value {
		defer func() {
			if thrown := recover(); thrown != nil {
				if o, ok := thrown.(*goja.Object); ok {
					must.Do(o.Set("message", whyNotJSON(c.Argument(0).String())))
				}
				panic(thrown)
			}
		}()
		return next(c)
	}
}

func whyNotJSON(text string) string {
	_, err := value.Parse(text)
	syntax, ok := errors.AsType[*value.SyntaxError](err)
	switch {
	case !ok:
		return "JSON has no comments, trailing commas or byte order mark"
	case strings.ContainsFunc(text, toolchain.DependsOnUnicode):
		// The message may quote a character, in a way that the Unicode tables decide.
		return fmt.Sprintf("line %d, column %d: this is not JSON", syntax.Line, syntax.Column)
	}
	return syntax.Error()
}

func (r *realm) checkJSON(text string) {
	r.Charge(int64(len(text) / engine.ItemsPerStep))
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
			r.CheckNesting("JSON values", depth)
		case c == ']' || c == '}':
			depth--
		case c == ',':
			r.Charge(1)
		}
	}
}

// countingReplacer does the work of the script's replacer, if it gave one, and
// measures each value on its way out.
func (r *realm) countingReplacer(own goja.Value) native {
	replace, _ := goja.AssertFunction(own)
	keys := r.allowedKeys(own)
	add := r.tally()
	var open []goja.Value
	originals := map[goja.Value]goja.Value{} // of what withExactKeys has made
	return func(c goja.FunctionCall) goja.Value {
		r.Charge(1)
		v := c.Argument(1)
		if replace != nil {
			v = must.Get(replace(cmp.Or(originals[c.This], c.This), c.Arguments...))
		}
		for len(open) > 0 && open[len(open)-1] != c.This {
			open = open[:len(open)-1]
		}
		add(c.Argument(0))
		r.Charge(int64(len(open) / 4)) // for the indent, and goja's search for cycles
		switch o := v.(type) {
		case goja.String:
			add(o)
		case *goja.Object:
			if invoke(r.isArray, o).ToBoolean() {
				r.listLength(o)
			} else if keys != nil && o.ClassName() == "Object" {
				v = r.vm.NewDynamicObject(&selection{o, keys})
			} else if exact := r.withExactKeys(o); exact != nil {
				v, originals[exact] = exact, o
				if i := slices.IndexFunc(open, func(outer goja.Value) bool { return originals[outer] == o }); i >= 0 {
					v = open[i] // so that goja finds the cycle
				}
			}
			open = append(open, v)
			r.CheckNesting("JSON values", len(open))
		}
		return v
	}
}

// withExactKeys returns an object that reads the members of o, if o is a stand-in with an
// unpaired surrogate in a key, which goja would replace. Otherwise it returns nil.
func (r *realm) withExactKeys(o *goja.Object) *goja.Object {
	if r.standIn == nil || o.ExportType() != r.standIn {
		return nil
	}
	members := o.Export().(goja.DynamicObject)
	keys := members.Keys()
	if !slices.ContainsFunc(keys, mayHoldSurrogate) {
		return nil
	}
	exact := r.vm.CreateObject(nil)
	r.Unpaid(func() {
		for _, key := range keys {
			get := r.vm.ToValue(func(goja.FunctionCall) goja.Value { return orUndefined(members.Get(key)) })
			invoke(r.defineProperty, exact, r.String(key), r.object(member{"get", get}, member{"enumerable", r.vm.ToValue(true)}))
		}
	})
	return exact
}

// allowedKeys returns the keys that a replacer lists, or nil if it is no array.
func (r *realm) allowedKeys(replacer goja.Value) []string {
	if !invoke(r.isArray, replacer).ToBoolean() {
		return nil
	}
	keys := []string{}
	for i := range r.listLength(replacer) {
		r.Charge(int64(1 + len(keys)/engine.ItemsPerStep))
		key := replacer.(*goja.Object).GetIdx(i)
		if key != nil && (goja.IsString(key) || goja.IsNumber(key)) && !slices.Contains(keys, key.String()) {
			keys = append(keys, key.String())
		}
	}
	return keys
}

// A selection shows JSON.stringify some members of an object, in a given order.
type selection struct {
	of   *goja.Object
	keys []string
}

func (s selection) Keys() []string            { return s.keys }
func (s selection) Has(key string) bool       { return slices.Contains(s.keys, key) }
func (s selection) Get(key string) goja.Value { return s.of.Get(key) }
func (selection) Set(string, goja.Value) bool { return false }
func (selection) Delete(string) bool          { return false }

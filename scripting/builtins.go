package scripting

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

// exposed lists the globals that scripts get from goja. A list of what is
// allowed keeps out any global that a later goja adds.
const exposed = `Object Function Array String Number Boolean BigInt Symbol RegExp JSON Reflect Proxy
	Map Set WeakMap WeakSet Iterator
	Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
	NaN Infinity undefined isNaN isFinite parseInt parseFloat
	decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape
	ArrayBuffer DataView ` + byteArrays + " " + wideArrays

const preludeName = "<engine>"

// The prelude holds what only syntax can reach: operators, and samples of the
// objects whose prototypes no global leads to.
const preludeSource = `({
	numeric: (x) => -(-x),
	bigPow: (x, y) => x ** y,
	generatorFunction: (function* () {}).constructor,
	revive(parsed, reviver) {
		const walk = (holder, key) => {
			const v = holder[key];
			if (Object(v) === v) {
				for (const k of Array.isArray(v) ? Array.from(v.keys(), String) : Object.keys(v)) {
					const value = walk(v, k);
					if (value === undefined) Reflect.deleteProperty(v, k);
					else Reflect.defineProperty(v, k, { value, writable: true, enumerable: true, configurable: true });
				}
			}
			return Reflect.apply(reviver, holder, [key, v]);
		};
		return walk({ '': parsed }, '');
	},
	samples: [
		[].values(), ''[Symbol.iterator](), new Map().values(), new Set().values(), 'a'.matchAll(/a/g),
		[].values().drop(0), Iterator.from({ next() {} }), Iterator.concat(), Iterator.zip([]),
		Object.getPrototypeOf(function* () {}), Object.getOwnPropertyDescriptor((function () { return arguments })(), 'callee').get,
	],
})`

func (r *realm) installBuiltins(prelude *goja.Object) {
	for name := range strings.FieldsSeq(exposed) {
		r.globals = append(r.globals, member{name, r.vm.Get(name)})
	}
	maths := r.newMath()
	r.globals = append(r.globals, member{"Math", maths})
	for _, name := range []string{"Date", "Intl", "Promise"} {
		r.globals = append(r.globals, member{name, goja.Undefined()})
	}
	r.hidden = []goja.Value{
		r.function("", r.step),
		r.function("**", r.powOperator(prelude)),
		r.function("", r.caught),
		r.function("", func(c goja.FunctionCall) goja.Value { return r.measured(c.Argument(0)) }),
		r.function("", r.filledTemplate),
		r.function("", r.shiftCount(prelude)),
		r.function("", r.storeTarget()),
		r.function("", unpacked),
		r.function("", r.bracketKey),
	}

	f := r.newFreezer()
	r.disguiseViews()
	r.guardKeys()
	r.guardNumbers()
	r.guardStrings()
	r.guardArrays()
	r.guardSets()
	r.guardRegExps()
	r.guardJSON(prelude)
	r.guardObjects(prelude.Get("generatorFunction").(*goja.Object))
	r.guardBuffers()
	f.allowOverrides()
	f.spare(maths)
	for _, v := range f.behindGetters {
		f.freeze(v)
	}
	f.freeze(prelude.Get("samples"))
	for _, global := range r.globals {
		f.freeze(global.value)
	}
}

// newGlobal returns the global object of one script.
func (r *realm) newGlobal(own ...member) *goja.Object {
	global := r.object(own...)
	for _, m := range r.globals {
		must.Do(global.DefineDataProperty(m.name, m.value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	must.Do(global.DefineDataProperty("globalThis", global, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	api := r.function("api", func(goja.FunctionCall) goja.Value {
		panic(r.vm.NewTypeError("there is no api object; the verbs are in molen"))
	})
	must.Do(global.DefineAccessorProperty("api", api, nil, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return global
}

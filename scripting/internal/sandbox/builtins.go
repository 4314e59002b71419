package sandbox

import (
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
)

// exposed lists the globals that scripts get from goja. A list of what is
// allowed keeps out any global that a later goja adds.
const exposed = `Object Function Array String Number Boolean BigInt Symbol RegExp JSON Reflect Proxy
	Map Set WeakMap WeakSet Iterator
	Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
	NaN Infinity undefined isNaN isFinite parseInt parseFloat
	decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape
	ArrayBuffer DataView ` + byteArrays + " " + wideArrays

var compiledPrelude = sync.OnceValue(func() *goja.Program { return goja.MustCompile("<engine>", preludeSource, true) })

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
	maths := r.newMath(engine.ScriptMath)
	r.globals = append(r.globals, member{"Math", maths}, r.structuredClone())
	for _, name := range []string{"Date", "Intl", "Promise"} {
		r.globals = append(r.globals, member{name, goja.Undefined()})
	}
	r.helpers = source.Helpers{
		Step: r.function("", func(goja.FunctionCall) goja.Value {
			r.Charge(1)
			return nil
		}),
		Pow:    r.function("**", r.powOperator(prelude)),
		Caught: r.function("", r.caught),
		Size:   r.function("", func(c goja.FunctionCall) goja.Value { return r.measured(c.Argument(0)) }),
		Text:   r.function("", r.filledTemplate),
		Shift:  r.function("", r.shiftCount(prelude)),
		Store:  r.function("", r.storeTarget()),
		Rows:   r.function("", r.reusingRows),
		Key:    r.function("", r.bracketKey),
		Method: r.function("", r.withThis),
		Listed: r.function("", r.beforeForIn),
		This:   r.function("", func(c goja.FunctionCall) goja.Value { return r.fields.Unwrapped(c.Argument(0)) }),
	}
	r.queryPrototype = r.newQueryPrototype()

	f := r.newFreezer()
	r.guardEquality()
	r.guardHoles()
	r.guardViews()
	r.guardKeys()
	r.guardNumbers()
	r.guardStrings()
	r.guardArrays()
	r.guardSets()
	r.guardRegExps()
	r.guardJSON(prelude)
	r.guardObjects(prelude.Get("generatorFunction").(*goja.Object))
	r.guardBuffers()
	r.guardWeakCollections()
	r.builtins = f.seen
	f.allowOverrides()
	f.freezeUngated(maths)
	for _, v := range f.behindGetters {
		f.freeze(v)
	}
	f.freeze(prelude.Get("samples"))
	for _, global := range r.globals {
		f.freeze(global.value)
	}
}

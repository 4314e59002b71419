package scripting

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/value"
)

// runTopLevels runs the modules of s, each after its imports, and then s itself.
// They share its global object, and nothing with another script's copies.
func (r *realm) runTopLevels(s *script) {
	exports := map[*source]goja.Value{}
	for _, m := range s.modules {
		if m.data.Defined() {
			exports[m] = r.dataExports(m.data)
		} else {
			exports[m] = r.runTopLevel(m, s.global, exports)
		}
	}
	r.runTopLevel(s.source, s.global, exports)
}

// runTopLevel returns what s exports.
func (r *realm) runTopLevel(s *source, global *goja.Object, exports map[*source]goja.Value) goja.Value {
	wrapped, err := r.vm.RunProgram(s.code)
	must.Do(err)
	body, _ := goja.AssertFunction(wrapped)
	arguments := slices.Clone(r.hidden)
	for _, name := range pinnedGlobals {
		arguments = append(arguments, global.Get(string(name)))
	}
	given := make([]any, len(s.requests))
	for i, request := range s.requests {
		given[i] = exports[request.target]
	}
	links := r.vm.NewArray(given...)
	r.put(links, "exports", r.noExports())
	if s.module {
		arguments = append(arguments, links)
	}
	r.call(body, arguments...)
	return links.Get("exports")
}

// noExports returns the exports of a module that has none.
func (r *realm) noExports() *goja.Object {
	o := r.vm.NewObject()
	must.Do(o.DefineDataProperty("__esModule", r.vm.ToValue(true), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return o
}

func (r *realm) dataExports(data value.Value) goja.Value {
	exports, whole := r.noExports(), r.ordinary(data)
	if o, ok := whole.(*goja.Object); ok && data.Kind() == value.KindObject {
		for _, key := range o.Keys() {
			if key != "__esModule" {
				r.put(exports, key, o.Get(key))
			}
		}
	}
	r.put(exports, "default", whole)
	return exports
}

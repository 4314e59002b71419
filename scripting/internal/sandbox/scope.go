package sandbox

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// A scope is one script in a realm, with a global object of its own.
type scope struct {
	realm  *realm
	id     string
	code   *source.File
	global *goja.Object
	savedScope
}

func (r *realm) NewScope(id string, code *source.File, globals ...engine.Member[Value]) engine.Scope {
	isProbe := func(m engine.Member[Value]) bool { return m.Name == source.Probe }
	global := r.extensible(slices.DeleteFunc(slices.Clone(globals), isProbe))
	if i := slices.IndexFunc(globals, isProbe); i >= 0 { // it is not enumerable
		must.Do(global.DefineDataProperty(source.Probe, globals[i].Value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	for _, m := range r.globals {
		replaced := slices.ContainsFunc(globals, func(given engine.Member[Value]) bool { return given.Name == m.name })
		if !replaced && (code != nil && code.BuiltIn || !slices.Contains(strings.Fields(floatArrays), m.name)) {
			must.Do(global.DefineDataProperty(m.name, m.value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		}
	}
	must.Do(global.DefineDataProperty("globalThis", global, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	api := r.function("api", func(goja.FunctionCall) goja.Value {
		panic(r.vm.NewTypeError("there is no api object; the verbs are in molen"))
	})
	must.Do(global.DefineAccessorProperty("api", api, nil, goja.FLAG_FALSE, goja.FLAG_FALSE))
	s := &scope{realm: r, id: id, code: code, global: global, savedScope: savedScope{
		loading:      true,
		givenGlobals: map[unistring.String]bool{},
	}}
	for _, name := range global.GetOwnPropertyNames() {
		s.givenGlobals[unistring.String(name)] = true
	}
	return s
}

func (r *realm) Global(name string) Value { return r.running.global.Get(name) }

func (s *scope) Enter(task func()) error {
	r := s.realm
	if r.memory.period != r.Meter.Period && r.running == nil {
		if err := r.checkLastResort(); err != nil {
			return &engine.Failure{Script: s.id, Cause: err}
		}
	}
	err := s.enterUnwatched(task)
	s.loading = s.loading && r.running != nil
	if err == nil && r.running == nil {
		if err := r.checkMemory(); err != nil {
			return &engine.Failure{Script: s.id, Cause: err}
		}
	}
	return err
}

func (s *scope) enterUnwatched(task func()) error {
	r := s.realm
	if r.Halted != nil {
		return r.Halted
	}
	defer r.leave(r.running, r.subject, r.Begin(&r.hooks))
	r.running, r.subject = s, nil
	r.vm.SetGlobalObject(s.global)
	if err := r.try(task); err != nil || r.Halted != nil {
		return r.explain(err)
	}
	return nil
}

func (r *realm) leave(outer *scope, subject goja.Value, entry engine.Entry) {
	r.running, r.subject = outer, subject
	r.End(entry)
	if outer != nil {
		r.vm.SetGlobalObject(outer.global)
	} else {
		r.vm.ClearInterrupt()
	}
}

// spend charges for Go code, and halts the script whether or not that code passes the error on.
func (r *realm) spend(steps int64) error {
	err := r.Spend(steps)
	if err != nil {
		r.markHalted(err, r.vm.CaptureCallStack(0, nil))
	}
	return err
}

func (s *scope) RunTopLevel() {
	files := len(s.code.Files())
	s.tops, s.documents = make([]*goja.Object, files), make([]goja.Value, files)
	exports := map[*source.File]goja.Value{}
	for i, m := range s.code.Modules {
		if m.Data.Defined() {
			exports[m] = s.realm.dataExports(m.Data)
			s.documents[i+1] = exports[m].(*goja.Object).Get("default")
		} else {
			exports[m] = s.run(i+1, m, exports)
		}
	}
	s.run(0, s.code, exports)
}

// run runs the top level of one file, and returns what it exports.
func (s *scope) run(index int, file *source.File, exports map[*source.File]goja.Value) goja.Value {
	r := s.realm
	body, _ := goja.AssertFunction(must.Get(r.vm.RunProgram(file.Code)))
	var imported []any
	for _, target := range file.Requested() {
		imported = append(imported, exports[target])
	}
	links := r.vm.NewArray(imported...)
	r.Put(links, "exports", r.noExports())
	s.tops[index] = r.call(body, r.helpers.Arguments(file, s.global, links)...).(*goja.Object)
	if !file.BuiltIn {
		return links.Get("exports")
	}
	getters, fixed := links.Get("exports").(*goja.Object), r.noExports() // its exports never change
	for _, key := range getters.Keys() {
		r.Put(fixed, key, getters.Get(key))
	}
	return r.frozen(fixed)
}

// noExports returns the exports of a module that has none.
func (r *realm) noExports() *goja.Object {
	o := r.vm.NewObject()
	must.Do(o.DefineDataProperty("__esModule", r.vm.ToValue(true), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return o
}

func (r *realm) dataExports(data value.Value) goja.Value {
	exports, whole := r.noExports(), r.Copy(data)
	if o, ok := whole.(*goja.Object); ok && data.Kind() == value.KindObject {
		for _, key := range o.Keys() {
			if key != "__esModule" {
				r.Put(exports, key, o.Get(key))
			}
		}
	}
	r.Put(exports, "default", whole)
	return exports
}

package scripting

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/value"
)

// A script is a compiled script as loaded into one world.
type script struct {
	*compiledScript
	global *goja.Object

	state     value.Value // undefined until written
	stateView goja.Value  // nil until read

	handlers int // registered so far
}

// enter runs task as s: with its global object and its state. It returns a
// *failure, and may be called again from inside task.
func (r *realm) enter(s *script, task func()) error {
	if r.halted != nil {
		return r.halted
	}
	defer r.leave(r.running)
	r.running = s
	r.vm.SetGlobalObject(s.global)
	if err := r.try(task); err != nil || r.halted != nil {
		return r.explain(err)
	}
	return nil
}

func (r *realm) leave(outer *script) {
	r.running = outer
	if outer != nil {
		r.vm.SetGlobalObject(outer.global)
	} else if r.halted != nil {
		r.halted = nil
		r.vm.ClearInterrupt()
	}
}

// evaluate runs the top level of s, and then its setup function if it set one.
func (r *realm) evaluate(s *script, molen *goja.Object, console *goja.Object) error {
	config := r.solid(s.Config)
	s.global = r.newGlobal(member{"molen", molen}, member{"config", config}, member{"console", console})
	return r.enter(s, func() {
		wrapped, err := r.vm.RunProgram(s.code)
		must(err)
		body, _ := goja.AssertFunction(wrapped)
		arguments := slices.Clone(r.hidden)
		for _, name := range pinnedGlobals {
			arguments = append(arguments, s.global.Get(string(name)))
		}
		r.call(body, arguments...)
		if setup, ok := goja.AssertFunction(s.global.Get("setup")); ok {
			r.call(setup, molen, config)
		}
	})
}

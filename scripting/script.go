package scripting

import (
	linked "container/list"
	"github.com/dop251/goja"

	"github.com/molen-sim/molen/value"
)

// A script is a compiled script as loaded into one world.
type script struct {
	*compiledScript
	global *goja.Object
	*memory

	handlers      int         // registered so far
	subscriptions linked.List // of *subscription
}

// A memory is a script's state, which all its versions share.
type memory struct {
	state     value.Value // undefined until written
	stateView goja.Value  // nil until read
}

// enter runs task as s: with its global object and its state. It returns a
// *failure, and may be called again from inside task.
func (r *realm) enter(s *script, task func()) error {
	if r.halted != nil {
		return r.halted
	}
	defer r.leave(r.running, r.subject)
	if r.running == nil {
		r.meter.Pay = r.pay
	}
	r.running, r.subject = s, nil
	r.vm.SetGlobalObject(s.global)
	if err := r.try(task); err != nil || r.halted != nil {
		return r.explain(err)
	}
	return nil
}

func (r *realm) leave(outer *script, subject goja.Value) {
	r.running, r.subject = outer, subject
	if outer != nil {
		r.vm.SetGlobalObject(outer.global)
		return
	}
	r.meter.Pay = nil
	if r.halted != nil {
		r.halted = nil
		r.vm.ClearInterrupt()
	}
}

// evaluate runs the top level of s, and then its setup function if it set one.
func (r *realm) evaluate(s *script, molen *goja.Object, console *goja.Object) error {
	config := r.solid(s.Config)
	s.global = r.newGlobal(member{"molen", molen}, member{"config", config}, member{"console", console})
	return r.enter(s, func() {
		r.runTopLevels(s)
		if setup, ok := goja.AssertFunction(s.global.Get("setup")); ok {
			r.call(setup, molen, config)
		}
	})
}

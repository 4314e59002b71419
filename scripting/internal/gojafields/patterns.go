package gojafields

import (
	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

func (l *Layout) findRestSource(f *finder, vm *goja.Runtime) {
	sample := must.Get(vm.RunString("(({ p, ...rest }) => p)({ get p() { return this } })")).(*goja.Object)
	l.restSource = implementationOf(sample).methods
	locate(f, &l.wrapped, f.named(typeOf(sample), "destructKeyedSource"), "wrapped")
}

// Unwrapped returns the value behind the wrapper that a pattern with a rest reads from, and
// any other value as it is.
func (l *Layout) Unwrapped(v goja.Value) goja.Value {
	if o, ok := v.(*goja.Object); ok && implementationOf(o).methods == l.restSource {
		return *l.wrapped.in(implementationOf(o).data)
	}
	return v
}

package scripting

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// watchers are the tools that follow the scripts through tooling.Scripts, which the host
// implements. While there are none, no verb asks its engine for a place.
type watchers struct {
	calls    []*watcher[tooldata.Call] // replaced, never changed
	handlers []*watcher[tooldata.Registration]
}

// A watcher is told when something begins and when it ends.
type watcher[T any] struct {
	begin func(T)
	end   func()
}

func (h *host) WatchCalls(begin func(tooldata.Call), end func()) (stop func()) {
	added := &watcher[tooldata.Call]{begin, end}
	h.watch.calls = append(slices.Clone(h.watch.calls), added)
	return func() {
		h.watch.calls = slices.DeleteFunc(slices.Clone(h.watch.calls), func(w *watcher[tooldata.Call]) bool { return w == added })
	}
}

func (h *host) WatchHandlers(begin func(tooldata.Registration), end func()) {
	h.watch.handlers = append(h.watch.handlers, &watcher[tooldata.Registration]{begin, end})
}

func (h *host) ScriptState() value.Value { return h.saveStates() }

// tellBegun suspends the meter, since peers differ in their watchers.
func tellBegun[T any](h *host, list []*watcher[T], what T) {
	pay := h.Meter.Suspend()
	for _, w := range list {
		w.begin(what)
	}
	h.Meter.Pay = pay
}

func tellEnded[T any](h *host, list []*watcher[T]) {
	pay := h.Meter.Suspend()
	for _, w := range slices.Backward(list) {
		w.end()
	}
	h.Meter.Pay = pay
}

// line returns the file:line of the verb call in progress, or "".
func (h *host) line() string {
	place := h.running.scope.Place()
	return place[:max(strings.LastIndexByte(place, ':'), 0)]
}

// callWatched calls a verb that may change something, while there are watchers.
func (v *verbs[V]) callWatched(verb string, f engine.Func[V], args engine.Args[V]) V {
	call := tooldata.Call{At: v.line()}
	switch verb {
	case "rng":
		call.Effect = tooldata.OnlyDraws
	case "spawn", "spawnRaw", "spawnType", "destroy", "remove":
		call.Effect = tooldata.Structure
	case "setState", "patchState":
		call.Effect, call.Component = tooldata.OneComponent, kernel.ScriptsProvider
	case "set", "patch":
		call.Effect = tooldata.OnlyDraws // without an id the verb fails
		if call.Entity, _ = v.js.Text(args.At(0)); call.Entity != "" {
			call.Effect = tooldata.OneComponent
			call.Component, _ = v.js.Text(args.At(1))
		}
	}
	tellBegun(v.host, v.watch.calls, call)
	defer tellEnded(v.host, v.watch.calls)
	return f(args)
}

// drawing is method for those of ctx.rng that draw.
func (v *verbs[V]) drawing(name string, f engine.Func[V]) engine.Member[V] {
	return v.method(name, func(args engine.Args[V]) V {
		if len(v.watch.calls) > 0 {
			return v.callWatched("rng", f, args)
		}
		return f(args)
	})
}

// watchable wraps the handler that the running script is registering. A profile starts
// after loading, so the line of a handler that is registered by then is always noted.
func (v *verbs[V]) watchable(handler tooldata.Handler, call func(...V)) func(...V) {
	registration := tooldata.Registration{Handler: handler}
	if v.running != nil && (!v.live || len(v.watch.handlers) > 0) {
		registration.At = v.line()
	}
	return func(arguments ...V) {
		if list := v.watch.handlers; len(list) > 0 {
			tellBegun(v.host, list, registration)
			defer tellEnded(v.host, list)
		}
		call(arguments...)
	}
}

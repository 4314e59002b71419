package scripting

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// A tickHandler is called in every tick.
type tickHandler struct{ run func(*kernel.Tick) error }

func (v *verbs[V]) on(args engine.Args[V]) V {
	return v.register("on", v.stringArgument("on", args.At(0), "an event type"), args.At(1))
}

func (v *verbs[V]) onCommand(args engine.Args[V]) V {
	return v.register("onCommand", v.stringArgument("onCommand", args.At(0), "a command type"), args.At(1))
}

func (v *verbs[V]) attacher(sub *subscription, call func(...V)) subscribe {
	switch sub.verb {
	case "onCommand":
		return v.commandAttacher(sub.owner, sub.eventType, call)
	case "listen":
		return v.listenerAttacher(sub.owner, sub.eventType, call)
	case "addSystem":
		return v.systemAttacher(sub.owner, sub.eventType, call)
	}
	return v.eventAttacher(sub.owner, sub.eventType, call)
}

func (v *verbs[V]) eventAttacher(owner *script, eventType string, call func(...V)) subscribe {
	call = v.watchable(tooldata.Handler{Script: owner.ID, Event: eventType}, call)
	return func() (func(), error) {
		if eventType == "tick" {
			tick := func() { call(v.js.View(value.Null()), v.tickContext()) }
			return v.onTick(&tickHandler{func(*kernel.Tick) error { return v.run(owner, tick) }}), nil
		}
		markRun := v.tools.CoverHandler(tooldata.Handler{Script: owner.ID, Event: eventType})
		return v.world.On(eventType, func(event *kernel.Event) error {
			markRun()
			return v.run(owner, func() { call(v.share("on", &event.Payload), v.tickContext()) })
		}), nil
	}
}

func (h *host) onTick(handler *tickHandler) (stop func()) {
	h.ticking = append(h.ticking, handler)
	return func() {
		h.ticking = slices.DeleteFunc(slices.Clone(h.ticking), func(other *tickHandler) bool { return other == handler })
	}
}

func (h *host) runTickHandlers(t *kernel.Tick) error {
	h.history.reached = max(h.history.reached, h.world.Tick()+1)
	if h.world.Tick()%ticksPerSweep == 0 {
		for _, k := range h.keepers {
			k.sweepViews()
		}
	}
	for _, handler := range h.ticking {
		if err := handler.run(t); err != nil {
			return err
		}
	}
	return nil
}

func (v *verbs[V]) commandAttacher(owner *script, commandType string, call func(...V)) subscribe {
	call = v.watchable(tooldata.Handler{Script: owner.ID, Command: commandType}, call)
	return func() (func(), error) {
		var markRun func()
		stop, err := v.tools.OnCommand(commandType, func(_ *kernel.Tick, d *kernel.Delivery) error {
			markRun()
			return v.run(owner, func() {
				envelope := d.Command
				envelope.Payload = value.Null()
				payload, command := v.share("onCommand", &d.Payload), v.js.Copy(envelope.JSON())
				v.js.Put(command, "payload", payload)
				call(payload, v.tickContext(), command)
			})
		})
		if err == nil {
			markRun = v.tools.CoverHandler(tooldata.Handler{Script: owner.ID, Command: commandType})
		}
		return stop, err
	}
}

func (v *verbs[V]) handlerArgument(verb string, argument V) func(...V) {
	call, ok := v.js.Callback(argument)
	if !ok {
		v.refuseArgument(verb, "a function as the handler", argument)
	}
	return call
}

// run is the one way from the world into a script's handler.
func (h *host) run(owner *script, call func()) error {
	scope := h.enterScope(owner.ID)
	defer h.tools.Leave(scope)
	if err := h.enter(owner, call); err != nil || h.running != nil {
		return err
	}
	return h.checkData(owner)
}

// enterScope begins a handler of a script, and returns the scope to leave after it.
func (h *host) enterScope(id string) kernel.Scope {
	if h.tick != h.world.Tick() {
		h.beginTick()
	}
	scope := kernel.Scope{Kind: kernel.ScopeScript, Name: id}
	h.tools.Enter(scope)
	return scope
}

// tickContext returns the ctx that handlers receive.
func (v *verbs[V]) tickContext() V {
	if v.context == nil {
		v.context = new(v.js.Object(member("tick", v.number(float64(v.tick))), member("dt", v.number(v.world.Dt())), member("rng", v.rng)))
	}
	return *v.context
}

func (v *verbs[V]) newRNG() V {
	rand := v.world.Rand()
	return v.js.Object(
		v.drawing("next", v.draw),
		v.drawing("int", func(args engine.Args[V]) V {
			n := v.js.Number(args.At(0)) // first, since its conversion may draw too
			return v.number(dmath.Floor(float64(rand.Next() * n)))
		}),
		v.drawing("range", func(args engine.Args[V]) V {
			return v.number(rand.Range(v.js.Number(args.At(0)), v.js.Number(args.At(1))))
		}),
		v.method("save", func(engine.Args[V]) V { return v.js.Copy(v.tools.RandJSON()) }),
	)
}

func (v *verbs[V]) draw(engine.Args[V]) V { return v.number(v.world.Rand().Next()) }

package scripting

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// A tickHandler is a script's function that is called in every tick.
type tickHandler struct {
	owner *script
	call  func()
}

// A subscribe attaches a handler, and returns what detaches it.
type subscribe func() (stop func(), err error)

// A subscription is a handler's place among the world's.
type subscription struct {
	attach  subscribe // nil once cancelled
	stop    func()    // nil unless attached
	handler any       // the engine's function
}

func (s *subscription) cancel() {
	if s.stop != nil {
		s.stop()
	}
	*s = subscription{}
}

type subscriptions struct {
	live    bool            // no script is loading
	waiting []*subscription // registered while loading, and attached when that ends
	ticking []*tickHandler  // only appended to or replaced, so that a step can keep its list
}

func (v *verbs[V]) on(args engine.Args[V]) V {
	eventType, call, owner := v.stringArgument("on", args.At(0), "an event type"), v.handlerArgument("on", args.At(1)), v.running
	call = v.watchable(tooldata.Handler{Script: owner.ID, Event: eventType}, call)
	return v.register("on", args.At(1), func() (func(), error) {
		if eventType == "tick" {
			return v.onTick(&tickHandler{owner, func() { call(v.js.View(value.Null()), v.tickContext()) }}), nil
		}
		markRun := v.tools.CoverHandler(tooldata.Handler{Script: owner.ID, Event: eventType})
		return v.world.On(eventType, func(event *kernel.Event) error {
			markRun()
			return v.run(owner, func() { call(v.share("on", &event.Payload), v.tickContext()) })
		}), nil
	})
}

func (h *host) onTick(handler *tickHandler) (stop func()) {
	h.ticking = append(h.ticking, handler)
	return func() {
		h.ticking = slices.DeleteFunc(slices.Clone(h.ticking), func(other *tickHandler) bool { return other == handler })
	}
}

func (h *host) runTickHandlers(*kernel.Tick) error {
	h.history.reached = max(h.history.reached, h.world.Tick()+1)
	for _, handler := range h.ticking {
		if err := h.run(handler.owner, handler.call); err != nil {
			return err
		}
	}
	return nil
}

func (v *verbs[V]) onCommand(args engine.Args[V]) V {
	commandType, call, owner := v.stringArgument("onCommand", args.At(0), "a command type"), v.handlerArgument("onCommand", args.At(1)), v.running
	call = v.watchable(tooldata.Handler{Script: owner.ID, Command: commandType}, call)
	return v.register("onCommand", args.At(1), func() (func(), error) {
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
	})
}

func (v *verbs[V]) handlerArgument(verb string, argument V) func(...V) {
	call, ok := v.js.Callback(argument)
	if !ok {
		v.refuseArgument(verb, "a function as the handler", argument)
	}
	return call
}

// register subscribes, now or when loading ends, and returns the function that
// the script unsubscribes with.
func (v *verbs[V]) register(verb string, handler V, attach subscribe) V {
	v.Charge(stepsPerHandler)
	stop, err := attach()
	v.js.Check(verb, err)
	owner, whileLoading := v.running, !v.live
	owner.handlers++
	sub := &subscription{attach: attach, stop: stop, handler: handler}
	place := owner.subscriptions.PushBack(sub)
	if whileLoading {
		stop() // it was only to see that it can be done
		sub.stop, v.waiting = nil, append(v.waiting, sub)
	}
	return v.js.Function("unsubscribe", func(engine.Args[V]) V {
		if whileLoading && sub.stop != nil {
			v.warn(owner, "a handler registered while loading cannot be unsubscribed afterwards; register it from another handler")
			return v.undefined
		}
		v.Charge(int64(len(v.ticking) / engine.ItemsPerStep))
		sub.cancel()
		owner.subscriptions.Remove(place)
		return v.undefined
	})
}

func (h *host) goLive() (err error) {
	waiting := h.waiting
	h.live, h.waiting = true, nil
	for _, sub := range waiting {
		if sub.attach == nil {
			continue
		}
		if sub.stop, err = sub.attach(); err != nil {
			return err
		}
	}
	return nil
}

func (s *script) dropHandlers() {
	for place := s.subscriptions.Front(); place != nil; place = place.Next() {
		place.Value.(*subscription).cancel()
	}
}

// run is the one way from the world into a handler.
func (h *host) run(owner *script, call func()) error {
	if h.tick != h.world.Tick() {
		h.beginTick()
	}
	scope := kernel.Scope{Kind: kernel.ScopeScript, Name: owner.ID}
	h.tools.Enter(scope)
	defer h.tools.Leave(scope)
	return h.enter(owner, call)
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

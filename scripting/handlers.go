package scripting

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A handler is a function that a script has asked to have called.
type handler struct {
	owner    *script
	function goja.Callable
}

// A subscribe attaches a handler, and returns what detaches it.
type subscribe func() (stop func(), err error)

// A subscription is a handler's place among the world's.
type subscription struct {
	attach subscribe // nil once cancelled
	stop   func()    // nil unless attached
}

func (s *subscription) cancel() {
	if s.stop != nil {
		s.stop()
	}
	*s = subscription{}
}

type subscriptions struct {
	live    bool            // no script is loading
	waiting []*subscription // for that
	ticking []*handler      // only appended to or replaced, so that a step can keep its list
}

func (e *engine) on(c goja.FunctionCall) goja.Value {
	eventType, h := e.stringArgument("on", c, 0, "an event type"), e.newHandler("on", c)
	return e.register("on", func() (func(), error) {
		if eventType == "tick" {
			return e.onTick(h), nil
		}
		markRun := e.tools.CoverHandler(tooldata.Handler{Script: h.owner.ID, Event: eventType})
		return e.world.On(eventType, func(event *kernel.Event) error {
			markRun()
			return e.run(h, func() { e.call(h.function, e.share("on", &event.Payload), e.tickContext()) })
		}), nil
	})
}

func (e *engine) onTick(h *handler) (stop func()) {
	e.ticking = append(e.ticking, h)
	return func() {
		e.ticking = slices.DeleteFunc(slices.Clone(e.ticking), func(other *handler) bool { return other == h })
	}
}

func (e *engine) runTickHandlers(*kernel.Tick) error {
	e.history.reached = max(e.history.reached, e.world.Tick()+1)
	for _, h := range e.ticking {
		if err := e.run(h, func() { e.call(h.function, goja.Null(), e.tickContext()) }); err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) onCommand(c goja.FunctionCall) goja.Value {
	commandType, h := e.stringArgument("onCommand", c, 0, "a command type"), e.newHandler("onCommand", c)
	return e.register("onCommand", func() (func(), error) {
		var markRun func()
		stop, err := e.tools.OnCommand(commandType, func(_ *kernel.Tick, d *kernel.Delivery) error {
			markRun()
			return e.run(h, func() {
				envelope := d.Command
				envelope.Payload = value.Null()
				payload, command := e.share("onCommand", &d.Payload), e.ordinary(envelope.JSON()).(*goja.Object)
				e.put(command, "payload", payload)
				e.call(h.function, payload, e.tickContext(), command)
			})
		})
		if err == nil {
			markRun = e.tools.CoverHandler(tooldata.Handler{Script: h.owner.ID, Command: commandType})
		}
		return stop, err
	})
}

func (e *engine) newHandler(verb string, c goja.FunctionCall) *handler {
	function, ok := goja.AssertFunction(c.Argument(1))
	if !ok {
		e.refuseArgument(verb, "a function as the handler", c.Argument(1))
	}
	return &handler{e.running, function}
}

// register subscribes, now or when loading ends, and returns the function that
// the script unsubscribes with.
func (e *engine) register(verb string, attach subscribe) goja.Value {
	e.charge(stepsPerHandler)
	stop, err := attach()
	e.check(verb, err)
	owner, whileLoading := e.running, !e.live
	owner.handlers++
	sub := &subscription{attach: attach, stop: stop}
	place := owner.subscriptions.PushBack(sub)
	if whileLoading {
		stop() // it was only to see that it can be done
		sub.stop, e.waiting = nil, append(e.waiting, sub)
	}
	return e.function("unsubscribe", func(goja.FunctionCall) goja.Value {
		if whileLoading && sub.stop != nil {
			e.warn(owner, "a handler registered while loading cannot be unsubscribed afterwards; register it from another handler")
			return nil
		}
		e.charge(int64(len(e.ticking) / itemsPerStep))
		sub.cancel()
		owner.subscriptions.Remove(place)
		return nil
	})
}

func (e *engine) goLive() (err error) {
	waiting := e.waiting
	e.live, e.waiting = true, nil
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
func (e *engine) run(h *handler, call func()) error {
	if e.tick != e.world.Tick() {
		e.beginTick()
	}
	scope := kernel.Scope{Kind: kernel.ScopeScript, Name: h.owner.ID}
	e.tools.Enter(scope)
	defer e.tools.Leave(scope)
	return e.enter(h.owner, call)
}

// tickContext returns the ctx that handlers receive.
func (e *engine) tickContext() *goja.Object {
	if e.context == nil {
		e.context = e.frozen(e.object(
			member{"tick", e.number(float64(e.tick))}, member{"dt", e.number(e.world.Dt())}, member{"rng", e.rng}))
	}
	return e.context
}

func (e *engine) newRNG() *goja.Object {
	rand := e.world.Rand()
	return e.frozen(e.object(
		e.method("next", e.draw),
		e.unary("int", func(n float64) float64 { return dmath.Floor(float64(rand.Next() * n)) }),
		e.binary("range", rand.Range),
		e.method("save", func(goja.FunctionCall) goja.Value { return e.ordinary(e.tools.RandJSON()) }),
	))
}

func (e *engine) draw(goja.FunctionCall) goja.Value { return e.number(e.world.Rand().Next()) }

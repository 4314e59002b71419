package scripting

import (
	"container/list"
	"errors"
	"slices"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

// A subscribe attaches a handler, and returns what detaches it.
type subscribe func() (stop func(), err error)

// A subscription is a handler's place among the world's.
type subscription struct {
	owner           *script
	verb, eventType string // on, onCommand, or a setup module's listen or addSystem, and its first argument
	whileLoading    bool

	attach subscribe
	stop   func() // nil unless attached

	function             any // the handler, as the engine's value
	handler, unsubscribe variables.Node
	inOwner, inLater     *list.Element // nil once cancelled
}

type subscriptions struct {
	live    bool            // no script is loading
	waiting []*subscription // registered while loading, and attached when that ends
	ticking []*tickHandler  // only appended to or replaced, so that a step can keep its list

	// Those that scripts with a checkpoint have made after loading are state.
	later     list.List
	laterList []*subscription // the same, shared by snapshots; nil after a change
}

// register subscribes, now or when loading ends, and returns the function that
// the script unsubscribes with.
func (v *verbs[V]) register(verb, eventType string, handler V) V {
	sub := &subscription{owner: v.running, verb: verb, eventType: eventType, whileLoading: !v.live}
	if sub.owner.isSetup { // it has loaded before the scripts do
		sub.whileLoading = sub.owner.variables == nil
	}
	sub.attach = v.attacher(sub, v.handlerArgument(verb, handler))
	v.Charge(stepsPerHandler)
	stop, err := sub.attach()
	v.js.Check(verb, err)
	sub.owner.handlers++
	sub.stop = stop
	if sub.whileLoading && !sub.owner.isSetup {
		stop() // it was only to see that it can be done
		sub.stop, v.waiting = nil, append(v.waiting, sub)
	}
	v.list(sub)
	unsubscribe := v.unsubscriber(sub)
	sub.function, sub.handler, sub.unsubscribe = handler, v.js.Held(handler).Node, v.js.Held(unsubscribe).Node
	return unsubscribe
}

func (v *verbs[V]) unsubscriber(sub *subscription) V {
	return v.js.Function("unsubscribe", func(engine.Args[V]) V {
		if sub.whileLoading && sub.stop != nil {
			v.warn(sub.owner, "a handler registered while loading cannot be unsubscribed afterwards; register it from another handler")
			return v.undefined
		}
		v.Charge(int64(len(v.ticking) / engine.ItemsPerStep))
		v.cancel(sub)
		return v.undefined
	})
}

func (h *host) list(sub *subscription) {
	sub.inOwner = sub.owner.subscriptions.PushBack(sub)
	if !sub.whileLoading && sub.owner.variables != nil {
		sub.inLater, h.laterList = h.later.PushBack(sub), nil
		sub.owner.laterCount++
	}
}

func (h *host) cancel(sub *subscription) {
	if sub.stop != nil {
		sub.stop()
	}
	if sub.inOwner != nil {
		sub.owner.subscriptions.Remove(sub.inOwner)
	}
	if sub.inLater != nil {
		h.later.Remove(sub.inLater)
		h.laterList = nil
		sub.owner.laterCount--
	}
	sub.stop, sub.inOwner, sub.inLater = nil, nil, nil
}

func (h *host) goLive() (err error) {
	waiting := h.waiting
	h.live, h.waiting = true, nil
	for _, sub := range waiting {
		if sub.inOwner == nil {
			continue
		}
		if sub.stop, err = sub.attach(); err != nil {
			return err
		}
	}
	return nil
}

func (h *host) dropHandlers(s *script) {
	for s.subscriptions.Len() > 0 {
		h.cancel(s.subscriptions.Front().Value.(*subscription))
	}
}

// laterSubscriptions returns a list that the caller must not change.
func (h *host) laterSubscriptions() []*subscription {
	if h.laterList == nil {
		for place := h.later.Front(); place != nil; place = place.Next() {
			h.laterList = append(h.laterList, place.Value.(*subscription))
		}
	}
	return h.laterList
}

func (h *host) laterHandlers(s *script) (handlers []variables.Node) {
	for _, sub := range h.laterSubscriptions() {
		if sub.owner == s {
			handlers = append(handlers, sub.handler)
		}
	}
	return handlers
}

// setLaterSubscriptions leaves those attached that are already in their place.
func (h *host) setLaterSubscriptions(wanted []*subscription) {
	present, same := h.laterSubscriptions(), 0
	for same < min(len(present), len(wanted)) && present[same] == wanted[same] {
		same++
	}
	for _, sub := range slices.Backward(present[same:]) {
		h.cancel(sub)
	}
	for _, sub := range wanted[same:] {
		sub.stop = must.Get(sub.attach()) // it has been attached before
		h.list(sub)
	}
}

func (v *verbs[V]) remakeUnsubscribe(sub *subscription) variables.Node {
	sub.unsubscribe = v.js.Held(v.unsubscriber(sub)).Node
	return sub.unsubscribe
}

func (v *verbs[V]) remakeHandler(sub *subscription, handler variables.Node) error {
	function := v.js.FromHeld(variables.Value{Node: handler})
	call, ok := v.js.Callback(function)
	if !ok {
		return errors.New("expected a function as the handler")
	}
	sub.function, sub.handler, sub.attach = function, handler, v.attacher(sub, call)
	stop, err := sub.attach()
	if err == nil {
		stop() // it was only to see that it can be done
	}
	return err
}

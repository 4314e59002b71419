package scripting

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

// A crossing is a payload or a thrown value that has passed between the two engines. It is open
// while a handler that was given it runs, and its mirror is then kept in step whenever one script
// takes over from another.
type crossing struct {
	variables.Mirror
	what   string     // for messages
	givers [2]*script // the latest on each side to have it
}

// sideOf returns the index in a mirror of the engine that runs s.
func (h *host) sideOf(s *script) int {
	if s.engine == h.bindings.compiled {
		return 0
	}
	return 1
}

// cross returns what the running script has for a value of a script of the other engine.
func (h *host) cross(c *crossing, from *script, v variables.Value) (variables.Value, error) {
	for _, s := range [...]*script{from, h.running} {
		c.givers[h.sideOf(s)], c.Sides[h.sideOf(s)] = s, s.engine.side(s)
	}
	twin, err := c.Pass(h.sideOf(from), v)
	if err != nil {
		return twin, c.cannotPass(err)
	}
	h.crossings = append(h.crossings, c)
	return twin, nil
}

func (c *crossing) cannotPass(what error) error {
	return fmt.Errorf("%s holds %w, which cannot pass between the compiled script %q and the interpreted script %q",
		c.what, what, c.givers[0].ID, c.givers[1].ID)
}

// adoptThrown is [engine.Budget].AdoptThrown.
func (h *host) adoptThrown(f *engine.Failure, thrown variables.Value) variables.Value {
	from := h.scripts[indexOf(h.scripts, f.Script)]
	twin, err := h.cross(&crossing{what: "the thrown value"}, from, thrown)
	if err != nil {
		h.Halt(fmt.Errorf("%w: %w", err, f))
	}
	return twin
}

// syncCrossings is called when s, which has been running, gives way to another script.
func (h *host) syncCrossings(s *script) error {
	for _, c := range h.crossings {
		if err := c.Sync(); err != nil && c.IsHeldBy(1-h.sideOf(s)) {
			return &engine.Failure{Script: s.ID, Cause: c.cannotPass(err)}
		}
	}
	return nil
}

// closeCrossings is called when a handler of s has ended. It leaves so many open as were before it.
func (h *host) closeCrossings(s *script, leave int) error {
	defer func() { h.crossings = slices.Delete(h.crossings, leave, len(h.crossings)) }()
	if err := h.syncCrossings(s); err != nil {
		return err
	}
	for _, c := range h.crossings[leave:] {
		froze, err := c.FreezeShared()
		if !froze && err == nil {
			continue
		}
		both := fmt.Sprintf("a compiled script and an interpreted one (%q and %q) both keep", c.givers[0].ID, c.givers[1].ID)
		if err != nil {
			return &engine.Failure{Script: s.ID, Cause: fmt.Errorf("%s %w from %s; keep a structuredClone of it", both, err, c.what)}
		}
		h.world.Warn(fmt.Sprintf("%s an object from %s, so it is frozen; to change it, keep a structuredClone", both, c.what))
	}
	return nil
}

// A side is a [variables.Side].
type side[V any] struct {
	variables.Heap
	verbs  *verbs[V]
	script *script
}

func (v *verbs[V]) side(s *script) variables.Side { return side[V]{v.js.HeapOf(s.scope), v, s} }

func (s side[V]) StandIn(name string) variables.Node {
	if name == "" || name == "unsubscribe" { // a save would take it for the host's
		name = "anonymous"
	}
	js := s.verbs.js
	return js.Held(js.Function(name, func(engine.Args[V]) (none V) {
		js.ThrowTypeError(fmt.Sprintf("the function %s cannot be called here: of this script and the one that made it, one is compiled and one interpreted", name))
		return none
	})).Node
}

func (s side[V]) FunctionName(n variables.Node) (name string, ok bool) {
	js := s.verbs.js
	function := js.FromHeld(variables.Value{Node: n})
	if _, ok = js.Callback(function); ok {
		s.verbs.Unpaid(func() {
			_ = s.script.scope.Enter(func() { name, _ = js.Text(js.Member(function, "name")) }) // if its getter throws, it has none
		})
	}
	return name, ok
}

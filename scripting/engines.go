package scripting

import (
	"github.com/molen-sim/molen/scripting/internal/compiled"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/sandbox"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

// A Fallback is a script that cannot be compiled, and so is interpreted. It gives the same
// results, several times more slowly.
type Fallback struct {
	Script string // its id
	Place  string // file:line:column of the first thing that the compiler lacks, which may be in an import
	Reason string // that thing, such as "a generator"
}

// Fallbacks returns the scripts that cannot be compiled, whether or not [Options].Interpret is set.
func (p *Program) Fallbacks() (all []Fallback) {
	for _, s := range p.scripts {
		if lacking := s.lacking(); lacking != nil {
			all = append(all, Fallback{s.ID, lacking.Place, lacking.What})
		}
	}
	return all
}

// A binding is the verbs, bound to one engine.
type binding interface {
	// evaluate gives s its scope, and runs its top level.
	evaluate(s *script) error
	// evaluateModule is evaluate for a setup module, whose function it does not yet call.
	evaluateModule(m *module) error
	beginTick()
	side(s *script) variables.Side
}

// bindings has those of the two engines that a script of the world has needed.
type bindings struct {
	compiled, interpreted binding
	all                   []binding
}

// bindingFor chooses the engine that runs s, and returns its verbs.
func (h *host) bindingFor(s *script) (_ binding, err error) {
	if !h.program.options.Interpret && s.lacking() == nil {
		s.engine, err = bindOnce(h, &h.bindings.compiled, func() (engine.Engine[compiled.Value], error) { return compiled.New(h.Budget), nil })
	} else {
		s.engine, err = bindOnce(h, &h.bindings.interpreted, func() (engine.Engine[sandbox.Value], error) { return sandbox.New(h.Budget) })
	}
	return s.engine, err
}

func bindOnce[V any](h *host, b *binding, start func() (engine.Engine[V], error)) (binding, error) {
	if *b != nil {
		return *b, nil
	}
	var js engine.Engine[V]
	var err error
	h.Unpaid(func() { js, err = start() })
	if err != nil {
		return nil, err
	}
	verbs, err := bind(h, js)
	if err != nil {
		return nil, err
	}
	*b, h.bindings.all = verbs, append(h.bindings.all, verbs)
	return verbs, nil
}

// eachHolding is [engine.Budget].EachHolding.
func (h *host) eachHolding(visit func(s engine.Scope, handler any)) {
	all := h.scripts
	if h.loading != nil {
		all = append(all[:len(all):len(all)], h.loading)
	}
	for _, s := range all {
		visit(s.scope, nil)
		for place := s.subscriptions.Front(); place != nil; place = place.Next() {
			visit(s.scope, place.Value.(*subscription).function)
		}
	}
}

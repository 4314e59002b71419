package scripting

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/value"
)

// states is what the $scripts provider keeps beside each script's own state.
type states struct {
	saved     value.Value    // undefined since the last write
	strays    []value.Member // loaded for scripts that this world lacks; still hashed
	unwritten *goja.Object   // molen.state at first
}

func (e *engine) readState() goja.Value {
	s := e.running
	if !s.state.Defined() {
		return e.states.unwritten
	}
	if s.stateView == nil {
		s.stateView = e.view(s.state)
	}
	return s.stateView
}

func (e *engine) setState(c goja.FunctionCall) goja.Value {
	e.writeState(e.running, e.stateArgument("setState", c))
	return nil
}

func (e *engine) patchState(c goja.FunctionCall) goja.Value {
	var few [4]value.Member
	members := appendMembers(few[:0], e.stateArgument("patchState", c))
	e.charge(int64(e.running.state.Len() / itemsPerStep))
	e.writeState(e.running, e.running.state.With(members...))
	return nil
}

func (e *engine) stateArgument(verb string, c goja.FunctionCall) value.Value {
	e.charge(stepsPerWrite)
	state, err := e.argument(c.Argument(0), true)
	e.check(verb, err)
	if state.Kind() != value.KindObject {
		e.refuseArgument(verb, "an object", c.Argument(0))
	}
	e.check(verb, state.CheckFinite())
	return state
}

func (e *engine) writeState(s *script, state value.Value) {
	s.state, s.stateView, e.states.saved = state, nil, value.Value{}
}

func (e *engine) saveStates() value.Value {
	if !e.states.saved.Defined() {
		requiresReplay := false
		var members []value.Member
		for _, s := range e.scripts {
			requiresReplay = requiresReplay || !s.Checkpoint
			members = append(members, value.M(s.ID, s.state))
		}
		e.states.saved = value.Object(
			value.M("requiresReplay", value.Bool(requiresReplay)),
			value.M("states", value.Object(append(members, e.states.strays...)...)))
	}
	return e.states.saved
}

func (e *engine) loadStates(saved value.Value) (commit func(), err error) {
	byScript := saved.Get("states")
	if byScript.Kind() != value.KindObject {
		return nil, value.Within(value.Mismatch("an object", byScript), "states")
	}
	var strays []value.Member
	for id, state := range byScript.Members() {
		if state.Kind() != value.KindObject {
			return nil, value.Within(value.Mismatch("an object", state), "states", id)
		}
		if !slices.ContainsFunc(e.scripts, func(s *script) bool { return s.ID == id }) {
			strays = append(strays, value.M(id, state))
		}
	}
	return func() {
		for _, s := range e.scripts {
			e.writeState(s, byScript.Get(s.ID))
		}
		e.states.strays = strays
		for _, stray := range strays {
			e.world.Warn(fmt.Sprintf("the loaded state is partly that of a script %q, which this world lacks; did its id change?", stray.Key))
		}
	}, nil
}

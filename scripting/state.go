package scripting

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// states is what the $scripts provider keeps beside each script's own state.
type states struct {
	saved     value.Value    // undefined since the last write
	unclaimed []value.Member // loaded for scripts that this world lacks; still hashed
}

// A scriptState is one script's molen.state.
type scriptState struct {
	data value.Value // undefined until written
	view any         // an engine's view of data; nil until read
}

func (v *verbs[V]) readState(engine.Args[V]) V {
	state := v.running.state
	if !state.data.Defined() {
		return v.emptyState
	}
	view, ok := state.view.(V)
	if !ok {
		view = v.js.View(state.data)
		state.view = view
	}
	return view
}

func (v *verbs[V]) setState(args engine.Args[V]) V {
	v.writeState(v.running, v.stateArgument("setState", args))
	return v.undefined
}

func (v *verbs[V]) patchState(args engine.Args[V]) V {
	var few [4]value.Member
	members := engine.AppendMembers(few[:0], v.stateArgument("patchState", args))
	v.Charge(int64(v.running.state.data.Len() / engine.ItemsPerStep))
	v.writeState(v.running, v.running.state.data.With(members...))
	return v.undefined
}

func (v *verbs[V]) stateArgument(verb string, args engine.Args[V]) value.Value {
	v.Charge(stepsPerWrite)
	state, err := v.js.Data(args.At(0), engine.CopyRules{Plain: true, Paid: true})
	v.js.Check(verb, err)
	if state.Kind() != value.KindObject {
		v.refuseArgument(verb, "an object", args.At(0))
	}
	v.js.Check(verb, state.CheckFinite())
	return state
}

func (h *host) writeState(s *script, state value.Value) {
	*s.state, h.states.saved = scriptState{data: state}, value.Value{}
}

func (h *host) saveStates() value.Value {
	if !h.states.saved.Defined() {
		requiresReplay := false
		var members []value.Member
		for _, s := range h.scripts {
			requiresReplay = requiresReplay || !s.Checkpoint
			members = append(members, value.M(s.ID, s.state.data))
		}
		h.states.saved = value.Object(
			value.M("requiresReplay", value.Bool(requiresReplay)),
			value.M("states", value.Object(append(members, h.states.unclaimed...)...)))
	}
	return h.states.saved
}

func (h *host) loadStates(saved value.Value) (commit func(), err error) {
	byScript := saved.Get("states")
	if byScript.Kind() != value.KindObject {
		return nil, value.Within(value.Mismatch("an object", byScript), "states")
	}
	var unclaimed []value.Member
	for id, state := range byScript.Members() {
		if state.Kind() != value.KindObject {
			return nil, value.Within(value.Mismatch("an object", state), "states", id)
		}
		if !slices.ContainsFunc(h.scripts, func(s *script) bool { return s.ID == id }) {
			unclaimed = append(unclaimed, value.M(id, state))
		}
	}
	return func() {
		for _, s := range h.scripts {
			h.writeState(s, byScript.Get(s.ID))
		}
		h.states.unclaimed = unclaimed
		for _, m := range unclaimed {
			h.world.Warn(fmt.Sprintf("the loaded state is partly that of a script %q, which this world lacks; did its id change?", m.Key))
		}
	}, nil
}

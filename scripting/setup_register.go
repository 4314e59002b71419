package scripting

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// registrars returns what the packages call to attach a module's functions to the world.
func (v *verbs[V]) registrars(m *module) []engine.Member[V] {
	return []engine.Member[V]{
		v.method("listen", func(args engine.Args[V]) V {
			return v.register("listen", v.stringArgument("on", args.At(0), "an event type"), args.At(1))
		}),
		v.method("addSystem", v.addSystem), v.method("declareCommand", v.declareCommand),
		v.method("addProvider", v.addProvider), v.method("refuseBuiltIn", v.refuseBuiltIn),
		v.action("mount", v.mount), v.action("unmount", v.unmount),
		v.method("stepping", func(engine.Args[V]) V { return v.js.View(value.Bool(v.tools.Stepping())) }),
		v.method("taken", func(args engine.Args[V]) V { return v.js.View(value.Bool(v.world.Taken(v.entity(args.At(0))))) }),
		v.method("setDefaults", func(args engine.Args[V]) V {
			name, defaults := v.stringArgument("defineComponent", args.At(0), "the name"), v.kept("defineComponent", args.At(1))
			m.defaults[name] = func() (value.Value, error) { return v.ask(defaults, value.Value{}) }
			return v.undefined
		}),
	}
}

func (v *verbs[V]) listenerAttacher(owner *script, eventType string, call func(...V)) subscribe {
	handler := tooldata.Handler{Script: owner.ID, Event: eventType}
	call = v.watchable(handler, call)
	return func() (func(), error) {
		markRun := v.tools.CoverHandler(handler)
		return v.world.On(eventType, func(event *kernel.Event) error {
			markRun()
			return v.run(owner, func() { call(v.js.String(event.Type), v.share("on", &event.Payload), v.tickContext()) })
		}), nil
	}
}

// phases has the name of each [kernel.Phase].
var phases = []string{"commands", "update", "physics", "late"}

// addSystem makes a subscription whose type is the phase, the priority and the name, with spaces between.
func (v *verbs[V]) addSystem(args engine.Args[V]) V {
	phase, priority := v.stringArgument("addSystem", args.At(0), "the phase"), v.data("addSystem", args.At(1))
	if !slices.Contains(phases, phase) {
		v.js.Check("addSystem", fmt.Errorf("unknown phase %q%s", phase, spell.Suffix(phase, phases)))
	}
	if priority.Kind() != value.KindNumber || !priority.Finite() {
		v.refuseArgument("addSystem", "a finite number as the priority", args.At(1))
	}
	v.Charge(int64(len(v.world.Systems()))) // they are sorted again
	return v.register("addSystem", phase+" "+priority.String()+" "+v.stringArgument("addSystem", args.At(2), "the name"), args.At(3))
}

func (v *verbs[V]) systemAttacher(owner *script, place string, call func(...V)) subscribe {
	call = v.watchable(tooldata.Handler{Script: owner.ID, Event: "tick"}, call)
	task := func() { call(v.tickContext()) }
	return func() (func(), error) {
		phaseName, rest, _ := strings.Cut(place, " ")
		number, name, _ := strings.Cut(rest, " ")
		phase := slices.Index(phases, phaseName)
		priority, err := value.Parse(number)
		if err != nil || phase < 0 {
			return nil, value.Mismatch("a phase, a priority and a name", value.String(place))
		}
		run := func(*kernel.Tick) error { return v.run(owner, task) }
		return v.tools.AddSystem(kernel.Phase(phase), priority.Float(), cmp.Or(name, "anonymous"), owner.variables != nil, run), nil
	}
}

// refuseBuiltIn is called with the name of a system or a provider that is not the module's own.
func (v *verbs[V]) refuseBuiltIn(args engine.Args[V]) V {
	verb, _ := v.js.Text(args.At(0))
	name, builtIn := v.stringArgument(verb, args.At(1), "the name"), append(v.tools.Providers(), kernel.ScriptsProvider, tooldata.VariablesKey)
	if verb == "removeSystem" {
		builtIn = v.builtInSystems
	}
	if slices.Contains(builtIn, name) {
		v.js.Check(verb, fmt.Errorf("%q is built in, and molen cannot remove or replace it", name))
	}
	return v.undefined
}

func (v *verbs[V]) declareCommand(args engine.Args[V]) V {
	name := v.stringArgument("declareCommand", args.At(0), "a command type")
	if name == "" || name[0] == '$' {
		v.refuseArgument("declareCommand", `a command type that is not empty and does not start with "$"`, args.At(0))
	}
	for _, c := range v.world.CommandTypes() {
		if c.Name() == name && c.Schema().Len() > 0 {
			v.js.Check("declareCommand", fmt.Errorf("the command %q already has a schema, so it cannot have a validator", name))
		}
	}
	var check func(value.Value) error
	if !v.js.IsNullish(args.At(1)) {
		check = v.validator(v.kept("declareCommand", args.At(1)))
	}
	v.tools.DeclareCommand(kernel.DefineCommandJSON(name, check))
	return v.undefined
}

// validator takes no steps from the tick for commands that come from outside, since peers
// differ in how often they check one.
func (v *verbs[V]) validator(validate V) func(value.Value) error {
	return func(payload value.Value) (err error) {
		var verdict value.Value
		if v.running != nil {
			verdict, err = v.ask(validate, payload)
		} else {
			v.Unpaid(func() { verdict, err = v.ask(validate, payload) })
		}
		switch {
		case errors.Is(err, kernel.ErrInterrupted):
			return err
		case err != nil:
			return tooldata.Reason(portable(err))
		case !verdict.Get("ok").Bool():
			return tooldata.Reason(cmp.Or(verdict.Get("message").Text(), "the validator did not return {ok: true}"))
		}
		return nil
	}
}

// portable words an error without its places, which differ between peers.
func portable(err error) string {
	if failure, ok := errors.AsType[*engine.Failure](err); ok {
		return failure.Portable()
	}
	return err.Error()
}

// A moduleProvider is a provider of a setup module. What it saves comes from the module's
// variables, which snapshots restore, so only a keyframe calls load.
type moduleProvider struct {
	name    string
	load    func(value.Value) error
	pending value.Value // from the restore or the load under way
}

func (v *verbs[V]) addProvider(args engine.Args[V]) V {
	const verb = "registerSnapshotProvider"
	name, save, load := v.stringArgument(verb, args.At(0), "the name"), v.kept(verb, args.At(1)), v.kept(verb, args.At(2))
	p := &moduleProvider{name: name, load: func(saved value.Value) error {
		return v.enter(v.module.script, func() { v.js.Call(load, v.js.Copy(saved)) })
	}}
	v.module.providers = append(v.module.providers, p)
	v.js.Check(verb, v.world.AddProvider(kernel.Provider{
		Name: name,
		Save: func() (saved value.Value) {
			var err error
			v.Unpaid(func() { saved, err = v.ask(save, value.Value{}) })
			if err = cmp.Or(err, kernel.CheckStorable(saved)); err != nil {
				v.tools.Fail(fmt.Errorf("the provider %q cannot save: %w", name, err))
				return value.Null()
			}
			return value.Merge(value.Null(), saved)
		},
		Load: func(saved value.Value) (func(), error) { return func() { p.pending = saved }, nil },
	}))
	return v.undefined
}

// loadProviders runs after every restore and load, when all other state is in place.
func (h *host) loadProviders() {
	for _, p := range h.module.providers {
		var err error
		if h.module.loaded && p.pending.Defined() {
			h.Unpaid(func() { err = p.load(p.pending) })
		}
		if err != nil {
			h.tools.Fail(fmt.Errorf("the provider %q could not load its state: %w", p.name, err))
		}
		p.pending = value.Value{}
	}
	h.module.loaded = false
}

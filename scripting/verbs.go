package scripting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/value"
)

// What verbs cost, in steps. Plugins' verbs charge theirs through [kernel.World.Charge].
const (
	stepsPerRead  = 1 // get, has and exists
	stepsPerWrite = 4 // set, patch, emit, the state and a query
	// What these make stays until the flush or longer, so a loop must end before memory does.
	stepsPerDeletion = 16
	stepsPerHandler  = 64
	stepsPerLogLine  = 64
	stepsPerSpawn    = 128

	// A query scans a bit for each entity and name, and copies the ids that match.
	entitiesPerStep = 4096
)

// verbs is what the scripts of one world can call, for an engine whose values are V.
type verbs[V any] struct {
	*host
	js engine.Engine[V]

	molen, rng  V
	emptyState  V  // molen.state at first
	undefined   V  // the zero V
	context     *V // the ctx of this tick's handlers; nil until one runs
	components  componentViews[V]
	patchBuffer []value.Member // nil while a patch is using it
}

// bind makes the object molen in an engine.
func bind[V any](h *host, js engine.Engine[V]) (*verbs[V], error) {
	v := &verbs[V]{host: h, js: js, emptyState: js.Object()}
	v.components.byName = map[string]*columnViews[V]{}
	h.keepers = append(h.keepers, v)
	v.rng = v.newRNG()
	getters := []engine.Member[V]{
		{Name: "tick", Get: func(engine.Args[V]) V { return v.number(float64(v.world.Tick())) }},
		{Name: "state", Get: v.readState},
	}
	members := []engine.Member[V]{
		member("dt", v.number(v.world.Dt())), member("match", v.newMatch()), member("math", js.Math(engine.MolenMath)), v.action("rng", v.draw),
		v.action("spawn", v.spawn), v.action("spawnType", v.spawnType),
		v.action("destroy", v.destroy), v.action("remove", v.remove),
		v.method("exists", v.exists), v.method("has", v.has), v.method("get", v.get),
		v.action("set", v.set), v.action("patch", v.patch), v.method("query", v.query),
		v.action("emit", v.emit), v.method("on", v.on), v.method("onCommand", v.onCommand),
		v.action("setState", v.setState), v.action("patchState", v.patchState),
		v.action("audio.play", v.play), v.action("audio.stop", v.stop), v.action("audio.music", v.music),
	}
	for _, verb := range v.world.Verbs() {
		for _, taken := range slices.Concat(getters, members) {
			if clash(taken.Name, verb.Name()) {
				return nil, fmt.Errorf("the verb %q clashes with molen.%s; rename it", verb.Name(), taken.Name)
			}
		}
		members = append(members, v.action(verb.Name(), v.pluginVerb(verb)))
	}
	v.molen = js.Object(append(v.nest(members), getters...)...)
	return v, nil
}

// evaluate runs the top level of s, and then its setup function if it set one.
func (v *verbs[V]) evaluate(s *script) error {
	config, console := v.js.FrozenCopy(s.Config), v.newConsole(s.ID)
	globals := []engine.Member[V]{member("molen", v.molen), member("config", config), member("console", console)}
	s.scope = v.js.NewScope(s.ID, s.code, append(globals, v.probeGlobals(s)...)...)
	err := v.enter(s, func() {
		s.scope.RunTopLevel()
		if setup, ok := v.js.Callback(v.js.Global("setup")); ok {
			setup(v.molen, config)
		}
	})
	if err == nil {
		v.keepVariables(s, config, console)
	}
	return err
}

func (v *verbs[V]) beginTick() { v.context = nil }

func member[V any](name string, v V) engine.Member[V] { return engine.Member[V]{Name: name, Value: v} }

func (v *verbs[V]) method(name string, f engine.Func[V]) engine.Member[V] {
	return member(name, v.js.Function(name, f))
}

// action is method for a verb that may change something.
func (v *verbs[V]) action(name string, f engine.Func[V]) engine.Member[V] {
	return v.method(name, v.acting(name, f))
}

func (v *verbs[V]) acting(name string, f engine.Func[V]) engine.Func[V] {
	return func(args engine.Args[V]) V {
		v.acted = true
		if len(v.watch.calls) > 0 {
			return v.callWatched(name, f, args)
		}
		return f(args)
	}
}

func (v *verbs[V]) newMatch() V {
	match := v.world.Match().JSON()
	return v.js.FrozenCopy(value.Object(
		value.M("seats", value.Merge(value.Array(), match.Get("seats"))),
		value.M("game", value.Merge(value.Null(), match.Get("game"))),
	))
}

// clash reports whether two dotted names are equal, or one is the other's namespace.
func clash(a, b string) bool {
	return strings.HasPrefix(a+".", b+".") || strings.HasPrefix(b+".", a+".")
}

// nest gathers the members with dotted names into an object for each prefix.
func (v *verbs[V]) nest(members []engine.Member[V]) (direct []engine.Member[V]) {
	var prefixes []string
	nested := map[string][]engine.Member[V]{}
	for _, m := range members {
		prefix, rest, dotted := strings.Cut(m.Name, ".")
		if !dotted {
			direct = append(direct, m)
			continue
		}
		if nested[prefix] == nil {
			prefixes = append(prefixes, prefix)
		}
		nested[prefix] = append(nested[prefix], member(rest, m.Value))
	}
	for _, prefix := range prefixes {
		direct = append(direct, member(prefix, v.js.Object(v.nest(nested[prefix])...)))
	}
	return direct
}

// pluginVerb makes another plugin's verb callable.
func (v *verbs[V]) pluginVerb(verb *kernel.Verb) engine.Func[V] {
	return func(args engine.Args[V]) V {
		arguments := make([]value.Value, v.tools.Arity(verb))
		for i := range arguments {
			arguments[i] = v.data(verb.Name(), args.At(i))
		}
		result, err := verb.Call(v.world, arguments)
		v.js.Check(verb.Name(), err)
		return v.js.Copy(result)
	}
}

func (v *verbs[V]) number(x float64) V { return v.js.View(value.Number(x)) }

// data returns a copy of a verb's argument.
func (v *verbs[V]) data(verb string, argument V) value.Value {
	copied, err := v.js.Data(argument, engine.CopyRules{Paid: true})
	v.js.Check(verb, err)
	return copied
}

func (v *verbs[V]) stringArgument(verb string, argument V, what string) string {
	text, ok := v.js.Text(argument)
	if !ok {
		v.refuseArgument(verb, "a string as "+what, argument)
	}
	if len(text) >= engine.ItemsPerStep { // a shorter text has too few UTF-16 units to cost a step
		v.Charge(int64(len(wtf8.UTF16(text)) / engine.ItemsPerStep))
	}
	return text
}

func (v *verbs[V]) refuseArgument(verb, expected string, got V) {
	engine.RefuseArgument(v.js, verb, expected, got)
}

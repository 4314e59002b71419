package scripting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// newMolen returns the object that holds the verbs.
func (e *engine) newMolen() (*goja.Object, error) {
	verbs := []member{
		{"tick", nil}, {"state", nil}, // getters
		{"dt", e.number(e.world.Dt())}, {"match", e.newMatch()}, {"math", e.newMolenMath()}, e.action("rng", e.draw),
		e.action("spawn", e.spawn), e.action("spawnType", e.spawnType),
		e.action("destroy", e.destroy), e.action("remove", e.remove),
		e.method("exists", e.exists), e.method("has", e.has), e.method("get", e.get),
		e.action("set", e.set), e.action("patch", e.patch), e.method("query", e.query),
		e.action("emit", e.emit), e.method("on", e.on), e.method("onCommand", e.onCommand),
		e.action("setState", e.setState), e.action("patchState", e.patchState),
		e.action("audio.play", e.play), e.action("audio.stop", e.stop), e.action("audio.music", e.music),
	}
	for _, verb := range e.world.Verbs() {
		name := verb.Name()
		if i := slices.IndexFunc(verbs, func(m member) bool { return clash(m.name, name) }); i >= 0 {
			return nil, fmt.Errorf("the verb %q clashes with molen.%s; rename it", name, verbs[i].name)
		}
		verbs = append(verbs, e.action(name, e.bind(verb)))
	}
	molen := e.namespace(slices.DeleteFunc(verbs, func(m member) bool { return m.value == nil }))
	e.getter(molen, "tick", func() goja.Value { return e.number(float64(e.world.Tick())) })
	e.getter(molen, "state", e.readState)
	return e.frozen(molen), nil
}

// action is method for a verb that may change something.
func (e *engine) action(name string, f native) member {
	return e.method(name, func(c goja.FunctionCall) goja.Value {
		e.acted = true
		return f(c)
	})
}

func (e *engine) newMatch() goja.Value {
	match := e.world.Match().JSON()
	return e.solid(value.Object(
		value.M("seats", value.Merge(value.Array(), match.Get("seats"))),
		value.M("game", value.Merge(value.Null(), match.Get("game"))),
	))
}

// clash reports whether two dotted names are equal, or one is the other's namespace.
func clash(a, b string) bool {
	return strings.HasPrefix(a+".", b+".") || strings.HasPrefix(b+".", a+".")
}

// namespace returns an object of the members, with a frozen one for each prefix.
func (r *realm) namespace(members []member) *goja.Object {
	var direct []member
	var prefixes []string
	nested := map[string][]member{}
	for _, m := range members {
		prefix, rest, dotted := strings.Cut(m.name, ".")
		if !dotted {
			direct = append(direct, m)
			continue
		}
		if nested[prefix] == nil {
			prefixes = append(prefixes, prefix)
		}
		nested[prefix] = append(nested[prefix], member{rest, m.value})
	}
	for _, prefix := range prefixes {
		direct = append(direct, member{prefix, r.frozen(r.namespace(nested[prefix]))})
	}
	return r.object(direct...)
}

// bind makes another plugin's verb callable.
func (e *engine) bind(verb *kernel.Verb) native {
	return func(c goja.FunctionCall) goja.Value {
		arguments := make([]value.Value, e.tools.Arity(verb))
		for i := range arguments {
			arguments[i] = e.data(verb.Name(), c.Argument(i))
		}
		result, err := verb.Call(e.world, arguments)
		e.check(verb.Name(), err)
		return e.ordinary(result)
	}
}

// data returns a copy of a verb's argument.
func (r *realm) data(verb string, v goja.Value) value.Value {
	copied, err := r.argument(v, false)
	r.check(verb, err)
	return copied
}

func (r *realm) stringArgument(verb string, c goja.FunctionCall, i int, what string) string {
	s, ok := c.Argument(i).(goja.String)
	if !ok {
		r.refuseArgument(verb, "a string as "+what, c.Argument(i))
	}
	r.charge(int64(s.Length() / itemsPerStep))
	return goText(s)
}

// name is for verbs that never fail: what is not a string names nothing.
func name(v goja.Value) (text string, ok bool) {
	s, ok := v.(goja.String)
	if !ok {
		return "", false
	}
	return goText(s), true
}

func absent(v goja.Value) bool { return goja.IsUndefined(v) || goja.IsNull(v) }

func (r *realm) refuseArgument(verb, expected string, got goja.Value) {
	r.check(verb, fmt.Errorf("expected %s, got %s", expected, document.EscapeControls(r.inspect(got, inspectDepth-1))))
}

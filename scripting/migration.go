package scripting

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/sandbox"
	"github.com/molen-sim/molen/value"
)

// Migration returns a script of the program as the Run of a [kernel.Migration].
// The script's top level edits the global save, which docs/reference/scripting.md describes.
// Each run has a sandbox of its own, with no world in it. Console may be nil.
func (p *Program) Migration(id string, console io.Writer) func(*kernel.State) error {
	if console == nil {
		console = io.Discard
	}
	return func(state *kernel.State) error {
		s := p.find(id)
		if s == nil {
			return fmt.Errorf("there is no script %q", id)
		}
		edited, err := p.edit(s, saveJSON(state), console)
		if err != nil {
			return err
		}
		return value.Within(readSave(state, edited), "save")
	}
}

// edit runs s on a copy of a save, and returns what it made of it.
func (p *Program) edit(s *compiledScript, save value.Value, console io.Writer) (edited value.Value, err error) {
	type args = engine.Args[sandbox.Value]
	budget := engine.NewBudget(engine.Limits(p.options.Limits), &work.Meter{})
	js, err := sandbox.New(budget)
	if err != nil {
		return edited, err
	}
	throwing := func(message string) engine.Func[sandbox.Value] {
		return func(args) sandbox.Value {
			js.ThrowTypeError(message)
			return nil
		}
	}
	log := consoleObject(js, func(a args) sandbox.Value {
		_, _ = io.WriteString(console, document.EscapeControls(logLine(js, s.ID, a))+"\n")
		return nil
	})
	molen := js.Object(member("math", js.Math(engine.MolenMath)),
		member("rng", js.Function("rng", throwing("a migration has no random numbers"))), // where the hint for Math.random leads
		templateVerb(js, "prefab", p.options.Prefab), templateVerb(js, "type", p.options.Type))
	copied, used := js.Copy(save), false
	read := func(args) sandbox.Value {
		used = true
		return copied
	}
	scope := js.NewScope(s.ID, s.code, member("molen", molen), member("config", js.FrozenCopy(s.Config)),
		member("console", log),
		engine.Member[sandbox.Value]{Name: "save", Get: read, Set: throwing("save cannot be replaced; change its members, such as save.entities")})
	budget.Fill()
	var unfit error
	err = scope.Enter(func() {
		scope.RunTopLevel()
		edited, unfit = js.Data(copied, engine.CopyRules{Plain: true})
	})
	if err != nil {
		return edited, err
	}
	if !used { // or the save would get the new version and keep the old data
		return edited, errors.New(`the script never used the global save, and nothing calls what it exports; ` +
			`edit save at the top level, or give no "path" if saves need no change`)
	}
	return edited, value.Within(unfit, "save")
}

// templateVerb returns the verb that gives a copy of the components of a prefab or a type.
func templateVerb[V any](js engine.Engine[V], verb string, find func(name string) (value.Value, error)) engine.Member[V] {
	return member(verb, js.Function(verb, func(args engine.Args[V]) V {
		name, ok := js.Text(args.At(0))
		if !ok || find == nil {
			engine.RefuseArgument(js, verb, "the name of a "+verb, args.At(0))
		}
		components, err := find(name)
		js.Check(verb, err)
		return js.Copy(components)
	}))
}

func saveJSON(s *kernel.State) value.Value {
	return value.Object(
		value.M("tick", value.Int(s.Tick)),
		value.M("entities", value.ArrayOf(len(s.Entities), func(i int) value.Value {
			return value.Object(value.M("id", value.String(s.Entities[i].ID)), value.M("components", s.Entities[i].Components))
		})),
		value.M("states", value.Merge(value.Object(), s.Providers.Get(kernel.ScriptsProvider).Get("states"))),
		value.M("commands", value.ArrayOf(len(s.Pending), func(i int) value.Value { return s.Pending[i].JSON() })),
		value.M("plugins", value.Object().With(membersBut(kernel.ScriptsProvider, s.Providers)...)),
	)
}

func membersBut(key string, object value.Value) []value.Member {
	return slices.DeleteFunc(engine.AppendMembers(nil, object), func(m value.Member) bool { return m.Key == key })
}

var saveShape = document.Object(
	document.Required("tick", document.Any),
	document.Required("entities", document.List(document.Object(
		document.Optional("id", document.Str), document.Required("components", document.AnyObject)), 0)),
	document.Required("states", document.AnyObject),
	document.Required("commands", document.List(document.AnyObject, 0)),
	document.Required("plugins", document.AnyObject),
)

// readSave is the inverse of saveJSON.
func readSave(s *kernel.State, save value.Value) error {
	if err := saveShape.Check(save); err != nil {
		return err
	}
	if tick := value.Int(s.Tick); !value.Equal(tick, save.Get("tick")) {
		return value.Within(value.Mismatch(tick.Brief()+", as it was saved", save.Get("tick")), "tick")
	}
	s.Entities, s.Pending = nil, nil
	for _, e := range save.Get("entities").Elements() {
		s.Entities = append(s.Entities, kernel.Entity{ID: e.Get("id").Text(), Components: e.Get("components")})
	}
	for i, pending := range save.Get("commands").Elements() {
		c, err := kernel.CommandFromJSON(pending)
		if err != nil {
			return value.Within(err, "commands", strconv.Itoa(i))
		}
		s.Pending = append(s.Pending, c)
	}
	// Always named, or the scripts of a running world would keep the state they have.
	scripts := s.Providers.Get(kernel.ScriptsProvider).With(value.M("states", save.Get("states")))
	s.Providers = save.Get("plugins").With(value.M(kernel.ScriptsProvider, scripts))
	return nil
}

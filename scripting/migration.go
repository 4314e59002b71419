package scripting

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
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
		i := slices.IndexFunc(p.scripts, func(s compiledScript) bool { return s.ID == id })
		if i < 0 {
			return fmt.Errorf("there is no script %q", id)
		}
		edited, err := p.edit(&script{compiledScript: &p.scripts[i]}, saveJSON(state), console)
		if err != nil {
			return err
		}
		return value.Within(readSave(state, edited), "save")
	}
}

// edit runs s on a copy of a save, and returns what it made of it.
func (p *Program) edit(s *script, save value.Value, console io.Writer) (edited value.Value, err error) {
	r, err := newRealm(p)
	if err != nil {
		return edited, err
	}
	log := r.function("log", func(c goja.FunctionCall) goja.Value {
		_, _ = io.WriteString(console, document.EscapeControls(r.logLine(s.ID, c.Arguments))+"\n")
		return nil
	})
	rng := r.method("rng", func(goja.FunctionCall) goja.Value { // where the hint for Math.random leads
		panic(r.vm.NewTypeError("a migration has no random numbers"))
	})
	molen := r.object(member{"math", r.newMolenMath()}, rng, r.blueprints("prefab", p.options.Prefab), r.blueprints("type", p.options.Type))
	copied := r.ordinary(save)
	s.global = r.newGlobal(member{"molen", r.frozen(molen)}, member{"config", r.solid(s.Config)},
		member{"console", r.frozen(r.object(member{"log", log}, member{"warn", log}))})
	used := false
	must.Do(s.global.DefineAccessorProperty("save", r.function("save", func(goja.FunctionCall) goja.Value {
		used = true
		return copied
	}), r.function("save", func(goja.FunctionCall) goja.Value {
		panic(r.vm.NewTypeError("save cannot be replaced; change its members, such as save.entities"))
	}), goja.FLAG_FALSE, goja.FLAG_TRUE))
	r.fillBudget()
	var unfit error
	if err := r.enter(s, func() {
		r.runTopLevels(s)
		edited, unfit = r.fromJS(copied, true)
	}); err != nil {
		return edited, err
	}
	if !used { // or the save would get the new version and keep the old data
		return edited, errors.New(`the script never used the global save, and nothing calls what it exports; ` +
			`edit save at the top level, or give no "path" if saves need no change`)
	}
	return edited, value.Within(unfit, "save")
}

// blueprints returns the verb that gives a copy of the components of a prefab or a type.
func (r *realm) blueprints(verb string, find func(name string) (value.Value, error)) member {
	return r.method(verb, func(c goja.FunctionCall) goja.Value {
		wanted, ok := c.Argument(0).(goja.String)
		if !ok || find == nil {
			r.refuseArgument(verb, "the name of a "+verb, c.Argument(0))
		}
		components, err := find(goText(wanted))
		r.check(verb, err)
		return r.ordinary(components)
	})
}

func saveJSON(s *kernel.State) value.Value {
	return value.Object(
		value.M("tick", value.Int(s.Tick)),
		value.M("entities", value.ArrayOf(len(s.Entities), func(i int) value.Value {
			return value.Object(value.M("id", value.String(s.Entities[i].ID)), value.M("components", s.Entities[i].Components))
		})),
		value.M("states", value.Merge(value.Object(), s.Providers.Get("$scripts").Get("states"))),
		value.M("commands", value.ArrayOf(len(s.Pending), func(i int) value.Value { return s.Pending[i].JSON() })),
		value.M("plugins", value.Object().With(membersBut("$scripts", s.Providers)...)),
	)
}

func membersBut(key string, object value.Value) []value.Member {
	return slices.DeleteFunc(appendMembers(nil, object), func(m value.Member) bool { return m.Key == key })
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
	scripts := s.Providers.Get("$scripts").With(value.M("states", save.Get("states")))
	s.Providers = save.Get("plugins").With(value.M("$scripts", scripts))
	return nil
}

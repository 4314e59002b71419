package scripting

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/molen-sim/molen/internal/handover"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/packages"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/value"
)

// setupID is the id of the script that a setup module is run as.
const setupID = "$setup"

// A Setup is a setup module: a file that exports a function, which is given the world before
// any script loads. Its variables are saved as those of a script with a checkpoint are.
type Setup struct {
	File, Source string
	Manifest     value.Value // the function's second argument, but for the seed, which is the world's
}

// A module is a setup module as loaded into one world. It loads in two stages, with the
// scene's entities spawned between them.
type module struct {
	*script
	callSetup func() error
	defaults  map[string]func() (value.Value, error) // by component
	providers []*moduleProvider
	loaded    bool // a keyframe has been, and the providers have not heard of it
}

// parse parses a script. A setup module becomes an import of the packages' entry.
func parse(s Script, opts source.Options) (*source.File, error) {
	if !s.isSetup {
		return source.Parse(s.ID, s.File, s.Source, opts)
	}
	files := opts.Import
	opts.Package = packages.Source
	opts.Import = func(from, relative string) (string, string, error) {
		if relative == packages.Module {
			return s.File, s.Source, nil
		} else if files == nil {
			return "", "", errors.New("this program was compiled without Options.Import")
		}
		return files(from, relative)
	}
	return source.Parse(s.ID, setupID+".js", packages.Entry, opts)
}

// SetupPlugin returns the plugin that runs the top level of the setup module. List it before
// those that spawn, whose entities may then get the module's defaults, and [Program.Plugin]
// after them. If it is left out, that one does its work.
func (p *Program) SetupPlugin(console io.Writer) kernel.Plugin {
	return kernel.Plugin{Name: "setup module", Setup: func(w *kernel.World) error {
		_, err := p.hostOf(w, console)
		return err
	}}
}

func (h *host) runModule(s *script) error {
	h.module = &module{script: s, defaults: map[string]func() (value.Value, error){}}
	h.InSetup = h.inModule
	verbs, err := h.bindingFor(s)
	if err != nil {
		return err
	}
	kernel.Provide[handover.Defaults](h.world, h.withDefaults)
	h.world.OnRestore(h.loadProviders)
	return verbs.evaluateModule(h.module)
}

func (h *host) inModule() bool { return h.running != nil && h.running.isSetup }

func (v *verbs[V]) evaluateModule(m *module) error {
	var setup V
	natives := v.js.Object(slices.Concat(v.registrars(m), []engine.Member[V]{
		member("molen", v.molen), v.method("newWorld", v.newWorld), member("pure", v.newPure()),
		v.method("setSetup", func(args engine.Args[V]) V {
			setup = v.kept("setup", args.At(0))
			return v.undefined
		}),
	})...)
	console, maths := v.newConsole(m.ID), v.js.Math(engine.StandardMath)
	globals := []engine.Member[V]{member("__host", natives), member("console", console), member("Math", maths)}
	m.scope = v.js.NewScope(m.ID, m.code, append(globals, v.probeGlobals(m.script)...)...)
	m.callSetup = func() error {
		manifest := v.js.View(v.program.options.Setup.Manifest.With(value.M("seed", v.world.Seed())))
		err := v.enter(m.script, func() { v.js.Call(setup, manifest, v.js.Copy(v.declaredCommands())) })
		if err == nil {
			v.keepVariables(m.script, v.js.Object(member("host", natives), member("Math", maths)), console)
		}
		return err
	}
	return v.enter(m.script, m.scope.RunTopLevel)
}

// declaredCommands returns the scene's types of command in its order, and then the plugins'.
func (h *host) declaredCommands() value.Value {
	var names []string
	for name := range h.program.options.Setup.Manifest.Get("commands").Members() {
		names = append(names, name)
	}
	for _, c := range h.world.CommandTypes() {
		if !slices.Contains(names, c.Name()) {
			names = append(names, c.Name())
		}
	}
	return value.ArrayOf(len(names), func(i int) value.Value { return value.String(names[i]) })
}

// kept returns an argument that must be a function, and which Go will call later.
func (v *verbs[V]) kept(verb string, function V) V {
	v.handlerArgument(verb, function)
	return function
}

// ask calls a function of the module from Go, and returns its result as data.
func (v *verbs[V]) ask(function V, argument value.Value) (result value.Value, err error) {
	failed := v.enter(v.module.script, func() {
		result, err = v.js.Data(v.js.Call(function, v.js.Copy(argument)), engine.CopyRules{Paid: true})
	})
	return result, errors.Join(failed, err)
}

// withDefaults is a [handover.Defaults].
func (h *host) withDefaults(components value.Value) (value.Value, error) {
	if h.module == nil || len(h.module.defaults) == 0 {
		return components, nil
	}
	var filled []value.Member
	for name, data := range components.Members() {
		if defaults := h.module.defaults[name]; defaults != nil {
			base, err := defaults()
			if err == nil && base.Kind() != value.KindObject {
				err = value.Mismatch("an object", base)
			}
			if err != nil {
				return value.Value{}, fmt.Errorf("the defaults of %q: %w", name, err)
			}
			filled = append(filled, value.M(name, value.Merge(base, data)))
		}
	}
	if filled == nil {
		return components, nil
	}
	return components.With(filled...), nil
}

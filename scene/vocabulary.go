package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene/internal/schema"
	"github.com/molen-sim/molen/value"
)

// A vocabulary is the components and command types that a scene knows.
type vocabulary struct {
	*pluginSet
	config     kernel.Config
	installed  []kernel.Plugin // without their setups
	inert      []kernel.Component
	kept       []kernel.Plugin // the reservations whose rules and setups apply
	custom     []kernel.Component
	checkSteps map[string]func(value.Value) int64 // of the custom components that have a schema
	commands   []kernel.CommandType               // the scene's own
	checker    *kernel.World                      // knows the components declared so far, and never runs
}

func newVocabulary(config kernel.Config, plugins *pluginSet) *vocabulary {
	v := &vocabulary{config: config, pluginSet: plugins, installed: slices.Concat(plugins.builtIn, plugins.used)}
	v.checkSteps = map[string]func(value.Value) int64{}
	for i := range v.installed {
		v.installed[i].Setup = nil
	}
	for _, r := range append(slices.Clip(v.reserved), reservation{Plugin: kernel.Plugin{Components: inertComponents}}) {
		for i, c := range r.Components {
			if v.isBuiltIn(c.Name()) {
				continue
			}
			v.inert = append(v.inert, c)
			if i == 0 {
				v.kept = append(v.kept, r.Plugin)
			}
		}
	}
	return v
}

func has[T interface{ Name() string }](definitions []T, name string) bool {
	return slices.ContainsFunc(definitions, func(d T) bool { return d.Name() == name })
}

// plugin returns what the scene adds to the installed plugins.
func (v *vocabulary) plugin() kernel.Plugin {
	p := kernel.Plugin{Name: "scene", Components: slices.Concat(v.inert, v.custom), Commands: v.commands}
	for _, reserved := range v.kept {
		p.Rules = append(p.Rules, reserved.Rules...)
	}
	return p
}

// setup makes a world's scripts pay for the checks of what they write, and sets up the reservations.
func (v *vocabulary) setup(w *kernel.World) (err error) {
	meter, _ := kernel.Lookup[*work.Meter](w)
	for _, c := range v.custom {
		meter.Component(c.Name()).CheckSteps = v.checkSteps[c.Name()]
	}
	for _, reserved := range v.kept {
		if reserved.Setup != nil && err == nil {
			err = reserved.Setup(w)
		}
	}
	return err
}

// declareComponents adds the declarations of a project or a scene, which
// replace earlier ones.
func (v *vocabulary) declareComponents(doc *source) (err error) {
	v.custom = slices.DeleteFunc(v.custom, func(c kernel.Component) bool { return doc.Get("components").Get(c.Name()).Defined() })
	for name, declaration := range doc.Get("components").Members() {
		if at := slices.IndexFunc(v.used, func(p kernel.Plugin) bool { return has(p.Components, name) }); at >= 0 {
			doc.flag(fmt.Errorf("the plugin %q already defines the component %q; remove this declaration, or rename one of them", v.used[at].Name, name), "components", name)
			continue
		}
		if v.isBuiltIn(name) {
			doc.flag(fmt.Errorf("%q is a built-in component, and cannot be declared", name), "components", name)
			continue
		}
		var check func(value.Value) error
		delete(v.checkSteps, name)
		if s := compileSchema(doc, declaration.Get("schema"), "components", name, "schema"); s != nil {
			check, v.checkSteps[name] = s.Check, s.Steps
		}
		v.custom = append(v.custom, kernel.DefineJSON(name, check))
	}
	v.checker, err = kernel.New(v.config, append(slices.Clip(v.installed), v.plugin())...)
	return err
}

func (v *vocabulary) isBuiltIn(name string) bool {
	return name == kernel.Transforms.Name() || has(v.inert, name) || v.isInstalled(name)
}

// isInstalled reports whether one of the scene's plugins defines a component.
func (v *vocabulary) isInstalled(name string) bool {
	return slices.ContainsFunc(v.installed, func(p kernel.Plugin) bool { return has(p.Components, name) })
}

func (v *vocabulary) declareCommands(doc *source) {
	for name, declaration := range doc.Get("commands").Members() {
		if strings.HasPrefix(name, "$") {
			doc.flag(fmt.Errorf(`a command type cannot start with "$"; scripts can handle %q and %q without declaring them`, kernel.Join, kernel.Leave), "commands", name)
			continue
		}
		if at := slices.IndexFunc(v.installed, func(p kernel.Plugin) bool { return has(p.Commands, name) }); at >= 0 {
			doc.flag(fmt.Errorf("the plugin %q already declares this command type", v.installed[at].Name), "commands", name)
			continue
		}
		var check func(value.Value) error
		if s := compileSchema(doc, declaration.Get("payload"), "commands", name, "payload"); s != nil {
			check = s.CheckPayload
		}
		v.commands = append(v.commands, kernel.DefineCommandJSON(name, check).WithSchema(declaration.Get("payload")))
	}
}

func (v *vocabulary) commandNames() (names []string) {
	for _, p := range append(slices.Clip(v.installed), v.plugin()) {
		for _, c := range p.Commands {
			names = append(names, c.Name())
		}
	}
	return names
}

// compileSchema returns nil if the schema at path is absent or invalid.
func compileSchema(doc *source, text value.Value, path ...string) *schema.Schema {
	if !text.Defined() {
		return nil
	}
	s, err := schema.Compile(text)
	doc.flag(err, path...)
	return s
}

// check flags what is wrong with the components at path, and reports whether
// they are valid.
func (v *vocabulary) check(doc *source, components value.Value, path ...string) bool {
	issues := v.checker.CheckEntity(components)
	for _, issue := range issues {
		doc.flag(issue, path...)
	}
	return len(issues) == 0
}

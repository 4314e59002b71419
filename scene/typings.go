package scene

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/molen-sim/molen/internal/format/typings"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// TypingsFile returns the file that the project's codegen.out names.
func (p *Project) TypingsFile(fsys fs.FS) (string, error) {
	l := loader{fsys: fsys, project: p}
	file, err := l.resolve(p.Path(), cmp.Or(p.doc.Get("codegen").Get("out").Text(), typings.DefaultFile))
	return file, value.Within(err, "codegen", "out")
}

// Typings returns the TypeScript declarations of all that the scripts of these
// scenes see. It compiles no script, so it works while they are half written.
func Typings(fsys fs.FS, files []string, opts Options) (string, error) {
	var game typings.Game
	for _, file := range files {
		l := newLoader(fsys, file, opts)
		doc, err := l.readScene(file)
		if err == nil {
			err = l.findProject(path.Dir(file))
		}
		if err == nil {
			err = l.describe(&game, doc)
		}
		if err != nil {
			return "", err
		}
	}
	return game.String(), nil
}

func (l *loader) describe(game *typings.Game, doc *source) error {
	configured, err := l.configure(doc)
	if err != nil {
		return err
	}
	v, types, err := l.declarations(doc, configured, kernel.Config{})
	if err != nil {
		return err
	}
	entities, _ := readEntities(doc, types, v)
	if err := l.report(doc); err != nil {
		return err
	}
	declared := doc.Get("components")
	if l.project != nil {
		if l.project.doc.Get("migrations").Len() > 0 {
			game.Migrations()
		}
		declared = l.project.doc.Get("components")
		for name, declaration := range doc.Get("components").Members() {
			declared = declared.With(value.M(name, declaration))
		}
	}
	for _, p := range slices.Concat(v.installed, []kernel.Plugin{{Components: v.inert}}) {
		describePlugin(game, tooling.Of(v.checker), p)
	}
	game.Component(kernel.Transforms.Name(), "", kernel.Transforms.Schema())
	for name, declaration := range declared.Members() {
		game.Component(name, declaration.Get("description").Text(), declaration.Get("schema"))
	}
	for name, declaration := range doc.Get("commands").Members() {
		game.Command(name, declaration.Get("doc").Text(), declaration.Get("payload"))
	}
	for _, script := range doc.Get("scripts").Elements() {
		game.Config(script.Get("config"))
	}
	entities.describe(game, func(name string) bool { return v.isBuiltIn(name) || declared.Get(name).Defined() })
	return nil
}

func describePlugin(game *typings.Game, tools tooling.World, p kernel.Plugin) {
	for _, c := range p.Components {
		game.Component(c.Name(), "", c.Schema())
	}
	for _, c := range p.Commands {
		game.Command(c.Name(), "", c.Schema())
	}
	for _, verb := range p.Verbs {
		game.Verb(verb.Name(), tools.Signature(verb))
	}
}

// describe adds the prefabs and types, and the undeclared components in use.
func (c *entitySet) describe(game *typings.Game, declared func(component string) bool) {
	noting := func(components value.Value) value.Value {
		for name := range components.Members() {
			if !declared(name) {
				game.Component(name, "", value.Value{})
			}
		}
		return components
	}
	for _, name := range c.names {
		game.Prefab(name, noting(c.prefabs[name].components))
	}
	for _, e := range c.entities {
		noting(e.components)
	}
	if c.types != nil {
		for _, id := range c.types.ids {
			game.Type(id, noting(c.types.types[id].components))
		}
	}
	for _, script := range c.types.scripts() {
		game.Config(script.Config)
	}
}

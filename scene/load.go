package scene

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// Load reads the scene in a file and all that it refers to, checks it, and
// compiles its scripts. No script runs until [Scene.Build].
func Load(fsys fs.FS, file string, opts Options) (*Scene, error) {
	l := &loader{fsys: fsys, Options: opts}
	doc, err := l.read("scene", file)
	if err != nil {
		return nil, err
	}
	if err := l.findProject(path.Dir(file)); err != nil {
		return nil, err
	}
	l.warnOfOddities(doc)
	tickRate, _ := doc.Get("tickRate").Int()
	config := kernel.Config{
		Seed:         doc.Get("seed"),
		TickRate:     int(tickRate),
		LateCommands: kernel.LatePolicy(doc.Get("lateCommands").Text()),
		Limits:       l.Limits.Kernel,
		Warn:         l.warnOnce(file),
		OnUndeclared: warnOfLaterMeaning,
	}
	plugins, err := l.plugins(doc, config)
	if err != nil {
		return nil, err
	}
	return &Scene{name: doc.Get("name").Text(), engine: engine(doc), files: l.files, config: config, plugins: plugins}, nil
}

func engine(doc *source) string { return cmp.Or(doc.Get("physics").Get("engine").Text(), "none") }

// plugins returns all that makes the scene's world, in the order of setting up.
func (l *loader) plugins(doc *source, config kernel.Config) ([]kernel.Plugin, error) {
	builtIn, used := systems(doc), l.used(doc)
	if err := l.verdict(doc); err != nil { // without its plugins, its components mean nothing
		return nil, err
	}
	v := newVocabulary(config, builtIn, used)
	types, err := l.applyProject(v)
	if err != nil {
		return nil, err
	}
	v.declareCommands(doc)
	if err := v.declareComponents(doc); err != nil {
		return nil, err
	}
	cast := readCast(doc, types, v)
	checkInput(doc, v.commandNames())
	scripts := slices.Concat(types.scripts(), l.readScripts(doc, doc.Get("scripts"), "scripts"))
	if err := l.verdict(doc); err != nil {
		return nil, err
	}
	terrain, err := l.readTerrain(doc)
	if err != nil {
		return nil, err
	}
	own := v.plugin()
	own.Setup = cast.spawn
	plugins := slices.Concat(builtIn, []kernel.Plugin{own}, terrain, l.profile(), used)
	if len(scripts) == 0 {
		return plugins, nil
	}
	program, err := scripting.Compile(scripts, scripting.Options{
		TypeScript: l.TypeScript, Limits: l.Limits.Scripts, Prefab: cast.prefab, Type: types.components,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.display(doc.file), err)
	}
	return append(plugins, program.Plugin(l.Console)), nil
}

// applyProject adds the project's components to v, and returns its types.
func (l *loader) applyProject(v *vocabulary) (*registry, error) {
	if l.project == nil {
		return nil, nil
	}
	if err := v.declareComponents(l.project.doc); err != nil {
		return nil, err
	}
	return l.readTypes(v)
}

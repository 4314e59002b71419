package scene

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/handover"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// Load reads the scene in a file and all that it refers to, checks it, and
// compiles its scripts. No script runs until [Scene.Build].
func Load(fsys fs.FS, file string, opts Options) (*Scene, error) {
	l := newLoader(fsys, file, opts)
	doc, err := l.readScene(file)
	if err != nil {
		return nil, err
	}
	if err := l.findProject(path.Dir(file)); err != nil {
		return nil, err
	}
	return l.scene(doc)
}

func (l *loader) scene(doc *source) (*Scene, error) {
	configured, err := l.configure(doc)
	if err != nil {
		return nil, err
	}
	l.warnOfSettings(doc, configured)
	tickRate, _ := doc.Get("tickRate").Int()
	config := kernel.Config{
		Seed:         doc.Get("seed"),
		TickRate:     int(tickRate),
		LateCommands: kernel.LatePolicy(doc.Get("lateCommands").Text()),
		CommandOrder: kernel.CommandOrder(doc.Get("commandOrder").Text()),
		Limits:       l.Limits.Kernel,
		Threads:      l.Threads,
		Warn:         l.warnOnce(doc.file),
		OnUndeclared: warnOfLaterMeaning,
		Audit:        l.Audit,
		Interrupt:    l.Interrupt,
	}
	plugins, err := l.plugins(doc, configured, config)
	if err != nil {
		return nil, err
	}
	var overlays []string
	for _, file := range l.Overlays {
		overlays = append(overlays, relativeTo(doc.file, file))
	}
	files := l.filesOutsidePacks()
	for _, file := range files { // a plugin may do without one, and a bundle would still copy it
		if err := l.links.check(file); err != nil {
			return nil, l.naming(file, err)
		}
	}
	return &Scene{
		project: l.project, packs: l.packs.used(),
		name: doc.Get("name").Text(), engine: cmp.Or(doc.Get("physics").Get("engine").Text(), "none"),
		artHolder: art.Hold(l.art), files: files, overlays: overlays, config: config, plugins: plugins,
		view: view{camera: doc.Get("camera"), input: doc.Get("input"), hud: l.hud, terrain: l.terrainFiles(doc)}, scripts: l.compiled,
	}, nil
}

// plugins returns all that makes the scene's world, in the order of setting up.
func (l *loader) plugins(doc *source, configured *pluginSet, config kernel.Config) ([]kernel.Plugin, error) {
	v, types, err := l.declarations(doc, configured, config)
	if err != nil {
		return nil, err
	}
	entities, whole := readEntities(doc, types, v)
	if !whole {
		return nil, l.report(doc)
	}
	removedInherited, err := doc.finishRemovals()
	if err != nil {
		return nil, err
	}
	if len(doc.issues) == 0 { // or else they would only repeat a prefab's mistake
		if err := entities.addFromPlugins(v); err != nil {
			return nil, err
		}
	}
	l.warnOfReserved(doc, entities, v)
	l.warnOfSprites(doc)
	checkInput(doc, v, l.hasSetup())
	block := readHUD(doc)
	l.hud = block
	ownScripts := l.readScripts(doc, doc.Get("scripts"), "scripts")
	scripts := slices.Concat(types.scripts(), ownScripts)
	if err := l.report(doc); err != nil {
		return nil, err
	}
	entities.runChecks(doc, v)
	if err := l.report(doc); err != nil {
		return nil, err
	}
	own := v.plugin()
	own.Version = l.project.Version()
	if own.Migrations, err = l.migrations(v.used, scripting.Options{Prefab: entities.prefab, Type: types.components}); err != nil {
		return nil, err
	}
	parts := l.identity(doc, types, removedInherited)
	content, contentDigest := l.content, l.contentDigest
	paths, library := tooling.ScriptPaths{}, l.art
	var ids []string
	for _, s := range scripts {
		ids = append(ids, s.ID)
	}
	var sources assertion.Sources // known once the scripts are compiled
	own.Setup = func(w *kernel.World) error {
		if err := v.setup(w); err != nil {
			return err
		}
		for _, p := range parts {
			w.Identify(p.name, p.digest)
			if p.details != nil {
				tooling.Of(w).Detail(p.name, p.details)
			}
		}
		if content != nil {
			w.Identify(`content "types"`, contentDigest)
			kernel.Provide(w, content)
		}
		kernel.Provide(w, sources)
		kernel.Provide(w, paths)
		kernel.Provide(w, library)
		kernel.Provide(w, block)
		kernel.Provide(w, &handover.Scene{Prefab: entities.prefab, Type: types.components, Scripts: ids, Ports: map[string]func(handover.Slot) error{}})
		return entities.spawn(w)
	}
	plugins := slices.Concat(v.builtIn, []kernel.Plugin{own}, l.profile(), v.used)
	setup, err := l.readSetup(doc, ownScripts)
	if err != nil {
		return nil, err
	}
	if len(scripts) > 0 || setup != nil {
		program, err := l.compile(scripts, scripting.Options{Setup: setup, Prefab: entities.prefab, Type: types.components})
		if err != nil {
			return nil, l.naming(doc.file, err)
		}
		l.compiled = reloadable{program, l.Console}
		plugins = append(plugins, program.Plugin(l.Console))
		if setup != nil {
			plugins = slices.Insert(plugins, len(v.builtIn), program.SetupPlugin(l.Console))
		}
	}
	l.findMaterials(doc, types)
	sources = l.sources(doc, types, scripts, v)
	if err := l.checkHUD(doc, v, entities, sources); err != nil {
		return nil, err
	}
	for _, file := range l.files {
		paths[l.display(file)] = relativeTo(doc.file, l.packs.shown(file))
	}
	l.warnOfIdle(entities, v, config.Warn)
	return plugins, nil
}

// declarations returns the components, commands and types that a scene knows.
func (l *loader) declarations(doc *source, configured *pluginSet, config kernel.Config) (*vocabulary, *registry, error) {
	v := newVocabulary(config, configured)
	l.vocabulary = v
	types, err := l.applyProject(v)
	if err != nil {
		return nil, nil, err
	}
	v.declareCommands(doc)
	if err := v.declareComponents(doc); err != nil {
		return nil, nil, err
	}
	return v, types, nil
}

// applyProject adds the project's components to v, and returns its types
// with those of any further documents.
func (l *loader) applyProject(v *vocabulary, further ...*source) (*registry, error) {
	if l.project == nil {
		return nil, nil
	}
	if err := v.declareComponents(l.project.doc); err != nil {
		return nil, err
	}
	for _, relative := range l.project.doc.Get("assets").Members() {
		if file, err := l.resolve(l.project.Path(), relative.Text()); err == nil {
			l.input(file)
		}
	}
	return l.readTypes(v, further)
}

package scene

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// Validate checks the document in a file against its project, opens the files
// it names and compiles its scripts. Nothing runs. An empty kind means the one
// that the document states; Validate returns the kind it went by.
func Validate(fsys fs.FS, file, kind string, opts Options) (string, error) {
	l := newLoader(fsys, file, opts)
	l.validating = true
	parsed, err := l.parse(file)
	if foreign, check := stock.ForeignKind(file, parsed); kind == "" && check != nil {
		return foreign, l.validateForeign(file, check)
	}
	if err != nil {
		return "", err
	}
	if kind = cmp.Or(kind, document.KindOf(parsed)); kind == "" {
		return "", l.naming(file, fmt.Errorf(`the document does not state its kind, as a "format" such as "molen/scene@3" would; the kinds are %s. `+
			`Check an overlay with "validate SCENE --with FILE", and a base through a scene that extends it`,
			strings.Join(document.Kinds(), ", ")))
	}
	var doc *source
	if kind == "scene" {
		doc, err = l.overlaid(file, parsed)
	} else if doc, err = l.checked(kind, file, parsed); err == nil && kind != "replay" && len(l.Overlays) > 0 {
		err = l.naming(file, fmt.Errorf("overlays go over a scene or a fixture's, and this document is of kind %q", kind))
	}
	if err != nil {
		return kind, err
	}
	if kind == "project" {
		return kind, l.validateProject(doc)
	}
	if err := l.findProject(path.Dir(file)); err != nil {
		return kind, err
	}
	return kind, l.validate(doc)
}

// validateForeign checks a file of another program's, such as a map, with no scene.
func (l *loader) validateForeign(name string, check func(kernel.File) error) error {
	if err := l.findProject(path.Dir(name)); err != nil {
		return err
	}
	file, err := l.open(name, name)
	if err != nil {
		return err
	}
	return l.naming(name, check(file))
}

func (l *loader) validate(doc *source) (err error) {
	switch doc.kind {
	case "scene":
		_, err = l.scene(doc)
	case "types":
		return l.validateTypes(doc)
	case "prefab":
		return l.validatePrefab(doc)
	case "replay":
		return l.validateFixture(doc)
	case "keyframe":
		if _, err := keyframe.FromJSON(doc.Value); err != nil {
			return err
		}
		return l.validateState(doc, "entities")
	case "delta":
		return l.validateState(doc, "spawned", "changed")
	case "pack":
		err = l.naming(doc.file, pack.CheckManifest(doc.Value))
	case "pack-source":
		if path.Base(doc.file) == pack.SourceFile { // or else its folder is no pack
			_, err = l.readPack(path.Dir(doc.file))
		}
	case "assert":
		_, err = assertion.Parse(doc.Value)
	case "commands":
		_, err = replay.CommandsFromJSON(doc.Value)
	}
	return err
}

// withoutScene returns what a document can know that belongs to no one scene.
func (l *loader) withoutScene(further ...*source) (*vocabulary, *registry, error) {
	none := &source{}
	configured, err := l.configure(none)
	if err != nil {
		return nil, nil, err
	}
	v := newVocabulary(kernel.Config{Limits: l.Limits.Kernel}, configured)
	if err := v.declareComponents(none); err != nil {
		return nil, nil, err
	}
	types, err := l.applyProject(v, further...)
	return v, types, err
}

// named returns the file that doc names at a place, or flags that there is none.
func (l *loader) named(doc *source, relative value.Value, place ...string) (file string, ok bool) {
	file, err := l.resolve(doc.file, relative.Text())
	if err == nil {
		err = l.missing(file)
	}
	doc.flag(err, place...)
	return file, err == nil
}

// missing returns the error for a file that is not there, or nil.
func (l *loader) missing(file string) error {
	if _, err := fs.Stat(l.fsys, file); err != nil {
		return l.naming(file, textfile.Missing(l.fsys, file, textfile.WithoutPath(err)))
	}
	return nil
}

// validateSceneIn checks a scene that another document names.
func (l *loader) validateSceneIn(file string) error {
	doc, err := l.readScene(file)
	if err == nil {
		_, err = l.scene(doc)
	}
	return err
}

func (l *loader) validateProject(doc *source) error {
	if err := l.adoptProject(doc); err != nil {
		return err
	}
	for _, section := range []string{"scenes", "assets"} {
		for name, relative := range doc.Get(section).Members() {
			l.named(doc, relative, section, name)
		}
	}
	if err := l.validateTypes(doc); err != nil {
		return err
	}
	if len(l.project.scenes) == 0 { // or else each scene checks them, with its own plugins
		_, err := l.migrations(l.Plugins, scripting.Options{})
		return err
	}
	for _, name := range l.project.Scenes() {
		if err := l.validateSceneIn(l.project.scenes[name]); err != nil {
			return err
		}
	}
	return nil
}

// validateTypes checks a type document, or those of a project.
func (l *loader) validateTypes(doc *source) error {
	v, types, err := l.withoutScene(doc)
	if err == nil && types == nil {
		types, err = l.loneTypes(doc, v)
	}
	if err != nil {
		return err
	}
	_, err = l.compile(types.scripts(), scripting.Options{})
	return l.naming(doc.file, err)
}

// loneTypes reads a type document that has no project, and so cannot see the
// parents that other documents define.
func (l *loader) loneTypes(doc *source, v *vocabulary) (*registry, error) {
	r := &registry{types: map[string]*entityType{}}
	definitions := l.register(r, doc, v)
	for i, d := range definitions {
		if r.types[d.Value.Get("extends").Text()] == nil {
			definitions[i].Value = d.Value.With(value.M("extends", value.Value{}))
		}
	}
	r.inherit(value.Object(definitions...))
	return r, l.report(doc)
}

// validatePrefab checks the components only if every layer under them is known.
func (l *loader) validatePrefab(doc *source) error {
	v, types, err := l.withoutScene()
	if err != nil {
		return err
	}
	var ofType value.Value
	if id := doc.Get("type"); id.Defined() {
		if ofType, err = types.components(id.Text()); types != nil {
			doc.flag(err, "type")
		}
	}
	if err == nil && !doc.Get("extends").Defined() {
		v.check(doc, layered(ofType, doc.Get("components")), "components")
	}
	return l.report(doc)
}

func (l *loader) validateFixture(doc *source) error {
	f, err := replay.FixtureFromJSON(doc.Value)
	if err != nil {
		return err
	}
	var overlays []string
	for i, relative := range doc.Get("overlays").Elements() {
		file, err := l.resolveOverlay(doc.file, relative.Text())
		if err == nil {
			err = l.missing(file)
		}
		doc.flag(err, "overlays", strconv.Itoa(i))
		overlays = append(overlays, file)
	}
	l.Options = l.after(overlays)
	l.links.overlays = l.Overlays
	if f.Scene == "" {
		l.vocabulary, _, err = l.withoutScene()
	} else if file, ok := l.named(doc, doc.Get("scene"), "scene"); !ok || len(doc.issues) > 0 {
		err = l.report(doc)
	} else if err = l.findProject(path.Dir(file)); err == nil {
		err = l.validateSceneIn(file)
	}
	if err != nil {
		return err
	}
	if f.Scene != "" && !l.hasSetup() { // a run would refuse to start, unless the module declares the types
		doc.flag(l.vocabulary.checker.SubmitLog(f.Commands), "commands")
	}
	l.vocabulary.checkSaved(doc, doc.Get("initialKeyframe").Get("entities"), "initialKeyframe", "entities")
	return l.report(doc)
}

// validateState checks the entities in some sections of a keyframe or a delta.
func (l *loader) validateState(doc *source, sections ...string) error {
	v, _, err := l.withoutScene()
	if err != nil {
		return err
	}
	for _, section := range sections {
		v.checkSaved(doc, doc.Get(section), section)
	}
	return l.report(doc)
}

// checkSaved flags what is wrong with the entities that a run has left.
func (v *vocabulary) checkSaved(doc *source, entities value.Value, place ...string) {
	for id, components := range entities.Members() {
		if doc.hasTooManyIssues() {
			return
		}
		for _, issue := range v.checker.CheckEntity(components) {
			if !v.onlyOutOfRange(components, issue.Path) {
				doc.flag(issue, append(slices.Clip(place), id)...)
			}
		}
	}
}

// onlyOutOfRange reports whether an issue is a number in a component
// that a spawn would refuse, but that a system may write and a keyframe loads.
func (v *vocabulary) onlyOutOfRange(components value.Value, place []string) bool {
	at := components
	for _, key := range place {
		at = step(at, key)
	}
	if len(place) < 2 || at.Kind() != value.KindNumber {
		return false
	}
	alone := kernel.Entity{ID: "alone", Components: value.Object(value.M(place[0], components.Get(place[0])))}
	return v.checker.Load(&kernel.State{Entities: []kernel.Entity{alone}}) == nil
}

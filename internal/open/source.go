package open

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/open/bundle"
	"github.com/molen-sim/molen/internal/text/lettercase"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// A Source is a document's file, with all that package scene needs to load it.
type Source struct {
	Volume  Volume
	File    string // on the volume
	Options scene.Options
}

// Name returns the file as the user would type it.
func (s Source) Name() string { return s.Volume.Display(s.File) }

// Root returns the highest folder that the document's paths may reach.
func (s Source) Root() string {
	root, _ := scene.Root(s.Volume, s.File, s.Options) // loading the document reports a broken project
	return root
}

// Source returns the document that an argument means, for a command that reads it
// itself. For a bundle, that is the scene inside.
func (o *Opener) Source(argument string) (Source, error) {
	s, err := o.find(argument)
	if err != nil {
		return s, err
	}
	return o.unbundle(s)
}

func (o *Opener) sceneOptions(v Volume) scene.Options {
	opts := scene.Options{
		Plugins: o.Plugins, Threads: o.Config.Threads, TypeScript: typescript.Transpile, Warn: o.Warn, Console: o.Console, Display: v.Display,
		Interrupt: o.Interrupt, Interpret: o.Interpret, OnFallback: o.OnFallback, AllowContentDrift: o.AllowContentDrift,
	}
	if onInput := o.OnInput; onInput != nil {
		opts.OnFile = func(name string) { onInput(v.Display(name)) }
	}
	return opts
}

// sourceAt returns a file with the options that the flags give.
func (o *Opener) sourceAt(file string) (Source, error) {
	v, name, err := locate(file)
	if err != nil {
		return Source{}, err
	}
	opts := o.sceneOptions(v)
	if opts.Packs, err = packsOfEnvironment(v); err != nil {
		return Source{}, err
	}
	for _, file := range o.Overlays {
		overlay, err := v.name("overlay", file)
		if err != nil {
			return Source{}, err
		}
		opts = opts.With(overlay)
	}
	if o.Project != "" {
		opts.Project, err = v.name("project", o.Project)
	}
	return Source{v, name, opts}, err
}

// find returns the file that a SCENE argument means: itself, a name in the project,
// or a folder's scene. A folder that has no scene is returned as it is.
func (o *Opener) find(argument string) (Source, error) {
	s, err := o.sourceAt(argument)
	if err != nil || strings.HasSuffix(argument, ".json") || IsBundle(argument) {
		return s, err
	}
	project, err := s.projectHere()
	if err != nil {
		return s, err
	}
	info, missing := fs.Stat(s.Volume, s.File)
	switch listed, ok := project.Scene(argument); {
	case ok:
		s.File = listed
	case missing != nil && project != nil:
		return s, fmt.Errorf("%q is neither a file nor a scene of %s%s",
			argument, s.Volume.Display(project.Path()), spell.Suffix(argument, project.Scenes()))
	case missing == nil && info.IsDir():
		if project, err = scene.FindProject(s.Volume, s.File, s.Options); err != nil {
			return s, err
		}
		s.File = sceneOfFolder(s.Volume, s.File, project)
	}
	if project != nil {
		s.Options.Project = project.Path()
	}
	return s, nil
}

// projectHere returns the project of the working folder, whose scenes an argument may
// name. If that folder is on another drive, the argument was a path, and there is none.
func (s Source) projectHere() (*scene.Project, error) {
	here, lies, err := s.Volume.nameOf(".")
	if err != nil || !lies && s.Options.Project == "" {
		return nil, err
	}
	return scene.FindProject(s.Volume, here, s.Options)
}

// sceneOfFolder returns the scene that a folder stands for, or else the folder. The
// project's default yields to a scene.json, except in the project's own folder.
func sceneOfFolder(v Volume, folder string, project *scene.Project) string {
	own := lettercase.Spelled(v, path.Join(folder, "scene.json"))
	_, absent := fs.Stat(v, own)
	if listed, ok := project.Scene(project.DefaultScene()); ok && (absent != nil || path.Dir(project.Path()) == folder) {
		return listed
	}
	if absent == nil {
		return own
	}
	return folder
}

// Scenes returns the files of all the scenes that some arguments mean, and the source of
// the first. Here a folder stands for every scene of its project, or else for its
// scene.json. A bundle must go alone.
func (o *Opener) Scenes(arguments []string) (first Source, files []string, err error) {
	if first, err = o.sourceAt(arguments[0]); err != nil {
		return first, nil, err
	}
	for _, argument := range arguments {
		name, err := first.Volume.name("argument", argument)
		if err != nil {
			return first, nil, err
		}
		var project *scene.Project
		if IsFolder(argument) {
			project, err = scene.FindProject(first.Volume, name, first.Options)
		} else {
			project, err = first.projectHere()
		}
		if err != nil {
			return first, nil, err
		}
		switch listed, ok := project.Scene(argument); {
		case ok:
			files = append(files, listed)
		case !IsFolder(argument):
			files = append(files, name)
		case len(project.Scenes()) == 0:
			files = append(files, path.Join(name, "scene.json"))
		default:
			for _, each := range project.Scenes() {
				listed, _ = project.Scene(each)
				files = append(files, listed)
			}
		}
	}
	first.File = files[0]
	first, err = o.unbundle(first)
	files[0] = first.File
	return first, files, err
}

// unbundle returns the scene inside a bundle, and any other source as it is.
func (o *Opener) unbundle(s Source) (Source, error) {
	if !IsBundle(s.File) {
		return s, nil
	}
	if o.Project != "" {
		return s, Misusef("--project does not go with a bundle, which holds its own")
	}
	if s.Options.OnFile != nil {
		s.Options.OnFile(s.File)
	}
	b, err := bundle.Read(s.Volume, s.File)
	if err != nil {
		return s, InFile(s.Name(), err)
	}
	s.Volume.FS, s.File, s.Options = b.Mount(s.Volume.FS, s.File, s.Options)
	return s, nil
}

// sourceOfFixture returns the scene that the fixture in a file names, with its overlays.
func (o *Opener) sourceOfFixture(file string, f *replay.Fixture) (Source, error) {
	s, err := o.sourceAt(file)
	if err != nil {
		return s, err
	}
	s.File, s.Options, err = scene.ResolveFixture(s.Volume, s.File, f, s.Options)
	if issue, ok := err.(*value.Error); ok { //nolint:errorlint // any other is about the project
		return s, InFile(file, issue)
	}
	return s, err
}

// Paths returns a game's scene and overlays as a fixture in a file would name them, or
// why it may not.
func (o *Opener) Paths(fixture string, g Game) (scenePath string, overlays []string, err error) {
	from, err := o.sourceAt(fixture)
	if err != nil || g.Scene == nil {
		return "", nil, err
	}
	for _, file := range g.Overlays {
		relative, err := pathFrom(fixture, file)
		if err == nil {
			_, err = scene.ResolveOverlay(from.Volume, from.File, relative, from.Options)
		}
		if err != nil {
			return "", nil, fmt.Errorf("a fixture at %s could not name the overlay %s: %w", fixture, file, err)
		}
		overlays = append(overlays, relative)
	}
	if scenePath, err = pathFrom(fixture, g.SceneFile); err == nil {
		_, err = scene.Resolve(from.Volume, from.File, scenePath, from.Options)
	}
	if err != nil {
		return "", nil, fmt.Errorf("a fixture at %s could not name its scene: %w", fixture, err)
	}
	return scenePath, overlays, nil
}

// pathFrom returns the path by which a document names a file.
func pathFrom(document, file string) (string, error) {
	folder, _ := filepath.Abs(filepath.Dir(document))
	file, _ = filepath.Abs(file)
	relative, err := filepath.Rel(disk.Spelled(folder), disk.Spelled(file))
	return filepath.ToSlash(relative), err
}

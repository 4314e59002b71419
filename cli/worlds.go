package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// A game is where worlds come from: a scene, or the program's own plugins.
type game struct {
	build     replay.Build // nil if there is neither
	scene     *scene.Scene // nil without one
	sceneFile string       // as the user would type it; "" without one
	overlays  []string     // likewise, and without those inside a bundle
}

func (s *session) refuseSetup() error {
	if s.setup == "" {
		return nil
	}
	return errors.New(`--setup: a JavaScript setup module is not supported; ` +
		`move its handlers into one of the scene's "scripts", and its systems into a Go plugin that the scene "uses"`)
}

func (s *session) sceneOptions(v volume) (scene.Options, error) {
	opts := scene.Options{
		Plugins: s.Plugins, Threads: s.Config.Threads, TypeScript: typescript.Transpile, Warn: s.warn, Console: s.console, Display: v.display,
		Interrupt: s.interrupt,
	}
	if s.onInput != nil {
		opts.OnFile = func(name string) { s.onInput(v.display(name)) }
	}
	for _, file := range s.overlays {
		name, err := onVolume(v, "overlay", file)
		if err != nil {
			return opts, err
		}
		opts = opts.With(name)
	}
	err := s.refuseSetup()
	if err == nil && s.project != "" {
		opts.Project, err = onVolume(v, "project", s.project)
	}
	return opts, err
}

// gameFor returns the game of a command's optional SCENE argument.
func (s *session) gameFor(args []string) (game, error) {
	if len(args) > 0 {
		return s.namedScene(args[0])
	}
	switch v, file, opts, err := s.findScene("."); {
	case err != nil:
		return game{}, err
	case opts.Project != "" && strings.HasSuffix(file, ".json"):
		return s.loadScene(v, file, opts)
	case len(s.Plugins) > 0:
		return s.ownGame()
	}
	return game{}, misuse{errors.New("a SCENE is needed")}
}

// ownGame returns the game that the program's plugins make alone.
func (s *session) ownGame() (game, error) {
	if len(s.overlays) > 0 {
		return game{}, misuse{errors.New("--with needs a scene to go over")}
	}
	if err := s.refuseSetup(); err != nil || len(s.Plugins) == 0 {
		return game{}, err
	}
	return game{build: func(match kernel.Match) (*kernel.World, error) {
		config := s.Config
		config.Audit = cmp.Or(s.strict.audit(""), config.Audit)
		config.Match, config.Warn = s.seed.under(match), s.warn
		config.Interrupt = s.interrupt
		return kernel.New(config, s.Plugins...)
	}}, nil
}

// namedScene loads a scene by its path, or by its name in the project.
func (s *session) namedScene(argument string) (game, error) {
	v, file, opts, err := s.findScene(argument)
	if err != nil {
		return game{}, err
	}
	return s.loadScene(v, file, opts)
}

// findScene returns the file that a SCENE argument means, and how to load it.
func (s *session) findScene(argument string) (v volume, file string, opts scene.Options, err error) {
	if v, file, err = locate(argument); err == nil {
		opts, err = s.sceneOptions(v)
	}
	if err != nil || strings.HasSuffix(argument, ".json") || isBundle(argument) {
		return v, file, opts, err
	}
	_, here, _ := locate(".")
	project, err := scene.FindProject(v, here, opts)
	if err != nil {
		return v, file, opts, err
	}
	if listed, ok := project.Scene(argument); ok {
		file = listed
	} else if _, err := fs.Stat(v, file); err != nil && project != nil {
		return v, file, opts, fmt.Errorf("%q is neither a file nor a scene of %s%s",
			argument, v.display(project.Path()), spell.Suffix(argument, project.Scenes()))
	} else if info, err := fs.Stat(v, file); err == nil && info.IsDir() {
		if project, err = scene.FindProject(v, file, opts); err != nil {
			return v, file, opts, err
		}
		file = sceneOfFolder(v, file, project)
	}
	if project != nil {
		opts.Project = project.Path()
	}
	return v, file, opts, nil
}

// sceneOfFolder returns the scene that a folder stands for, or else the folder. The
// project's default yields to a scene.json, except in the project's own folder.
func sceneOfFolder(v volume, folder string, project *scene.Project) string {
	own := path.Join(folder, "scene.json")
	_, absent := fs.Stat(v, own)
	if listed, ok := project.Scene(project.DefaultScene()); ok && (absent != nil || path.Dir(project.Path()) == folder) {
		return listed
	}
	if absent == nil {
		return own
	}
	return folder
}

// gameOfFixture returns the game that the fixture in a file runs on. Load is
// loadScene, or wraps it.
func (s *session) gameOfFixture(file string, f *replay.Fixture, load func(volume, string, scene.Options) (game, error)) (game, error) {
	if f.Scene == "" {
		return s.ownGame()
	}
	v, name, err := locate(file)
	if err != nil {
		return game{}, err
	}
	opts, err := s.sceneOptions(v)
	if err != nil {
		return game{}, err
	}
	sceneFile, opts, err := scene.ResolveFixture(v, name, f, opts)
	if issue, ok := err.(*value.Error); ok { //nolint:errorlint // any other is about the project
		return game{}, inFile(file, issue)
	} else if err != nil {
		return game{}, err
	}
	opts.Overlays = lastOfEach(opts.Overlays, len(s.overlays))
	return load(v, sceneFile, opts)
}

func (s *session) loadScene(v volume, file string, opts scene.Options) (game, error) {
	return s.scenes.Get(fmt.Sprintf("%q%q", v.root+file, opts.Overlays), func() (game, error) {
		opts.Audit = s.strict.audit(v.display(file) + ": ")
		files, inner, all, err := s.unbundle(v, file, opts)
		if err != nil {
			return game{}, err
		}
		loaded, err := scene.Load(files, inner, all)
		if err != nil {
			return game{}, err
		}
		build := func(match kernel.Match) (*kernel.World, error) { return loaded.Build(s.seed.under(match)) }
		g := game{build: build, scene: loaded, sceneFile: v.display(file)}
		for _, overlay := range opts.Overlays {
			g.overlays = append(g.overlays, v.display(overlay))
		}
		return g, nil
	})
}

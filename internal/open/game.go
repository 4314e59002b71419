package open

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A Game is where worlds come from: a scene, or the program's own plugins.
type Game struct {
	Build replay.Build // nil if there is neither

	// The rest are zero without a scene.
	Scene                *scene.Scene
	Source               Source   // loads the scene again
	Volume               Volume   // holds the scene's files, also those inside a bundle
	SceneFile            string   // as the user would type it
	Overlays             []string // likewise, and without those inside a bundle
	Camera, Input, Notes value.Value
	quiet                replay.Build // its scripts do not log
}

// LoggingOnce builds worlds of which only the first logs. Verifying makes more
// to explain a difference, and they run the same ticks again.
func (g Game) LoggingOnce() replay.Build {
	if g.Scene == nil {
		return g.Build
	}
	var built atomic.Bool
	return func(match kernel.Match) (*kernel.World, error) {
		if built.Swap(true) {
			return g.quiet(match)
		}
		return g.Build(match)
	}
}

// Load loads a scene, or the bundle that holds one.
func (o *Opener) Load(s Source) (Game, error) {
	return o.Cache.Get(fmt.Sprintf("%q%q", s.Volume.root+s.File, s.Options.Overlays), func() (Game, error) {
		g := Game{Source: s, SceneFile: s.Name()}
		for _, overlay := range s.Options.Overlays {
			g.Overlays = append(g.Overlays, s.Volume.Display(overlay))
		}
		if o.Confined && s.Volume.root != "" { // files in memory have no links
			s.Volume.FS = confinement{s.Volume, o.readable(s)}
		}
		s.Options.Audit = o.Audit(g.SceneFile)
		s, err := o.unbundle(s)
		if err != nil {
			return Game{}, err
		}
		loaded, err := scene.Load(s.Volume, s.File, s.Options)
		if err != nil {
			return Game{}, err
		}
		g.Volume = s.Volume
		g.Scene, g.Camera, g.Input, g.Notes = loaded, loaded.Camera(), loaded.Input(), loaded.Notes()
		g.Build = func(match kernel.Match) (*kernel.World, error) { return loaded.Build(o.seeded(match)) }
		g.quiet = func(match kernel.Match) (*kernel.World, error) { return loaded.Quiet().Build(o.seeded(match)) }
		return g, nil
	})
}

// ownGame returns the game that the program's plugins make alone.
func (o *Opener) ownGame() (Game, error) {
	if len(o.Overlays) > 0 {
		return Game{}, Misusef("--with needs a scene to go over, as does --setup")
	}
	if len(o.Plugins) == 0 {
		return Game{}, nil
	}
	return Game{Build: func(match kernel.Match) (*kernel.World, error) {
		config := o.Config
		config.Audit = cmp.Or(o.Audit(""), config.Audit)
		config.Match, config.Warn, config.Interrupt = o.seeded(match), o.Warn, o.Interrupt
		return kernel.New(config, o.Plugins...)
	}}, nil
}

// gameOf returns the game that a run plays on. The package's comment has the rules.
func (o *Opener) gameOf(r *Run) (Game, error) {
	var s Source
	var err error
	switch named := r.sceneArgument(); {
	case r.Kind == Fixture && r.Fixture.Scene != "":
		s, err = o.sourceOfFixture(r.File, r.Fixture)
	case r.Kind == Recording && o.Bundles != "":
		s, err = o.bundleOf(r.Recording.Summary().Identity)
	case named != "":
		s, err = o.find(named)
	case r.Kind == Fixture, len(o.Plugins) > 0 && (r.Kind == Recording || o.Nearest) && !r.recordsScene():
		return o.ownGame()
	case r.Kind == Recording && !o.Nearest:
		err = r.NameFile(errors.New("the recording has to be played for this, so name its scene with --scene"))
	default:
		s, err = o.find(".")
		switch found := err == nil && strings.HasSuffix(s.File, ".json"); {
		case !found && o.Nearest:
			err = Misusef("a SCENE is needed; for a recording, name it with --scene")
		case r.Kind == Recording:
			s = o.recordedScene(s, r.Recording.Summary())
		case err != nil, o.Nearest, found && s.Options.Project != "":
		case len(o.Plugins) > 0:
			return o.ownGame()
		default:
			err = Misusef("a SCENE is needed")
		}
	}
	if err == nil && r.Kind == Recording {
		s, err = o.withRecordedOverlays(s, r.Recording.Summary())
	}
	if err != nil {
		return Game{}, err
	}
	return o.Load(s)
}

// recordsScene reports whether the run is a recording of a scene, which a program's
// plugins cannot play alone.
func (r *Run) recordsScene() bool {
	if r.Kind != Recording {
		return false
	}
	for part := range r.Recording.Summary().Identity.Parts {
		if strings.HasPrefix(part, `scene "`) {
			return true
		}
	}
	return false
}

// NamesGame reports whether the flags or the program say what recordings play on.
func (o *Opener) NamesGame() bool { return o.Scene != "" || o.Bundles != "" || len(o.Plugins) > 0 }

// CheckGameNamed refuses a recording for which there would be no game, so that a
// command that must play it can stop before it starts.
func (o *Opener) CheckGameNamed(file string) error {
	if o.NamesGame() || !IsRecording(file) || o.fileHoldsGame(file) {
		return nil
	}
	return Misusef("%s is a recording, which needs --scene SCENE or --bundles DIR", file)
}

// sceneArgument returns the SCENE that the command line gives for a run, or "".
func (r *Run) sceneArgument() string {
	switch r.Kind {
	case Scene:
		return r.File
	case Recording:
		return r.opener.Scene
	default:
		return ""
	}
}

// Root returns the absolute path of the highest folder that the game's files may lie
// in, and of its scene's folder. Without a scene, both are the working folder.
func (g Game) Root() (root, folder string) {
	if g.Scene == nil {
		folder, _ = filepath.Abs(".")
		folder = disk.Spelled(folder)
		return folder, folder
	}
	return g.Source.Volume.absolute(g.Source.Root()), g.Source.Volume.absolute(path.Dir(g.Source.File))
}

// readable returns the files and folders that a confined scene may be read from.
func (o *Opener) readable(s Source) []string {
	root := s.Volume.absolute(s.Root())
	places := slices.Concat([]string{root}, o.Overlays)
	project, _ := scene.FindProject(s.Volume, path.Dir(s.File), s.Options)
	for _, source := range slices.Concat(project.PackSources(), s.Options.Packs) { // one that is no pack fails the load
		places = append(places, s.Volume.absolute(source))
	}
	for _, overlay := range s.Options.Overlays {
		if !strings.HasPrefix(s.Volume.absolute(overlay), root+string(filepath.Separator)) { // a mod has a root of its own
			places = append(places, s.Volume.absolute(path.Dir(overlay)))
		}
	}
	return places
}

// A confinement opens only what lies in some places once its links are followed.
type confinement struct {
	whole  Volume
	places []string
}

func (c confinement) Open(name string) (fs.File, error) {
	if err := checkWithin(c.whole.absolute(name), c.places...); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return c.whole.Open(name)
}

func (c confinement) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(c.whole.FS, name) }
func (c confinement) Lstat(name string) (fs.FileInfo, error) { return c.whole.Lstat(name) }
func (c confinement) ReadLink(name string) (string, error)   { return c.whole.ReadLink(name) }

// checkWithin returns an error unless a file, with its links followed, is one of the
// places or lies under one.
func checkWithin(file string, places ...string) error {
	target, err := realPath(file)
	if err != nil {
		return err
	}
	for _, place := range places {
		place, _ = realPath(place)
		if relative, err := filepath.Rel(place, target); err == nil && filepath.IsLocal(relative) {
			return nil
		}
	}
	return errors.New("the file lies outside the project, or links there, and the viewer reads no such file")
}

func realPath(file string) (string, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	return disk.Real(file)
}

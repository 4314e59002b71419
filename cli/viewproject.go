package cli

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/scene"
)

// confinedScene loads a scene from its project's own files. The first run's is
// also the one that is watched, and beside which play is saved.
func (v *viewing) confinedScene(whole volume, file string, opts scene.Options, first bool) (game, error) {
	root, folder := whole.absolute(projectFolder(whole, file, opts)), whole.absolute(path.Dir(file))
	places := append([]string{root}, v.overlays...)
	for _, overlay := range opts.Overlays {
		if !strings.HasPrefix(whole.absolute(overlay), root+string(filepath.Separator)) { // a mod has a root of its own
			places = append(places, whole.absolute(path.Dir(overlay)))
		}
	}
	confined := volume{confinement{whole, places}, whole.root}
	load := func() (game, error) { return v.loadScene(confined, file, opts) }
	if first {
		v.options.Root, v.options.Folder = root, folder
		var inputs []string
		opts.OnFile = func(name string) {
			if !slices.Contains(inputs, name) {
				inputs = append(inputs, name)
			}
			v.files.Add(whole.absolute(name))
		}
		v.reload = func() (game, error) {
			for _, name := range inputs { // a load that fails early names only some
				v.files.Add(whole.absolute(name))
			}
			return load()
		}
	}
	return load()
}

func (v volume) absolute(name string) string { return filepath.Join(v.root, filepath.FromSlash(name)) }

// projectFolder returns the highest folder that a scene's paths may reach.
func projectFolder(v volume, file string, opts scene.Options) string {
	folder := path.Dir(file)
	for probe := "../file"; folder != "."; probe = "../" + probe {
		if _, err := scene.Resolve(v, file, probe, opts); err != nil {
			break
		}
		folder = path.Dir(folder)
	}
	return folder
}

// A confinement opens only what really lies in some places.
type confinement struct {
	whole  volume
	places []string
}

func (c confinement) Open(name string) (fs.File, error) {
	if err := linksOut(c.whole.absolute(name), c.places...); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return c.whole.Open(name)
}

func (c confinement) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.whole.FS, name) }

// linksOut returns an error unless a file, with its links followed, is one of the
// places or lies under one.
func linksOut(file string, places ...string) error {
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
	return filepath.EvalSymlinks(file)
}

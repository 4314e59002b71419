package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

// Pack gathers all that loading a scene reads, and checks that the result has the
// scene's identity. Root is the folder that the scene's own paths may not leave.
// It returns the loaded scene too.
func Pack(fsys fs.FS, root, file string, opts scene.Options) (*Bundle, *scene.Scene, error) {
	loaded, id, err := identify(fsys, file, opts)
	if err != nil {
		return nil, nil, err
	}
	project, err := scene.FindProject(fsys, path.Dir(file), opts)
	if err != nil {
		return nil, nil, err
	}
	contents := map[string][]byte{}
	for _, name := range loaded.Files() {
		if contents[name], err = portable(fsys, name); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	ofPacks := loaded.PackFiles()
	maps.Copy(contents, ofPacks)
	names := append(loaded.Files(), slices.Sorted(maps.Keys(ofPacks))...)
	// Only a mod that names the game's files has to keep its place beside them.
	for _, mods := range [][]string{modFolders(root, opts.Overlays), nil} {
		place := layout(names, root, mods)
		b := &Bundle{Manifest{Name: loaded.Name(), Version: id.Version, Identity: Digest(id), Scene: place[file]}, map[string][]byte{}}
		if project != nil {
			b.Project = place[project.Path()]
		}
		for _, overlay := range opts.Overlays {
			b.Overlays = append(b.Overlays, place[overlay])
		}
		for name, data := range contents { //dmath:allow it fills another map
			b.files[place[name]] = data
		}
		if err = b.Check(opts); err == nil {
			return b, loaded, nil
		}
	}
	return nil, nil, fmt.Errorf("the scene would not load the same from a bundle: %w", err)
}

// Check returns an error unless the bundle's files make the identity that it
// states. Of opts it takes the plugins and the transpiler.
func (b *Bundle) Check(opts scene.Options) error {
	_, id, err := identify(b.Mount(fstest.MapFS{}, "bundle", scene.Options{Plugins: opts.Plugins, TypeScript: opts.TypeScript}))
	if err == nil && Digest(id) != b.Identity {
		err = errors.New("its files have the identity " + Digest(id) + ", and not the " + b.Identity + " that it states")
	}
	return err
}

func identify(fsys fs.FS, file string, opts scene.Options) (*scene.Scene, kernel.Identity, error) {
	loaded, err := scene.Load(fsys, file, opts)
	if err != nil {
		return nil, kernel.Identity{}, err
	}
	w, err := loaded.Quiet().Build(kernel.Match{})
	if err != nil {
		return nil, kernel.Identity{}, err
	}
	return loaded, w.Identity(), nil
}

// portable undoes what an editor or a checkout on another platform does to text.
func portable(fsys fs.FS, name string) ([]byte, error) {
	if !slices.Contains([]string{".json", ".js", ".ts", ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"}, path.Ext(name)) {
		return textfile.Bytes(fsys, name)
	}
	text, err := textfile.Read(fsys, name)
	return []byte(strings.ReplaceAll(text, "\r\n", "\n")), err
}

// modFolders returns the outermost folders of the overlays that lie outside root.
func modFolders(root string, overlays []string) (folders []string) {
	for _, overlay := range overlays {
		dir := path.Dir(overlay)
		nested := slices.ContainsFunc(overlays, func(other string) bool { return !under(root, other) && under(path.Dir(other), dir) })
		if !under(root, overlay) && !nested && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// layout gives each file a path that tells nothing of where the game or a mod lay.
func layout(files []string, root string, mods []string) map[string]string {
	place, game := map[string]string{}, path.Dir(files[0])
	for _, name := range files {
		if i := slices.IndexFunc(mods, func(dir string) bool { return under(dir, name) }); i >= 0 && !under(root, name) {
			place[name] = fmt.Sprintf("mods/%d/%s", i+1, strings.TrimPrefix(name, mods[i]+"/"))
			continue
		}
		for !under(game, name) {
			game = path.Dir(game)
		}
	}
	for _, name := range files {
		if place[name] == "" {
			place[name] = "game/" + strings.TrimPrefix(name, game+"/")
		}
	}
	return place
}

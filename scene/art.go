package scene

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An artHolder gives molen's own tools a scene's images and sounds, through [art.OfScene].
type artHolder = art.Holder

// SimulationFiles returns those of [Scene.Files] that a world is built from, which images and sounds are not.
func (s *Scene) SimulationFiles() []string { return slices.Clone(s.files) }

func (c *configurer) Library() *art.Library { return c.loader.library() }

func (l *loader) library() *art.Library {
	if l.art == nil {
		l.art = art.NewLibrary()
	}
	return l.art
}

func (c *configurer) ReadArt(kind art.Kind, relative string, place ...string) (*art.File, error) {
	l, setting := c.loader, c.doc.Value
	for _, key := range place {
		setting = memberOrElement(setting, key)
	}
	file, err := l.resolve(c.doc.file, setting.Text())
	if err == nil && relative != "" {
		owner := file
		file = path.Join(path.Dir(owner), relative)
		if root, _ := l.root(path.Dir(c.doc.file)); !inside(root, file) && !l.inMod(root, owner, file) {
			file, err = l.resolve(owner, relative)
		}
	}
	if err != nil {
		return nil, err
	}
	files := c.Library().Files
	if f := files[file]; f != nil && (f.Width > 0) == (kind == art.Image) {
		return f, nil
	}
	f, err := l.readArt(kind, file)
	if err != nil {
		return nil, l.naming(file, err)
	}
	files[file] = f
	return f, nil
}

func memberOrElement(v value.Value, key string) value.Value {
	if i, err := strconv.Atoi(key); err == nil && v.Kind() == value.KindArray {
		return v.At(i)
	}
	return v.Get(key)
}

func (l *loader) readArt(kind art.Kind, file string) (*art.File, error) {
	if l.catalog != nil {
		if f, ok := l.catalog.Art(file); ok && (f.Width > 0 && f.Height > 0) == (kind == art.Image) {
			return f, nil
		}
	}
	l.input(file)
	data, err := textfile.Bytes(l.fsys, file)
	if err != nil {
		return nil, err
	}
	return art.NewFile(kind, data)
}

// warnOfSprites finds the sprites that entities and prefabs name, and the scene lacks.
func (l *loader) warnOfSprites(doc *source) {
	var names []string
	for _, sprite := range doc.Get("sprites").Elements() {
		names = append(names, sprite.Get("name").Text())
	}
	if names == nil { // the member may mean something else to another renderer
		return
	}
	check := func(owner value.Value) {
		if name := owner.Get("components").Get("renderable").Get("sprite").Text(); name != "" && !slices.Contains(names, name) {
			l.warn(doc.file, fmt.Sprintf("a renderable has the sprite %q, which is not in sprites%s", name, kernel.Suggest(name, names)))
		}
	}
	for _, prefab := range doc.Get("prefabs").Members() {
		check(prefab)
	}
	for _, entity := range doc.Get("entities").Elements() {
		check(entity)
	}
}

// Files returns the path of every file that [Load] read, the scene's first. For those in packs, see [Scene.PackFiles].
func (s *Scene) Files() []string {
	files := s.SimulationFiles()
	for _, file := range append(slices.Sorted(maps.Keys(art.OfScene(s).Files)), art.OfScene(s).MaterialFiles...) {
		if !slices.Contains(s.files, file) {
			files = append(files, file)
		}
	}
	return files
}

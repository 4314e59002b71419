package wasm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A Game is a scene with all its files: game.json, and what molen.js loads.
type Game struct {
	Scene     string      `json:"scene"`
	Project   string      `json:"project,omitempty"`
	Overlays  []string    `json:"overlays,omitempty"`
	Seed      value.Value `json:"seed,omitzero"`
	Interpret bool        `json:"interpret,omitempty"`
	Files     Files       `json:"files"`
	// Art describes the images and sounds by their paths, and materials by their references. A page fetches their content.
	Art map[string]*art.File `json:"art,omitempty"`
	// Sounds are for the page to play.
	Sounds []art.Sound `json:"sounds,omitempty"`
}

// Files are a [Bundle] in JSON: each is its text, or else {"base64": ...}.
type Files map[string]file

type file []byte

type binary struct {
	Base64 []byte `json:"base64"`
}

func (f file) MarshalJSON() ([]byte, error) {
	if utf8.Valid(f) {
		return json.Marshal(string(f))
	}
	return json.Marshal(binary{f})
}

func (f *file) UnmarshalJSON(data []byte) error {
	var text string
	var encoded binary
	if json.Unmarshal(data, &text) == nil {
		*f = file(text)
	} else if json.Unmarshal(data, &encoded) == nil && encoded.Base64 != nil {
		*f = encoded.Base64
	} else {
		return errors.New(`a file is a string, a Uint8Array or {"base64": TEXT}`)
	}
	return nil
}

func (f Files) bundle() Bundle {
	b := Bundle{}
	for name, data := range f { //dmath:allow it fills another map
		b[name] = data
	}
	return b
}

// Pack loads a scene and gathers what that took, with its TypeScript transpiled.
// Paths start at the folder that the files share, and so tell nothing of those above.
func Pack(fsys fs.FS, sceneFile string, opts scene.Options) (*Game, *scene.Scene, error) {
	made := Bundle{}
	opts.TypeScript = made.keeping(opts.TypeScript)
	s, err := scene.Load(fsys, sceneFile, opts)
	if err != nil {
		return nil, nil, err
	}
	root := commonFolder(s.Files())
	short := func(name string) string { return strings.TrimPrefix(name, root+"/") }
	g := &Game{Scene: short(sceneFile), Project: short(opts.Project), Files: Files{}}
	for _, overlay := range opts.Overlays {
		g.Overlays = append(g.Overlays, short(overlay))
	}
	for name, data := range made { //dmath:allow it fills another map
		g.Files[name] = data
		if path.Ext(name) == ".map" {
			if g.Files[name], err = withoutFolders(data); err != nil {
				return nil, nil, err
			}
		}
	}
	g.Art, g.Sounds = map[string]*art.File{}, art.OfScene(s).Sounds
	for name, f := range art.OfScene(s).Files { //dmath:allow it fills another map
		g.Art[short(name)] = f
	}
	for reference, f := range art.OfScene(s).Materials { //dmath:allow it fills another map
		if f != nil {
			g.Art[reference] = f
		}
	}
	for _, name := range s.SimulationFiles() {
		if g.Files[short(name)], err = fs.ReadFile(fsys, name); err != nil {
			return nil, nil, err
		}
	}
	for name, data := range s.PackFiles() { //dmath:allow it fills another map
		g.Files[short(name)] = data
	}
	return g, s, nil
}

func commonFolder(files []string) string {
	dir := path.Dir(files[0])
	for dir != "." && slices.ContainsFunc(files, func(name string) bool { return !strings.HasPrefix(name, dir+"/") }) {
		dir = path.Dir(dir)
	}
	return dir
}

// withoutFolders takes the author's paths out of a source map.
func withoutFolders(sourceMap []byte) ([]byte, error) {
	if len(sourceMap) == 0 {
		return nil, nil
	}
	doc, err := value.Parse(string(sourceMap))
	sources := doc.Get("sources")
	names := value.ArrayOf(sources.Len(), func(i int) value.Value { return value.String(path.Base(sources.At(i).Text())) })
	return doc.With(value.M("sources", names)).AppendJSON(nil), err
}

// Load loads the game's scene. Of opts, it sets the project, overlays, transpiler and Interpret.
func (g *Game) Load(opts scene.Options) (*scene.Scene, error) {
	if g.Scene == "" {
		return nil, errors.New(`a game is {scene, files}, where scene is the path of one of the files`)
	}
	if _, ok := g.Files[g.Scene]; !ok {
		return nil, fmt.Errorf("the scene %q is not among the game's %d files", g.Scene, len(g.Files))
	}
	b := g.Files.bundle()
	opts.Project, opts.Overlays, opts.TypeScript = g.Project, g.Overlays, b.transpiled
	opts.Interpret = g.Interpret
	return scene.Load(catalog{b.FS(), g.Art}, g.Scene, opts)
}

// A catalog is an [art.Catalog].
type catalog struct {
	fs.FS
	files map[string]*art.File
}

func (c catalog) Art(path string) (*art.File, bool) { return c.files[path], c.files[path] != nil }

func (c catalog) Materials() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.files)), func(name string) bool { return c.files[name] == nil || c.files[name].Material == nil })
}

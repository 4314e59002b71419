package scene

import (
	"path"
	"sync"

	"github.com/molen-sim/molen/internal/text/textfile"
)

// TerrainFiles is how a renderer reads a terrain's tiles, after the scene has loaded.
// They are no part of the scene's files or of its identity.
type TerrainFiles struct {
	Descriptor   string // its name, for Read
	HasHeightmap bool
	// Read returns a file by its path from the descriptor. It refuses one outside the scene's
	// root. Goroutines may share it.
	Read func(relative string) ([]byte, error)
}

// TerrainFiles returns nil if the scene has no terrain.
func (s *Scene) TerrainFiles() *TerrainFiles { return s.view.terrain }

func (l *loader) terrainFiles(doc *source) *TerrainFiles {
	block := doc.Get("terrain")
	if !block.Defined() {
		return nil
	}
	// Only what resolves paths is kept, so that the rest of the loader can be freed.
	paths := &loader{fsys: l.fsys, Options: l.Options, project: l.project, asked: l.asked, packs: l.packs, modFiles: l.modFiles}
	relative, folder := block.Get("descriptor").Text(), path.Dir(doc.file)
	descriptor, refusal := l.resolve(doc.file, relative)
	var reading sync.Mutex
	return &TerrainFiles{Descriptor: path.Base(relative), HasHeightmap: block.Get("heightmap").Defined(), Read: func(relative string) ([]byte, error) {
		if refusal != nil {
			return nil, refusal
		}
		reading.Lock()
		defer reading.Unlock()
		file := path.Join(path.Dir(descriptor), relative)
		if root, _ := paths.root(folder); !inside(root, file) && !paths.inMod(root, descriptor, file) {
			if _, err := paths.resolve(descriptor, relative); err != nil {
				return nil, err
			}
		}
		data, err := textfile.Bytes(paths.fsys, file)
		return data, paths.naming(file, err)
	}}
}

package scene

import (
	"bytes"
	"cmp"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// readTerrain returns the plugin of the scene's terrain, or none without a heightmap.
func (l *loader) readTerrain(doc *source) ([]kernel.Plugin, error) {
	paths := doc.Get("terrain")
	if !paths.Get("heightmap").Defined() {
		return nil, nil
	}
	descriptorFile, descriptorErr := l.resolve(doc.file, paths.Get("descriptor").Text())
	heightmapFile, heightmapErr := l.resolve(doc.file, paths.Get("heightmap").Text())
	doc.flag(descriptorErr, "terrain", "descriptor")
	doc.flag(heightmapErr, "terrain", "heightmap")
	if err := l.verdict(doc); err != nil {
		return nil, err
	}
	descriptor, err := l.read("terrain", descriptorFile)
	if err != nil {
		return nil, err
	}
	png, err := l.bytes(heightmapFile)
	if err != nil {
		return nil, err
	}
	pair := func(key string) [2]float64 {
		return [2]float64{descriptor.Get(key).At(0).Float(), descriptor.Get(key).At(1).Float()}
	}
	layout := physics.TerrainLayout{
		Origin:    pair("origin"),
		ChunkSize: descriptor.Get("chunkSize").Float(),
		GridSize:  pair("gridSize"),
		MinHeight: descriptor.Get("height").Get("min").Float(),
		MaxHeight: descriptor.Get("height").Get("max").Float(),
	}
	l.terrainDigest = terrainDigest(layout, png)
	terrain, err := physics.NewTerrain(layout, png)
	if err != nil {
		return nil, l.naming(heightmapFile, cmp.Or(textfile.Mangled(bytes.NewReader(png), pngSignature), err))
	}
	return []kernel.Plugin{terrain.Plugin()}, nil
}

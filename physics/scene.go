package physics

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// ForScenes is [Plugin] as every scene has it. It declares the key "physics", to which
// the engines add their own settings.
func ForScenes() kernel.Plugin {
	p := Plugin()
	p.Settings = `{"physics": {"type": "object", "required": ["engine"], "properties": {
		"engine": {"type": "string", "enum": ["none", "kinematics", "platformer", "rigid", "rapier"]}
	}}}`
	p.Configure = func(s kernel.Scene, _ *kernel.Plugin) error {
		s.WarnIdle(kernel.IdleRule{Component: Colliders.Name(), Lacks: "transform"})
		return nil
	}
	return p
}

// TerrainForScenes becomes [Terrain.Plugin] in a scene whose "terrain" has a heightmap.
func TerrainForScenes() kernel.Plugin {
	return kernel.Plugin{
		Settings: `{"terrain": {"type": "object", "required": ["descriptor"], "properties": {
			"descriptor": {"type": "string", "format": "path"},
			"heightmap": {"type": "string", "format": "path"}
		}}}`,
		Configure: configureTerrain,
	}
}

func configureTerrain(s kernel.Scene, p *kernel.Plugin) error {
	if !s.Get("terrain").Defined() {
		return nil
	}
	hasHeights := s.Get("terrain").Get("heightmap").Defined()
	if !hasHeights {
		s.Warn("the terrain has no heightmap, so the simulation has no terrain")
	}
	if !hasHeights && !s.Validating() {
		return nil
	}
	descriptor, err := s.ReadDocument("terrain", "terrain", "descriptor")
	if !hasHeights && errors.Is(err, fs.ErrNotExist) { // no run would miss the file, so say which key names it
		s.Reject(err, "terrain", "descriptor")
		return nil
	}
	if err != nil || !hasHeights {
		return err
	}
	pair := func(key string) [2]float64 {
		return [2]float64{descriptor.Get(key).At(0).Float(), descriptor.Get(key).At(1).Float()}
	}
	layout := TerrainLayout{
		Origin:    pair("origin"),
		ChunkSize: descriptor.Get("chunkSize").Float(),
		GridSize:  pair("gridSize"),
		MinHeight: descriptor.Get("height").Get("min").Float(),
		MaxHeight: descriptor.Get("height").Get("max").Float(),
	}
	return s.ReadFile(func(png []byte) error {
		t, err := NewTerrain(layout, png)
		if err != nil {
			return err
		}
		digest := terrainDigest(layout, png)
		*p = t.Plugin()
		p.Setup = func(w *kernel.World) error {
			w.Identify("terrain", digest)
			return t.setup(w)
		}
		return nil
	}, "terrain", "heightmap")
}

// terrainDigest leaves out what a descriptor says only to a renderer. It is of JSON text,
// which shows the sign of zero.
func terrainDigest(t TerrainLayout, png []byte) string {
	layout := value.Numbers(t.Origin[0], t.Origin[1], t.ChunkSize, t.GridSize[0], t.GridSize[1], t.MinHeight, t.MaxHeight)
	return value.Digest(value.String(value.Array(layout, value.String(fmt.Sprintf("%x", sha256.Sum256(png)))).String()))
}

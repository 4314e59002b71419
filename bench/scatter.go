package main

import (
	"fmt"
	"testing/fstest"

	publicpack "github.com/molen-sim/molen/content/pack"
	"github.com/molen-sim/molen/content/worldgen"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/value"
)

// woodStyles is the least style pack that scatters. It must have a style, which goes unused.
var woodStyles = map[string]string{
	pack.SourceFile: `{"format": "molen/pack-source@1", "id": "bench.wood", "version": "1", "provides": {"stylepack": "pack.json"}}`,
	"pack.json": `{"format": "molen/stylepack@1", "name": "wood", "version": "1", "namespace": "wood", "styles": {"wood.hut": "hut.json"},
		"scatter": {"wood.trees": "trees.json"}, "defaults": {"style": "wood.hut", "scatter": "wood.trees"}, "attribution": [{"text": "molen", "license": "CC0-1.0"}]}`,
	"trees.json": `{"format": "molen/scatter@1", "id": "wood.trees", "title": "", "surface": {"default": "#000000"},
		"defaults": {"avoid": {"roads": 4, "buildings": 3, "water": 1}, "lod": {"keepByTier": [1], "maxInstancesPerBatch": 4000}},
		"rules": [{"id": "r", "classes": ["wood"], "densityPerHectare": 100, "clustering": {"scale": 40},
		"populations": [{"model": "builtin:shrub", "weight": 1, "scale": {"min": 1, "max": 2}}]}]}`,
	"hut.json": fmt.Sprintf(`{"format": "molen/archstyle@1", "id": "wood.hut", "title": "", "applicability": {"classes": []},
		"massing": {"floorHeight": %[1]s, "heightFallback": [{"levels": %[1]s}], "foundation": {"height": %[1]s}, "wings": {"secondaryHeightScale": %[1]s}},
		"roof": {"overhang": %[1]s, "choices": [{"type": "flat", "weight": 1}]}, "lod": {"tiers": [{"minTier": 0, "keep": []}]},
		"facade": {"bays": {"width": %[1]s}, "windows": {"width": %[1]s, "height": %[1]s, "sill": %[1]s}, "bands": {"base": {"height": %[1]s}}},
		"materials": {"wall": %[2]s, "roof": %[2]s, "trim": %[2]s, "foundation": %[2]s}}`,
		`{"min": 1, "max": 1}`, `{"choices": [{"ref": "palette:#ffffff", "weight": 1}]}`),
}

// scatterGrowth scatters a wood of 10 hectares, and one of 100.
func scatterGrowth() []row {
	files := fstest.MapFS{}
	for name, text := range woodStyles {
		files["wood/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	library := must.Get(worldgen.Load((*publicpack.Set)(pack.NewSet(must.Get(pack.ReadFolder(files, "wood", nil))))))
	wood := func(side float64) func() {
		batch := value.MustParse(fmt.Sprintf(`{"format": "molen/worldgen-batch@1", "name": "wood", "ground": {"kind": "flat"}, "scatter": {"emitBounds": [0, 0, %[1]v, %[1]v],
			"polygons": [{"label": "wood", "ring": [[0, 0], [%[1]v, 0], [%[1]v, %[1]v], [0, %[1]v]]}]}}`, side))
		return func() { must.Get(library.Generate(batch)) }
	}
	times := race(20, wood(316.23), wood(1000))
	return []row{{"Scattering 100 hectares", ratio(times[1], times[0]), "× the time of 10", atMost(12), fmt.Sprintf("%s against %s", brief(times[1]), brief(times[0]))}}
}

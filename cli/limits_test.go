package cli_test

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strings"
	"testing"
)

// limitConstants has, for each row of the page of limits, its file and its constant.
var limitConstants = map[string]string{
	"A file, read or written whole":                          "internal/text/textfile/textfile.go MaxBytes",
	"What a pipe or a device gives":                          "internal/text/textfile/textfile.go maxUnstated",
	"Nesting of JSON":                                        "value/parse.go MaxDepth",
	"Nesting of JSON in a world's state":                     "internal/state/shape/check.go MaxDepth",
	"Items in one JSON array or object":                      "value/count.go maxItems",
	"Values in one JSON text":                                "value/count.go maxValues",
	"Issues in one document":                                 "internal/text/document/report.go MaxIssues",
	"Entities in a world":                                    "kernel/world.go defaultEntities",
	"Events emitted from listeners of events":                "kernel/world.go defaultEventDepth",
	"Ticks a second":                                         "kernel/world.go maxTickRate",
	"A material graph's side, in pixels":                     "internal/text/document/material.go maxGraphSide",
	"Nodes in a material graph":                              "internal/text/document/material.go maxGraphNodes",
	"A pixel grid's side":                                    "internal/text/document/material.go maxGridSide",
	"An image or a sound":                                    "internal/art/file.go maxBytes",
	"The side of a tileset's or a sprite's image, in pixels": "internal/art/file.go maxSide",
	"Parts of a [hud](../guides/hud.md); likewise its endings and controls": "host/hud/block.go maxEntries",
	"Words in one of its values; pieces of one of its texts":                "host/hud/expression.go maxWords",
	"Entities that one of its parts is shown for":                           "host/hud/block.go maxRepeats",
	"Characters in one of its texts":                                        "host/hud/block.go maxText",
	"Bases of a scene":                                                      "scene/limits.go maxBases",
	"Components that a scene's entities [inherit](#inheritance)":            "scene/limits.go maxInheritedByEntities",
	"Components that prefabs inherit; likewise types":                       "scene/limits.go maxInheritedByDefinitions",
	"Members that overriding [copies](#inheritance)":                        "scene/limits.go maxCopiedMembers",
	"[Checks](#schema-checks) of one payload or component":                  "scene/internal/schema/work.go maxChecks",
	"Scripts that types inherit":                                            "scene/limits.go maxInheritedScripts",
	"Objects and booleans in one JSON Schema":                               "scene/internal/schema/subschemas.go maxSubschemas",
	"A script or a module":                                                  "scripting/internal/source/scan.go maxBytes",
	"Nesting of brackets in a script":                                       "scripting/internal/source/scan.go maxDepth",
	"Operators and brackets chained in one statement":                       "scripting/internal/source/scan.go maxChain",
	"Nesting of namespaces in a script":                                     "scripting/internal/source/scan_typescript.go maxNamespaces",
	"Nesting of `a ? (b) : c => d` in its own `d`":                          "scripting/internal/source/scan_typescript.go maxRereads",
	"Ticks of a fixture":                                                    "replay/fixture.go maxFixtureTicks",
	"A chunk of a recording, stored or inflated":                            "internal/format/mrec/chunk.go maxChunkBytes",
	"A recording's header; likewise its end":                                "internal/format/mrec/chunk.go maxEdgeBytes",
	"How many times a chunk inflates past 8 MiB":                            "internal/text/inflation/inflation.go MaxRatio",
	"How many times a bundle, a pack or a peer's state inflates past 8 MiB": "internal/text/inflation/inflation.go MaxRatio",
	"How many times a chunk inflates":                                       "internal/format/mrec/chunk.go maxInflation",
	"Messages, commands and trace entries in a recording's tick":            "internal/format/mrec/chunk.go entryGrace",
	"A bundle, stored or inflated":                                          "internal/open/bundle/archive.go maxBytes",
	"How many times a bundle inflates":                                      "internal/open/bundle/archive.go maxInflation",
	"Files in a bundle":                                                     "internal/open/bundle/archive.go maxFiles",
	"A pack, stored or inflated":                                            "internal/pack/pack.go MaxBytes",
	"Files in a pack":                                                       "internal/pack/pack.go MaxFiles",
	"Props to the hectare, of a scatter rule":                               "internal/text/document/worldgen.go MaxDensity",
	"Places that a batch tries to scatter on":                               "content/worldgen/scatter.go maxScatterCells",
	"Points of an outline of a building":                                    "internal/text/document/worldgen.go MaxOutlinePoints",
	"Points of the meshes of a batch":                                       "content/worldgen/output.go maxPoints",
	"Colliders of a batch":                                                  "content/worldgen/colliders.go maxColliders",
	"A path in a pack, in bytes":                                            "internal/pack/paths.go maxPathBytes",
	"The file of an asset's trimesh":                                        "scene/assets.go maxCollisionBytes",
	"A heightmap's side, in pixels":                                         "physics/heightmap.go maxHeightmapSide",
	"A heightmap's pixels":                                                  "physics/heightmap.go maxHeightmapPixels",
	"A drawn picture's side":                                                "render/renderer.go MaxSide",
	"A golden picture's side":                                               "render/golden.go maxGoldenSide",
	"A GIF's frames":                                                        "internal/format/animation/animation.go MaxFrames",
	"A GIF's pixels, in all frames":                                         "internal/format/animation/animation.go MaxPixels",
}

func TestThePageOfLimitsHasTheCodesNumbers(t *testing.T) {
	read := func(file string) string {
		data, err := os.ReadFile("../" + file)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	evaluate := func(expression string) constant.Value {
		result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
		if err != nil {
			t.Fatal(err)
		}
		return result.Value
	}
	table, _, _ := strings.Cut(read("docs/reference/limits.md"), "\n## ")
	rows := regexp.MustCompile(`(?m)^\| (.+?) \| (\d.*?) \|`).FindAllStringSubmatch(table, -1)
	if len(rows) != len(limitConstants) {
		t.Errorf("the page has %d limits, and this test %d", len(rows), len(limitConstants))
	}
	for _, row := range rows {
		file, name, known := strings.Cut(limitConstants[row[1]], " ")
		if !known {
			t.Fatalf("no constant is listed for %q", row[1])
		}
		declared := regexp.MustCompile(`\b` + name + ` += ([\d_ <]+)`).FindStringSubmatch(read(file))
		stated := evaluate(strings.NewReplacer(",", "", "MiB", "<< 20").Replace(row[2]))
		if declared == nil || constant.Compare(evaluate(declared[1]), token.NEQ, stated) {
			t.Errorf("%s: the page says %s, and %s has %q", row[1], row[2], file, declared)
		}
	}
}

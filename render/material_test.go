package render_test

import (
	"image/color"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/scene"
)

func TestMaterialsAreDrawn(t *testing.T) {
	const grid = `{"format":"molen/pixelgrid@1","size":[2,2],"palette":{"r":"#ff0000","g":"#00ff00","b":"#0000ff",".":"transparent"},"rows":["rg","b."]}`
	// Each quarter of the box's front is named by the channels that are bright there.
	for reference, want := range map[string]string{
		"pixelgrid:flag.json": "r g b ", "palette:#ffff00": "rg rg rg rg", "matgraph:flag.json": "rgb rgb rgb rgb", "pixelgrid:lost.json": "rgb rgb rgb rgb",
	} {
		s := must.Get(scene.Load(fstest.MapFS{
			"flag.json": {Data: []byte("\ufeff" + grid)},
			"scene.json": {Data: []byte(`{"format":"molen/scene@3","name":"m","seed":1,"camera":{"mode":"fixed","position":[0,0,2],"lookAt":[0,0,0]},
				"entities":[{"id":"a","components":{"transform":{"pos":[0,0,0]},"renderable":{"materialRef":"` + reference + `"}}}]}`)},
		}, "scene.json", scene.Options{}))
		img := must.Get(render.New(s.Camera(), 64, 64)).Draw(must.Get(s.Build(kernel.Match{})))
		got := []string{bright(img.RGBAAt(26, 26)), bright(img.RGBAAt(38, 26)), bright(img.RGBAAt(26, 38)), bright(img.RGBAAt(38, 38))}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: the quarters are %q, want %q", reference, got, want)
		}
		if problems := art.OfScene(s).Problems; (len(problems) == 1) != strings.HasPrefix(want, "rgb") {
			t.Errorf("%s: the warnings are %q", reference, problems)
		}
		if slices.Contains(s.Files(), "flag.json") != strings.HasSuffix(reference, "flag.json") || len(s.SimulationFiles()) != 1 {
			t.Errorf("%s: the files are %q, and the simulation's %q", reference, s.Files(), s.SimulationFiles())
		}
	}
}

func TestAReferenceThatAScriptJoinsIsDrawnOrReported(t *testing.T) {
	const red = `{"format":"molen/pixelgrid@1","size":[1,1],"palette":{"r":"#ff0000"},"rows":["r"]}`
	for expression, found := range map[string]bool{
		`'pixelgrid:art/wall-' + n + '.json'`: true, "`pixelgrid:art/wall-${n}.json`": true, `['pixelgrid:art/', 'wall-1.json'].join('')`: true,
		`['pixelgrid', 'art/wall-1.json'].join(':')`: false, `'pixelgrid:art/wall-' + (n + 1) + '.json'`: false,
	} {
		s := must.Get(scene.Load(fstest.MapFS{
			"art/wall-1.json": {Data: []byte(red)}, "art/wall-notes.json": {Data: []byte(`{"about": "molen/pixelgrid@1"}`)},
			"s.js": {Data: []byte(`const n = 1; molen.spawn({transform: {pos: [0, 0, 0]}, renderable: {materialRef: ` + expression + `}});`)},
			"scene.json": {Data: []byte(`{"format":"molen/scene@3","name":"m","seed":1,"camera":{"mode":"fixed","position":[0,0,2],"lookAt":[0,0,0]},
				"scripts":[{"id":"s","path":"s.js"}]}`)},
		}, "scene.json", scene.Options{}))
		img := must.Get(render.New(s.Camera(), 16, 16)).Draw(must.Get(s.Build(kernel.Match{})))
		warnings := slices.Concat(art.OfScene(s).Problems, art.OfScene(s).DrawingProblems())
		if got := bright(img.RGBAAt(8, 8)); (got == "r") != found || (len(warnings) == 0) != found {
			t.Errorf("%s: it is %q, and the warnings are %q", expression, got, warnings)
		}
		if slices.Contains(s.Files(), "art/wall-notes.json") {
			t.Errorf("%s: a bundle would hold a file that is no material", expression)
		}
	}
}

func bright(c color.RGBA) (channels string) {
	for i, level := range []uint8{c.R, c.G, c.B} {
		if level > 80 {
			channels += "rgb"[i : i+1]
		}
	}
	return channels
}

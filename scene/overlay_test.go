package scene_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

func overlayFiles(overlay, edited string) fstest.MapFS {
	const head = `{"format": "molen/scene@3", "name": "s", `
	return fstest.MapFS{
		"go.mod": {},
		"levels/one.json": {Data: []byte(head + `"prefabs": {"p": {"components": {"health": {"hp": 1}}}},
			"entities": [{"id": "a", "prefab": "p"}], "scripts": [{"id": "s", "code": "0"}]}`)},
		"levels/edited.json": {Data: []byte(head + edited + "}")},
		"modes/hard.json":    {Data: []byte(overlay)},
		"modes/s.js":         {Data: []byte("molen.spawn({})")},
	}
}

func TestAnOverlayIsTheEdit(t *testing.T) {
	files := overlayFiles(
		`{"scripts": [{"id": "s", "path": "s.js"}], "entities": [{"prefab": "p"}, {"id": "a", "components": {"tag": {"name": "x"}}}],
			"prefabs": {"p": {"components": {"health": {"hp": 2}}}}, "terrain": {"descriptor": "t.json"}, "seed": 4}`,
		`"prefabs": {"p": {"components": {"health": {"hp": 2}}}},
			"entities": [{"id": "a", "prefab": "p", "components": {"tag": {"name": "x"}}}, {"prefab": "p"}],
			"scripts": [{"id": "s", "path": "../modes/s.js"}], "terrain": {"descriptor": "../modes/t.json"}, "seed": 4`)
	build := func(file string, overlays ...string) *kernel.World {
		s, err := scene.Load(files, file, scene.Options{Overlays: overlays})
		if err != nil {
			t.Fatal(err)
		}
		if len(overlays) > 0 && (!slices.Contains(s.Files(), overlays[0]) || s.Notes().String() != `{"overlays":["../modes/hard.json"]}`) {
			t.Errorf("files %q, notes %v", s.Files(), s.Notes())
		}
		w, err := s.Build(kernel.Match{})
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	plain, overlaid, edited := build("levels/one.json"), build("levels/one.json", "modes/hard.json"), build("levels/edited.json")
	if overlaid.Hash() != edited.Hash() || overlaid.Hash() == plain.Hash() {
		t.Errorf("plain %s, overlaid %s, edited %s", plain.Hash(), overlaid.Hash(), edited.Hash())
	}
	if changes := edited.Identity().Changes(overlaid.Identity()); len(changes) > 0 {
		t.Errorf("the identities differ: %q", changes)
	}
}

func TestErrorsNameTheOverlay(t *testing.T) {
	for overlay, want := range map[string]string{
		`{"scripts": [{"id": "ss", "config": {}}]}`:                     `no script "ss" to change`,
		`{"extends": "x.json"}`:                                         `cannot have "extends"`,
		`[]`:                                                            "expected an overlay",
		`{"entities": {}}`:                                              "1. /entities\n",
		`{"entities": [7]}`:                                             "1. /entities/0\n",
		`{"format": "molen/assert@1"}`:                                  `of kind "assert"`,
		`{"entities": [{"id": "b", "prefab": "q"}]}`:                    "1. /entities/0/prefab\n",
		`{"scripts": [{"id": "t", "path": "gone.js"}]}`:                 "modes/gone.js",
		`{"scripts": [{"id": "t", "path": "../../out.js"}]}`:            "leads outside",
		`{"scripts": [{"id": "t", "path": "/s.js"}]}`:                   "a relative path",
		`{"prefabs": {"p": {"components": {"health": {"hp": "few"}}}}}`: "1. /prefabs/p/components/health/hp\n",
	} {
		_, err := scene.Load(overlayFiles(overlay, ""), "levels/one.json", scene.Options{}.With("modes/hard.json"))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "modes/hard.json") {
			t.Errorf("%s: got %v, want the overlay named and %q", overlay, err, want)
		}
	}
}

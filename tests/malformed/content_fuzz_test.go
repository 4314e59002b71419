package malformed

import (
	"errors"
	"path"
	"testing"

	"github.com/molen-sim/molen/content/material"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/host/hud"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/internal/terraintiles"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

const own = "tests/malformed/testdata/"

// showScene loads a scene with one file replaced, and runs it for some ticks as a host that draws it would.
func showScene(t *testing.T, sceneFile, file string, doc value.Value, ticks int) {
	game, err := scene.Load(patched{file: {Data: doc.AppendJSON(nil)}}, sceneFile, options)
	var w *kernel.World
	if unpanicked(t, err) == nil {
		w, err = game.Build(kernel.Match{})
	}
	if refused(t, err, file, doc) {
		return
	}
	view := feed.New(feed.Options{})
	view.ShowHUD("p1")
	view.ShowJoints()
	view.Follow(w)
	for range ticks {
		if refused(t, w.Step(), file, doc) {
			return
		}
		view.Read(0.5)
	}
	_ = stage.New(game.Camera()).Set(w).AppendJSON(nil, func(string) bool { return false })
	reloadable(t, w, game)
}

// reloadable is playable without a keyframe, whose probes would take most of the time.
func reloadable(t *testing.T, w *kernel.World, game *scene.Scene) {
	if unpanicked(t, w.Step()) != nil {
		return
	}
	state, err := w.Save()
	if unpanicked(t, err) != nil {
		return
	}
	twin := must.Get(game.Build(kernel.Match{}))
	if err := twin.Load(state); !errors.Is(err, kernel.ErrUnsaved) && (err != nil || twin.Hash() != w.Hash()) {
		t.Fatalf("its own state gives %s, and not %s: %v", twin.Hash(), w.Hash(), err)
	}
}

// FuzzLevel covers a Tiled map's values from above and from the side, and sprites and sounds.
// FuzzMap, in content/tilemap, covers the map's syntax.
func FuzzLevel(f *testing.F) {
	files := within(own+"level/", "scene.json map.tmj tiles.tsj bat.tj")
	fuzzDocuments(f, files, func(t *testing.T, file string, doc value.Value) {
		showScene(t, files[0], file, doc, 1)
		showScene(t, own+"level/side.scene.json", file, doc, 1)
	})
}

// FuzzWorldgen covers a batch, and each document of a pack of styles.
func FuzzWorldgen(f *testing.F) {
	files := append(within(own+"estate/", "batch.json project.json"), within("samples/town/style/",
		"molen-pack.source.json stylepack.json buildings/house.json buildings/shop.json trees.json landmarks/lamp.json")...)
	fuzzDocuments(f, files, func(t *testing.T, file string, doc value.Value) {
		showScene(t, own+"estate/houses.scene.json", file, doc, 0)
	})
}

func FuzzAmbient(f *testing.F) {
	files := within(own+"traffic/", "scene.json network.json")
	fuzzDocuments(f, files, func(t *testing.T, file string, doc value.Value) { showScene(t, files[0], file, doc, 12) })
}

func FuzzFigures(f *testing.F) {
	fuzzDocuments(f, within(own, "figures.scene.json"), func(t *testing.T, file string, doc value.Value) { showScene(t, file, file, doc, 4) })
}

func FuzzMaterial(f *testing.F) {
	fuzzDocuments(f, []string{own + "graph.json", "samples/town/style/materials/window.json"}, func(t *testing.T, file string, doc value.Value) {
		m, err := material.Parse(doc)
		if refused(t, err, file, doc) || m.Width*m.Height > 1<<12 {
			return
		}
		for _, slot := range m.Slots {
			if size := m.Bake(slot).Bounds().Size(); size.X != m.Width || size.Y != m.Height {
				t.Errorf("%s is %v", slot, size)
			}
		}
	})
}

func FuzzTerrainTiles(f *testing.F) {
	heights := read(frozen + "game/terrain/height.png")
	fuzzDocuments(f, within(own, "tiles.terrain.json"), func(t *testing.T, file string, doc value.Value) {
		tiles, err := terraintiles.Open(terraintiles.Source{Descriptor: file, Read: func(name string) ([]byte, error) {
			if path.Ext(name) == ".json" {
				return doc.AppendJSON(nil), nil
			}
			return heights, nil
		}})
		if !refused(t, err, file, doc) && tiles != nil {
			tiles.Settle(dmath.Vec3{})
			tiles.Settle(dmath.Vec3{20, 0, -1e9})
		}
	})
}

// FuzzHUD gives one text to each kind of place in a hud.
func FuzzHUD(f *testing.F) {
	f.Add("{#box .dial.value * 3.6 - tick | countdown} {seat} {{ {.dial.text}")
	f.Add("not (#box .dial.value >= 1 or .dial.text == 'a') and has:dial")
	w := must.Get(must.Get(scene.Load(checkout, "bindings/testdata/scene.json", options)).Build(kernel.Match{}))
	f.Fuzz(func(t *testing.T, text string) {
		defer boundAllocation(t)()
		for _, key := range []string{"text", "when", "bar", "color", "over"} {
			part := value.MustParse(`{"over": "has:dial", "label": "a"}`).With(value.M(key, value.String(text)))
			if block, _ := hud.Parse(with(value.Object(), value.Object(value.M("a", part)), "parts")); block != nil {
				for _, shown := range hud.NewReader(block, w).Read("p1").Parts {
					if !(shown.Fill >= 0 && shown.Fill <= 1) {
						t.Errorf("%+v", shown)
					}
				}
			}
		}
	})
}

func FuzzArt(f *testing.F) {
	f.Add(read(frozen + "game/terrain/height.png"))
	f.Add(read("samples/shooter/art/pop.wav")[:64])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = art.NewFile(art.Audio, data)
		if image, err := art.NewFile(art.Image, withSoundCRCs(data)); err == nil && min(image.Width, image.Height) < 1 {
			t.Errorf("%d by %d", image.Width, image.Height)
		}
	})
}

package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/scene"
)

// A tiledGame is the folder of a scene whose script keeps the height of the ground.
type tiledGame string

func newTiledGame(t *testing.T, heightURL string) tiledGame {
	g := tiledGame(filepath.Join(t.TempDir(), "game"))
	must.Do(os.MkdirAll(filepath.Join(string(g), "land"), 0o700))
	g.save("scene.json", []byte(`{"format": "molen/scene@3", "name": "hills", "seed": 1,
		"terrain": {"descriptor": "land/terrain.json", "heightmap": "height.png"},
		"camera": {"mode": "fixed", "position": [16, 30, 40], "lookAt": [16, 0, 16]},
		"scripts": [{"id": "probe", "code": "molen.spawn({transform: {pos: [5, molen.terrain.heightAt(5, 5), 5]}})"}]}`))
	g.save("land/terrain.json", fmt.Appendf(nil, `{"format": "molen/terrain@2", "name": "hills", "chunkSize": 16, "gridSize": [2, 2],
		"tileResolution": 9, "height": {"min": 0, "max": 8}, "tiles": {"heightUrl": %q}}`, heightURL))
	g.saveHills("height.png", 1)
	return g
}

func (g tiledGame) save(name string, data []byte) {
	must.Do(os.WriteFile(filepath.Join(string(g), name), data, 0o600))
}

func (g tiledGame) saveHills(name string, seed float64) {
	g.save(name, must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 9, Seed: seed})))
}

func (g tiledGame) shot(t *testing.T) (picture, warnings string) {
	var out, errs bytes.Buffer
	file := filepath.Join(t.TempDir(), "shot.png")
	if code := (cli.Program{}).Run(t.Context(), []string{"shot", filepath.Join(string(g), "scene.json"), "--size", "48x32", "--out", file}, &out, &errs); code != 0 {
		t.Fatalf("exit %d\n%s", code, &errs)
	}
	return string(must.Get(os.ReadFile(file))), errs.String()
}

func TestTerrainTilesChangeThePictureAndNotTheSimulation(t *testing.T) {
	g := newTiledGame(t, "../tile{x}_{z}.png")
	simulate := func() string {
		s := must.Get(scene.Load(os.DirFS(string(g)), "scene.json", scene.Options{}))
		w := must.Get(s.Build(kernel.Match{}))
		_, _ = s.TerrainFiles().Read("../tile0_0.png") // as a viewer would, between steps
		must.Do(w.Step())
		return fmt.Sprint(w.Hash()) + fmt.Sprint(w.Identity()) + fmt.Sprint(s.Files())
	}
	want, pictures := simulate(), map[string]bool{}
	for seed := range 3 { // absent, present and edited
		if seed > 0 {
			g.saveHills("tile0_0.png", float64(seed))
		}
		picture, warnings := g.shot(t)
		if got := simulate(); got != want || pictures[picture] || warnings != "" {
			t.Errorf("tiles %d: got %s, want %s; an earlier picture: %v; warnings: %s", seed, got, want, pictures[picture], warnings)
		}
		pictures[picture] = true
	}
	g.saveHills("height.png", 2)
	if simulate() == want {
		t.Error("the heightmap made no difference either")
	}
}

func TestTerrainTilesComeOnlyFromTheProject(t *testing.T) {
	for heightURL, want := range map[string]string{
		"https://tiles.invalid/{x}/{z}.png": "save the tiles in the project",
		"/tiles/{x}_{z}.png":                "only relative paths",
		"../../outside{x}.png":              "the path leads outside",
	} {
		g := newTiledGame(t, heightURL)
		g.saveHills("../outside0.png", 3)
		if _, warnings := g.shot(t); !strings.Contains(warnings, want) {
			t.Errorf("%s: the warnings lack %q:\n%s", heightURL, want, warnings)
		}
	}
}

func TestExportAndBundleSayThatTheyLeaveTilesOut(t *testing.T) {
	for heightURL, want := range map[string]bool{"{x}_{z}.png": true, "../height.png": false} {
		g := newTiledGame(t, heightURL)
		// The warning comes before the wasm file is looked for.
		for _, command := range [][]string{{"export", "--wasm", "absent.wasm"}, {"bundle"}} {
			var out, errs bytes.Buffer
			cli.Program{}.Run(t.Context(), append(command, filepath.Join(string(g), "scene.json"), "--out", t.TempDir()), &out, &errs)
			if strings.Contains(errs.String(), "holds no terrain tiles") != want {
				t.Errorf("%s of %s: got %s", command[0], heightURL, &errs)
			}
		}
	}
}

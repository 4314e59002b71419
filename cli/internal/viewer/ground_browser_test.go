//go:build browser

package viewer_test

import (
	"bytes"
	"image/png"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/physics"
)

// streamTiles opens a game that waits for its player, so the tiles must appear while the tick stays at 0.
func streamTiles(b tab) {
	dir := b.TempDir()
	hills := string(must.Get(physics.GenerateHeightmap(physics.HeightmapOptions{Side: 17, Seed: 7})))
	for _, name := range []string{"0_0", "1_0", "0_1"} {
		b.write(filepath.Join(dir, name+".png"), hills)
	}
	b.write(filepath.Join(dir, "1_1.png"), "damaged")
	b.write(filepath.Join(dir, "terrain.json"), `{"format": "molen/terrain@2", "name": "hills", "gridSize": [2, 2], "tileResolution": 17,
		"height": {"min": 0, "max": 20}, "tiles": {"heightUrl": "{x}_{z}.png"}}`)
	b.open(b.write(filepath.Join(dir, "scene.json"), `{"format": "molen/scene@3", "name": "hills", "seed": 1, "terrain": {"descriptor": "terrain.json"},
		"entities": [{"id": "hiker", "components": {"transform": {"pos": [64, 20, 64]}}}],
		"hud": {"title": "Hills", "parts": {"name": {"text": "Hills"}}}, "camera": {"mode": "fixed", "position": [128, 120, 260], "lookAt": [128, 0, 128]}}`))
	b.until(`text("#notices").includes("terrain tile 1, 1 is not drawn")`)
	for deadline := time.Now().Add(15 * time.Second); time.Now().Before(deadline); {
		shot := must.Get(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
		picture, grass := must.Get(png.Decode(bytes.NewReader(shot))), 0
		size := picture.Bounds().Size()
		for n := range size.X * size.Y {
			if red, green, blue, _ := picture.At(n%size.X, n/size.X).RGBA(); green > red+0x800 && green > blue+0x800 {
				grass++
			}
		}
		if grass > size.X*size.Y/20 {
			return
		}
	}
	b.Fatal("the tiles were never drawn")
}

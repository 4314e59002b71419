//go:build browser

package viewer_test

import (
	"bytes"
	"image/png"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/must"
)

// drawAMaterial looks for a grid's red top row above its green bottom row.
func drawAMaterial(b tab) {
	dir := b.TempDir()
	b.write(filepath.Join(dir, "flag.json"), `{"format": "molen/pixelgrid@1", "size": [1, 2], "palette": {"r": "#ff0000", "g": "#00ff00"}, "rows": ["r", "g"]}`)
	b.open(b.write(filepath.Join(dir, "scene.json"), `{"format": "molen/scene@3", "name": "flag", "seed": 1,
		"entities": [{"id": "flag", "components": {"transform": {"pos": [0, 0, 0]}, "renderable": {"materialRef": "pixelgrid:flag.json"}}}],
		"camera": {"mode": "fixed", "position": [0, 0, 2], "lookAt": [0, 0, 0]}}`))
	for deadline := time.Now().Add(15 * time.Second); time.Now().Before(deadline); {
		picture := must.Get(png.Decode(bytes.NewReader(must.Get(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))))
		size, reds, greensBelow := picture.Bounds().Size(), 0, 0
		for n := range size.X * size.Y {
			red, green, blue, _ := picture.At(n%size.X, n/size.X).RGBA()
			if red > 0x6000 && green+blue < 0x2000 {
				reds++
			} else if green > 0x6000 && red+blue < 0x2000 && reds > 1000 {
				greensBelow++
			}
		}
		if greensBelow > 1000 {
			return
		}
	}
	b.Fatal("the material was never drawn the right way up")
}

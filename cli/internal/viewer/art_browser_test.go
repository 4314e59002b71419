//go:build browser

package viewer_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/must"
)

const (
	yardScene = `{"format": "molen/scene@3", "name": "yard", "seed": 1, "tilemap": {"map": "yard.tmx", "origin": [-2, -2], "tileSize": 4},
		"camera": {"mode": "fixed", "position": [0, 5, 0.1], "lookAt": [0, 0, 0]},
		"sprites": [{"name": "cat", "image": "cat.png"}],
		"hud": {"title": "` + markup + `", "parts": {"name": {"label": "{#cat .pet.name}", "text": "{#cat .pet.lives} lives", "when": "tick>1"},
			"tag": {"over": "has:pet", "text": "{.pet.name}", "color": "{.pet.name}"}}},
		"entities": [{"id": "cat", "components": {"transform": {"pos": [0, 0, 0]}, "renderable": {"sprite": "cat"}, "pet": {"name": "` + markup + `", "lives": 9}}}]}`
	yardMap = `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
		<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"><image source="lawn.png" width="8" height="8"/></tileset>
		<layer id="1" name="Ground" width="1" height="1"><data encoding="csv">1</data></layer></map>`
)

var (
	red     = color.RGBA{255, 0, 0, 255}
	green   = color.RGBA{0, 255, 0, 255}
	blue    = color.RGBA{0, 0, 255, 255}
	magenta = color.RGBA{255, 0, 255, 255}
)

// yard returns the scene of a red sprite on a green tile.
func (b tab) yard() string {
	dir := b.TempDir()
	b.paint(filepath.Join(dir, "cat.png"), red)
	b.paint(filepath.Join(dir, "lawn.png"), green)
	b.write(filepath.Join(dir, "yard.tmx"), yardMap)
	return b.write(filepath.Join(dir, "scene.json"), yardScene)
}

func (b tab) paint(file string, c color.Color) {
	picture := image.NewRGBA(image.Rect(0, 0, 8, 8))
	draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	var data bytes.Buffer
	must.Do(png.Encode(&data, picture))
	b.write(file, data.String())
}

// untilPainted waits for a patch of each of two colours.
func (b tab) untilPainted(sprite, tile color.RGBA) {
	b.Helper()
	for deadline := time.Now().Add(15 * time.Second); time.Now().Before(deadline); {
		picture := must.Get(png.Decode(bytes.NewReader(must.Get(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))))
		pixels := map[color.Color]int{}
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				pixels[color.RGBAModel.Convert(picture.At(x, y))]++
			}
		}
		if pixels[sprite] > 50 && pixels[tile] > 50 {
			return
		}
	}
	b.Fatalf("never drawn: a sprite of %v on a tile of %v\nThe page says:\n%s", sprite, tile, evaluate[string](b, "document.body.innerText"))
}

func repaint(b tab) {
	scene, bundles := b.yard(), b.TempDir()
	b.molen("bundle", scene, "--out", bundles)
	b.view(scene)
	b.untilPainted(red, green)
	b.paint(filepath.Join(filepath.Dir(scene), "cat.png"), blue)
	b.untilPainted(blue, green)
	b.press("Escape")
	b.paint(filepath.Join(filepath.Dir(scene), "lawn.png"), magenta)
	b.untilPainted(blue, magenta)

	b.view(must.Get(filepath.Glob(filepath.Join(bundles, "*")))[0])
	b.untilPainted(red, green)
}

func editTheHUD(b tab) {
	scene := b.yard()
	b.open(scene)
	b.until(`text(".hud-card").includes(%q)`, markup)
	b.start()
	b.until(`text(".hud").includes(%q) && text(".hud").includes("9 lives") && !$("[onerror]")`, markup)
	b.write(scene, strings.Replace(yardScene, "} lives", " lives", 1))
	b.until(`text("#problems").includes("/hud/parts/name/text") && text(".hud").includes("9 lives")`)
	b.write(scene, strings.Replace(yardScene, "} lives", "} left", 1))
	b.until(`$("#problems").hidden && text(".hud").includes("9 left")`)
}

//go:build browser

package site_test

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
)

const countSounds = `{
	const start = AudioBufferSourceNode.prototype.start;
	globalThis.heard = 0;
	AudioBufferSourceNode.prototype.start = function () { heard++; start.call(this); };
}; true`

func TestTheSiteDrawsTilesAndPlaysSounds(t *testing.T) {
	url, _ := serve(t, exported(t, "shooter"))
	ctx := browsertest.Chromium(t)
	must.Do(chromedp.Do(ctx, chromedp.EmulateViewport(800, 520), chromedp.Navigate(url)))
	tab{t, ctx}.click("Start")
	must.Get(chromedp.Run(ctx, chromedp.Evaluate[bool](countSounds)))
	press(ctx, "ArrowLeft")
	await(ctx, t, `heard > 8 && world.tick > 110`)

	shot := must.Get(chromedp.Run(ctx, chromedp.CaptureScreenshot()))
	must.Do(os.WriteFile(t.ArtifactDir()+"/shooter.png", shot, 0o644))
	picture, colours := must.Get(png.Decode(bytes.NewReader(shot))), map[color.Color]bool{}
	for i := range 800 * 520 {
		colours[color.NRGBAModel.Convert(picture.At(i%800, i/800))] = true
	}
	if !colours[color.NRGBA{0x92, 0x28, 0x40, 255}] {
		t.Error("no pixel has the dark red of a crawler's sprite")
	}
	tiles, missing := must.Get(png.Decode(bytes.NewReader(must.Get(os.ReadFile(checkout+"samples/shooter/map/depot.png"))))), 0
	for x := range 16 {
		if !colours[color.NRGBAModel.Convert(tiles.At(48+x, 24))] {
			missing++
		}
	}
	if missing > 0 {
		t.Errorf("%d pixels across a crate's tile are not on the page", missing)
	}

	tab{t, ctx}.click("Mute")
	must.Do(chromedp.Do(ctx, chromedp.Reload()))
	await(ctx, t, `document.getElementById("mute")?.textContent === "Unmute"`)
}

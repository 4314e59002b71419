//go:build browser

package site_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
)

func TestTheSitePlaysByMouse(t *testing.T) {
	url, _ := serve(t, exported(t, "../host/testdata/herd"))
	ctx := browsertest.Chromium(t)
	must.Do(chromedp.Do(ctx, chromedp.Navigate(url)))
	tab{t, ctx}.click("Start")
	await(ctx, t, `globalThis.world?.tick > 2 && document.body.innerText.includes("left drag")`)
	size := must.Get(chromedp.Run(ctx, chromedp.Evaluate[[]float64](
		`(({top, width, height}) => [width / 2, top + height / 2, Math.min(height, width / 1.6) / 5])(document.querySelector("canvas").getBoundingClientRect())`)))
	x, y, fifth := size[0], size[1], size[2]
	must.Do(chromedp.Do(ctx, chromedp.DragAndDropXY(x-fifth, y-fifth, x+fifth, y+fifth, 2), chromedp.MouseClickXY(x+fifth, y, chromedp.ButtonRight)))
	await(ctx, t, `["white", "brown"].every((id) => Math.abs(world.entity(id).transform.pos[0] - 3.46) < 0.05) && !world.entity("stray").sheep.chosen`)
}

package render_test

import (
	"fmt"
	"image"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/value"
)

// crateAt draws a crate, 2 wide, from above a field that is 10 wide.
func crateAt(x int) *image.RGBA {
	return draw(above, thing(fmt.Sprint(x, ", 0, 0"), `"size": [2, 2, 2], "color": "#c86400"`))
}

func Example() {
	w := must.Get(kernel.New(kernel.Config{}))
	must.Get(w.SpawnJSON(w.ID("crate"), value.MustParse(`{"transform": {}, "renderable": {"size": [2, 2, 2], "color": "#c86400"}}`)))

	camera := value.MustParse(`{"mode": "top-down-ortho", "center": [0, 0], "viewHeight": 10}`) // or a scene's Camera()
	picture := must.Get(render.New(camera, 100, 100)).Draw(w)
	fmt.Println("the crate covers", render.Measure(picture, picture.Bounds()).Coverage)
	// Output: the crate covers 0.04
}

func ExampleMeasure() {
	lid := render.Measure(crateAt(0), image.Rect(45, 45, 55, 55))
	fmt.Println(lid.Coverage, lid.Colors, lid.Mean)
	// Output: 1 1 {210 105 0 255}
}

func ExampleCompare() {
	d := must.Get(render.Compare(crateAt(0), crateAt(3), 8))
	fmt.Println(d.Pixels, "pixels differ, in", d.Region)
	// Output: 800 pixels differ, in (40,40)-(90,60)
}

func ExampleDiffImage() {
	marked := must.Get(render.DiffImage(crateAt(0), crateAt(3), 8))
	fmt.Println(marked.At(80, 50), marked.At(10, 10))
	// Output: {255 0 0 255} {19 19 19 255}
}

func ExampleGolden() {
	// In a test: if err := render.Golden(...); err != nil { t.Error(err) }
	fmt.Println(render.Golden("testdata/crate.png", crateAt(0), 0))
	// Output: <nil>
}
